// Joins a context's fog and a ray's haze into one colour and one transmittance.
#ifndef ZL_DETAIL_AIR_ALONE_GLSL
#define ZL_DETAIL_AIR_ALONE_GLSL

#include <zonelight/detail/air.glsl>
#include <zonelight/detail/background.glsl>

// For a ray that ends `metres` away, on what `context` describes. The colour is exposed.
ZlAir zl_air_alone(ZlShadingContext context, ZlRay ray, float metres, bool lit_air) {
    float seen = zl_seen_through_fog(context);
    vec3 fog = zl_fog_color(context, ray);
    vec3 behind = ZL_ALSO_USES(CONCEAL) ? zl_dark_background(context, ray) : vec3(0.0);
    ZlAirPath path = zl_air(ray, metres, context.concealed, lit_air);
    vec3 color = fog * path.air.transmittance + path.air.color + path.scattered;
    color += behind * path.beyond;
    return ZlAir(min(color * zl_view.exposure, ZL_BRIGHTEST), seen * path.air.transmittance);
}

#endif
