// Distance and height fog, as pure functions. Each gives the share of a surface that is seen.
#ifndef ZL_FOG_GLSL
#define ZL_FOG_GLSL

#include <zonelight/types.glsl>

// All in metres. Fog always closes by the far plane, and is a step where its ends meet.
float zl_distance_fog(float depth, float start, float end, float far) {
    end = min(end, far);
    return clamp((end - depth) / max(end - start, 1e-20), 0.0, 1.0);
}

// `above` is metres over the band's level.
float zl_height_fog(float depth, float above, float scale, float ramp) {
    float h = min(abs(above) * scale, 8.0);
    return 1.0 - exp(-h * h) * clamp(depth / max(ramp, 1e-20), 0.0, 1.0);
}

// What a sun adds to the fog along `direction`, for a sun_scatter of 1.
vec3 zl_sun_glow(ZlSun sun, vec3 direction) {
    float lobe = max(dot(direction, sun.to_sun), 0.0);
    lobe *= lobe;
    lobe *= lobe;
    return sun.radiance * (lobe * lobe * (1.0 - sun.fill) / ZL_PI);
}

#endif
