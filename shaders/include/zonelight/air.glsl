// The air alone, for an engine that lights its own surfaces: fog, haze and ground fog.
//
// The eye sees `color + transmittance * light`. The colour has the view's exposure, so give the
// light the same. Without `lit_air` it lacks the light that the air scatters, which is the dear part.
#ifndef ZL_AIR_ALONE_GLSL
#define ZL_AIR_ALONE_GLSL

#include <zonelight/detail/air_alone.glsl>

// Between the eye and an opaque surface. It reads only the object, the offset and the normal.
ZlAir zl_air_before(ZlSurface surface, bool lit_air) {
    ZlRay ray = zl_ray_to(surface.offset);
    ZlShadingContext context = zl_shading_context(surface, ray);
    return zl_air_alone(context, ray, zl_metres_to(ray, surface.offset), lit_air);
}

// Between the eye and a host's sky. `pixel` counts from the view's top left corner, as gl_FragCoord
// does in a viewport at the origin.
ZlAir zl_air_before_sky(vec2 pixel, bool lit_air) {
    ZlRay ray = zl_pixel_ray(pixel);
    vec3 point = zl_background_point(ray);
    ZlShadingContext context = zl_empty_context();
    zl_add_mask(context, zl_surface(ZL_NO_OBJECT, point, vec3(0, 1, 0), vec3(0.0)), ray, true);
    zl_set_background(context, ray, point, true);
    context.concealed = 0.0;
    return zl_air_alone(context, ray, zl_view.far * ray.metres_per_depth, lit_air);
}

#endif
