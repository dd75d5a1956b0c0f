// Shades a surface in one call, with the functions that the resolve uses.
#ifndef ZL_FORWARD_GLSL
#define ZL_FORWARD_GLSL

#include <zonelight/detail/air.glsl>
#include <zonelight/detail/shade.glsl>

// A surface under its zone, the lights and the mask, with no air and no exposure: what a host
// writes for a resolve that adds only the air.
vec3 zl_light(ZlSurface surface) {
    ZlRay ray = zl_ray_to(surface.offset);
    ZlShadingContext context = zl_shading_context(surface, ray);
    return zl_as_one_light(zl_lit(surface, ray, context), context);
}

// What a surface reflects of its zones' ambient, probes and cubes. It is fill light.
vec3 zl_zones_light(ZlSurface surface) {
    ZlRay ray = zl_ray_to(surface.offset);
    ZlShadingContext context = zl_empty_context();
    zl_add_zones_light(context, surface, ray);
    return zl_zone_light(surface, zl_brdf(surface, -ray.direction), context);
}

// As zl_light, from a host's own shading: what the surface reflects of suns, of fill light, and of
// point and spot lights. It adds the surface's emissive, and takes its albedo for the mask's light.
vec3 zl_mask_light(ZlSurface surface, vec3 sun, vec3 fill, vec3 local) {
    ZlShadingContext context = zl_shading_context(surface, zl_ray_to(surface.offset));
    return zl_as_one_light(zl_under_mask(surface, context, sun, fill, local), context);
}

// As the next, and gives the share of the surface that unexplored land conceals.
mat2x3 zl_light_and_air(ZlSurface surface, bool lit_air, out float concealed) {
    ZlRay ray = zl_ray_to(surface.offset);
    ZlShadingContext context = zl_shading_context(surface, ray);
    concealed = context.concealed;
    ZlAirPath path = zl_air(ray, zl_metres_to(ray, surface.offset), lit_air);
    vec3 through = path.air.transmittance;
    vec3 light = zl_through_fog(zl_lit(surface, ray, context), context) * through;
    vec3 air = zl_fog_color(context, ray) * through + path.air.color + path.scattered;
    return mat2x3(light, air) * zl_view.exposure;
}

// What reaches the eye of a surface's own light (0), and of the air before it (1), exposed. Without
// `lit_air` the second leaves out the light that the air scatters, which is the dear part.
mat2x3 zl_light_and_air(ZlSurface surface, bool lit_air) {
    float concealed;
    return zl_light_and_air(surface, lit_air, concealed);
}

mat2x3 zl_light_and_air(ZlSurface surface) {
    return zl_light_and_air(surface, true);
}

// A blended surface, premultiplied: blend it with ONE, ONE_MINUS_SRC_ALPHA.
vec4 zl_forward(ZlSurface surface, float alpha) {
    float concealed;
    mat2x3 seen = zl_light_and_air(surface, true, concealed);
    return vec4(min(seen[0] + seen[1], ZL_BRIGHTEST), 1.0) * (alpha * (1.0 - concealed));
}

// An additive surface, for the same blend state. The air dims it and gives it no colour.
vec4 zl_forward_additive(ZlSurface surface, float alpha) {
    float concealed;
    vec3 light = zl_light_and_air(surface, false, concealed)[0];
    return vec4(min(light, ZL_BRIGHTEST) * (alpha * (1.0 - concealed)), 0.0);
}

#endif
