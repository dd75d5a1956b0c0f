// Reads pictures laid over the world from above.
//
// Filtering is done here, in floats: a sampler's 8-bit weights would put steps in a sharp line.
#ifndef ZL_PLANAR_GLSL
#define ZL_PLANAR_GLSL

#include <zonelight/types.glsl>

struct ZlPlanarSample {
    float value;
    vec2 slope; // per metre along x and z
    vec3 color; // green, blue and alpha
};

// In texels from the first one's centre.
vec2 zl_planar_position(ZlPlanar planar, vec2 offset) {
    return planar.eye_place + offset * planar.texels_per_metre;
}

// The reds of the texel at `first` and the three after it, in reading order.
vec4 zl_planar_reds(sampler2D image, ZlPlanar planar, vec2 first) {
    vec4 reds = textureGather(image, (first + planar.shift + 1.0) / planar.extent).wzxy;
    return mix(reds, vec4(planar.vacant_red), equal(reds, vec4(0.0)));
}

ZlPlanarSample zl_planar_sample(sampler2D image, ZlPlanar planar, vec2 offset, bool with_color) {
    vec2 wanted = zl_planar_position(planar, offset);
    vec2 position =
        clamp(planar.nearest != 0u ? floor(wanted + 0.5) : wanted, vec2(0.0), planar.last_place);
    vec2 first = floor(position);
    vec2 t = position - first;

    vec4 reds;
    vec3 color = vec3(0.0);
    if (with_color) {
        ivec2 extent = ivec2(planar.extent);
        ivec4 at = ivec2(first + planar.shift).xyxy + ivec4(0, 0, 1, 1);
        at = mix(at, at - extent.xyxy, greaterThanEqual(at, extent.xyxy));
        vec4 a = texelFetch(image, at.xy, 0), b = texelFetch(image, at.zy, 0);
        vec4 c = texelFetch(image, at.xw, 0), d = texelFetch(image, at.zw, 0);
        reds = vec4(a.r, b.r, c.r, d.r);
        color = max(mix(mix(a.gba, b.gba, t.x), mix(c.gba, d.gba, t.x), t.y), 0.0);
    } else {
        reds = zl_planar_reds(image, planar, first);
    }
    vec2 rows = mix(reds.xz, reds.yw, t.x);
    vec2 rise = vec2(mix(reds.y - reds.x, reds.w - reds.z, t.y), rows.y - rows.x);
    // There is no slope past the edge, or with nearest filtering.
    rise = mix(vec2(0.0), rise, equal(position, wanted)) * vec2(lessThan(first, planar.last_place));
    float value = planar.base + planar.scale * mix(rows.x, rows.y, t.y);
    return ZlPlanarSample(value, rise * planar.texels_per_metre * planar.scale, color);
}

float zl_planar_value(sampler2D image, ZlPlanar planar, vec2 offset) {
    return zl_planar_sample(image, planar, offset, false).value;
}

// Where a surface at `offset` reads a map of distances whose line is `width` metres soft.
//
// An upright face on a wall's line belongs to the side that it faces, so it reads a texel's
// diagonal that way. A wall is known by its slope, as the painter makes distances steep there.
vec2 zl_planar_off_wall(sampler2D image, ZlPlanar planar, vec2 offset, vec3 normal, float width) {
    float lean = length(normal.xz); // the sine of its tilt from level
    if (lean < 0.5) return offset;
    float diagonal = length(1.0 / planar.texels_per_metre);
    float here = zl_planar_value(image, planar, offset);
    if (abs(here) > width + diagonal) return offset;

    vec2 outward = normal.xz * (diagonal / lean);
    float before = zl_planar_value(image, planar, offset + outward);
    float behind = zl_planar_value(image, planar, offset - outward);
    // A plain distance changes by at most one diagonal, and a wall's by at least two.
    bool by_wall = max(abs(before - here), abs(behind - here)) > 1.25 * diagonal;
    // A face that is clear of the line keeps its side, though it looks at the wall.
    bool on_line = abs(here) <= 0.5 * (width + diagonal);
    bool looks_away = (before - here) * here > 0.0;
    return by_wall && (on_line || looks_away) ? offset + outward : offset;
}

// Cells along x and z of a planar's survey.
vec2 zl_planar_cells(ZlPlanar planar) {
    // Both are whole. The half keeps a GPU's inexact division from rounding an exact fit up.
    return max(ceil((planar.last_place - 0.5) / planar.cell_texels), 1.0);
}

#endif
