// What the light mask does to a surface, as pure functions.
#ifndef ZL_LIGHT_MASK_GLSL
#define ZL_LIGHT_MASK_GLSL

#include <zonelight/types.glsl>

// The mask at one point.
struct ZlMaskSample {
    float distance;  // metres to the line, positive on the lit side; only with a boundary
    float lit;       // 0 to 1
    float shown;     // lit, or explored land's brightness if that is more
    float sun;       // the share of each kind of light that is kept
    float fill;
    float local;
    vec3 fill_light; // times its intensity
};

const ZlMaskSample ZL_NO_MASK = ZlMaskSample(1e30, 1.0, 1.0, 1.0, 1.0, 1.0, vec3(0.0));

// smoothstep(from, from + width, x), but a step at no width.
float zl_smoothstep(float from, float width, float x) {
    float t = clamp((x - from) / max(width, 1e-20), 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

// The lit share for a decoded red. The line is never drawn thinner than `pixel`, in red's units.
float zl_lit_share(ZlMask mask, float value, float pixel) {
    float width = max(mask.blend_width, pixel);
    return (mask.flags & ZL_MASK_BOUNDARY) != 0u ? zl_smoothstep(-0.5 * width, width, value)
                                                 : clamp(value, 0.0, 1.0);
}

// Adds the fill light, rim and band to light that has already taken its shares.
vec3 zl_mask_finish(ZlMask mask, ZlMaskSample at, vec3 albedo, vec3 color) {
    float rim = 1.0 - zl_smoothstep(0.0, mask.rim_width, at.distance);
    float band = 1.0 - zl_smoothstep(0.0, mask.band_width, -at.distance);
    color += albedo * (at.fill_light + mask.rim_color * rim) * at.lit;
    return mix(color, mask.band_color, mask.band_opacity * (1.0 - at.lit) * band);
}

#endif
