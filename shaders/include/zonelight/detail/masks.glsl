// Reads one of a view's masks. lookup.glsl chooses which.
#ifndef ZL_MASKS_GLSL
#define ZL_MASKS_GLSL

#include <zonelight/detail/planar.glsl>
#include <zonelight/detail/storeys.glsl>
#include <zonelight/light_mask.glsl>

struct ZlMaskReading {
    ZlMaskSample at;
    float explored;  // 0 to 1
    float concealed; // how much of a surface there gives way to the fog and the background
};

float zl_height_in(uint storey, vec3 offset) {
    if (!ZL_USES(GROUND_MAP)) return offset.y - zl_storey_ground_level(storey);
    return offset.y - zl_planar_value(zl_ground_map, zl_storey_ground_map(storey), offset.xz);
}

// A surface on a wall's line takes the side that `normal` faces. `width` is the line's, in metres.
ZlPlanarSample zl_sample_by_walls(sampler2D image, ZlPlanar planar, vec2 xz, vec3 normal,
                                  float width, bool walled, bool with_color) {
    if (walled) xz = zl_planar_off_wall(image, planar, xz, normal, width);
    return zl_planar_sample(image, planar, xz, with_color);
}

// A wall's own slope would widen the line while a pixel is still narrower than it.
vec2 zl_at_most_unit(vec2 slope) {
    return slope * inversesqrt(max(dot(slope, slope), 1.0));
}

// `pixel` holds the x and z that one pixel spans, across and down.
ZlMaskReading zl_read_mask(uint storey, vec3 offset, vec3 normal, mat2 pixel) {
    ZlMaskReading reading = ZlMaskReading(ZL_NO_MASK, 0.0, 0.0);
    if (!ZL_USES(MASK)) return reading;
    ZlMask mask = zl_storey_mask(storey);
    bool walled = ZL_USES(MASK_SURVEY) && (mask.flags & ZL_MASK_WALLS) != 0u;
    ZlPlanarSample texel =
        zl_sample_by_walls(zl_mask_map, zl_storey_mask_map(storey), offset.xz, normal,
                           mask.blend_width, walled, ZL_USES(FILL_LIGHT));

    ZlMaskSample at;
    at.distance = texel.value;
    if (walled) texel.slope = zl_at_most_unit(texel.slope);
    at.lit = zl_lit_share(mask, texel.value, length(texel.slope * pixel));
    at.shown = at.lit;
    if (ZL_USES(EXPLORED)) {
        ZlPlanarSample memory =
            zl_sample_by_walls(zl_explored_map, zl_storey_explored_map(storey), offset.xz, normal,
                               mask.explored_width, walled, false);
        float width = max(mask.explored_width, length(zl_at_most_unit(memory.slope) * pixel));
        reading.explored = zl_smoothstep(-0.5 * width, width, memory.value);
        at.shown = max(at.lit, reading.explored * mask.explored_brightness);
    }
    if (ZL_ALSO_USES(CONCEAL) && (mask.flags & ZL_MASK_CONCEALS) != 0u)
        reading.concealed = 1.0 - max(at.lit, reading.explored);
    at.sun = mix(mask.sun, mask.lit_sun, at.shown);
    if (ZL_USES(SUN_MAP)) {
        float red = zl_planar_value(zl_sun_map, zl_storey_sun_map(storey), offset.xz);
        at.sun *= clamp(red, 0.0, 1.0);
    }
    at.fill = mix(mask.fill, 1.0, at.shown);
    float height = zl_height_in(storey, offset);
    at.local = mix(zl_smoothstep(mask.local_height, mask.local_fade, height), 1.0, at.lit);
    at.fill_light = texel.color * mask.fill_light;
    reading.at = at;
    return reading;
}

// At a point that faces no way, with the line as sharp as blend_width says.
ZlMaskReading zl_read_mask(uint storey, vec3 offset) {
    return zl_read_mask(storey, offset, vec3(0.0), mat2(0.0));
}

#endif
