// The suns' light in the air.
//
// A ray's line is followed across each cascade through a pyramid of the map's depth bounds. Most of
// it is proved lit or dark in a few long steps, and the map itself is read only round the edges of
// shadows. The bounds are fixed in the world, so a thin shaft does not come and go as the eye
// moves.
#ifndef ZL_SHAFTS_GLSL
#define ZL_SHAFTS_GLSL

#include <zonelight/detail/depth_bounds.glsl>
#include <zonelight/detail/lights.glsl>
#include <zonelight/detail/piece.glsl>

// Between samples of the map: in pixels at that distance, held between so many of its texels.
const float ZL_SHAFT_PIXELS = 3.5, ZL_LEAST_SHAFT_TEXELS = 2.0, ZL_MOST_SHAFT_TEXELS = 8.0;
// Between samples of the mask: pixels, and the most that a piece takes.
const float ZL_MASK_PIXELS = 16.0, ZL_MOST_MASK_STEPS = 48.0;

// The metres of a span that are lit, and the sum over them of the distance from its start.
struct ZlLitLength {
    float metres;
    float moment;
};

void zl_add_lit(inout ZlLitLength lit, float from, float to, float share) {
    lit.metres += share * (to - from);
    lit.moment += share * (to - from) * 0.5 * (from + to);
}

// For the line `origin + t * direction` in a map's clip space, from 0 to `end`. It takes a sample
// for every `texels` that it crosses where it may be either lit or dark.
ZlLitLength zl_trace_map(vec3 origin, vec3 direction, float end, uint layer, float texels) {
    vec2 first = (origin.xy * 0.5 + 0.5) * float(ZL_BOUNDS_SIDE);
    vec2 velocity = direction.xy * 0.5 * float(ZL_BOUNDS_SIDE);
    vec2 metres_per_block = 1.0 / max(abs(velocity), 1e-12);
    vec2 rising = step(0.0, velocity);
    float samples_per_metre = length(direction.xy) * 0.5 * zl_view.shadow_sides.x / texels;
    // By which a step overshoots a block, so that rounding cannot stall it there.
    float past = max(1e-3 * min(metres_per_block.x, metres_per_block.y), 1e-6 * end);

    ZlLitLength lit = ZlLitLength(0.0, 0.0);
    float at = 0.0;
    // A host's cascade may not cover its slice of the view. What lies beside it is lit.
    if (ZL_ALSO_USES(LENT_SHADOWS)) {
        vec2 to_middle = (0.5 * float(ZL_BOUNDS_SIDE) - first) * (2.0 * rising - 1.0);
        vec2 enters = (to_middle - 0.5 * float(ZL_BOUNDS_SIDE)) * metres_per_block;
        vec2 leaves = (to_middle + 0.5 * float(ZL_BOUNDS_SIDE)) * metres_per_block;
        at = clamp(max(enters.x, enters.y), 0.0, end);
        float last = clamp(min(leaves.x, leaves.y), at, end);
        zl_add_lit(lit, 0.0, at, 1.0);
        zl_add_lit(lit, last, end, 1.0);
        end = last;
    }
    // Far from any block, so that the first step is at the coarsest level.
    ivec2 last_block = ivec2(0x40000000);
    int level = 0;
    while (at < end) {
        float next = at;
        bool decided = true;
        while (at < end) {
            vec2 place = first + velocity * at;
            ivec2 block = ivec2(floor(place)), changed = block ^ last_block;
            uint crossed = uint(changed.x | changed.y);
            level = max(level, int(crossed >= 4u) + int(crossed >= 16u));
            last_block = block;

            vec2 far_sides = (vec2(block >> 2 * level) + rising) * float(1 << 2 * level);
            vec2 exits = abs(far_sides - place) * metres_per_block;
            next = min(at + min(exits.x, exits.y) + past, end);
            vec2 depths = origin.z + direction.z * vec2(at, next);
            if (ZL_ALSO_USES(LENT_SHADOWS)) depths = max(depths, 0.0);
            uint word = zl_bounds_word(layer, level, clamp(block, 0, ZL_BOUNDS_SIDE - 1));
            vec2 bounds = unpackUnorm2x16(zl_read_tile_word(zl_view.lit_air.first_bounds + word));
            bool is_lit = min(depths.x, depths.y) >= bounds.y;
            decided = is_lit || max(depths.x, depths.y) < bounds.x;
            zl_add_lit(lit, at, next, float(is_lit));
            if (decided) at = next;
            bool goes_on = decided ? at < end : level > 0;
            if (!decided) level = max(level - 1, 0);
            ZL_AGAIN_IF(goes_on);
        }

        float count = decided ? 0.0 : ceil((next - at) * samples_per_metre + 1e-3);
        float stride = (next - at) / max(count, 1.0);
        while (count > 0.0) {
            vec3 clip = origin + direction * (at + 0.5 * stride);
            zl_add_lit(lit, at, at + stride, zl_shadow_tap(zl_sun_shadows, clip, float(layer)));
            at += stride;
            ZL_AGAIN_IF(--count > 0.0);
        }
        at = next;
        ZL_AGAIN_IF(at < end);
    }
    return lit;
}

// From `start` to `end`, which it first brings in so that one cascade holds all between them.
ZlLitLength zl_sunlit_length(ZlSun sun, ZlRay ray, float start, inout float end) {
    ZlSunShadow shadow = zl_view.sun_shadow;
    if (ZL_USES(MORE_SUNS)) shadow = zl_sun_cascades[max(sun.shadow, 0)];
    vec4 ends = zl_view.cascade_ends;
    // Surfaces' shadows fade out over the last of the distance. The air's end halfway through that.
    ends.w -= 0.5 * zl_cascade_fade() * (ends.w - shadow.right.w);
    ends *= ray.metres_per_depth;
    float first = zl_view.lit_air.first_depth * ray.metres_per_depth;

    bool casts = ZL_USES(SUN_SHADOWS) && sun.shadow >= 0;
    if (casts && start < first) end = min(end, first);
    if (!casts || start < first || start >= ends.w) {
        float metres = end - start;
        return ZlLitLength(metres, 0.5 * metres * metres);
    }

    float cascade = dot(step(ends, vec4(start)), vec4(1.0));
    vec4 chosen = vec4(equal(vec4(cascade), vec4(0.0, 1.0, 2.0, 3.0)));
    end = min(end, dot(ends, chosen));
    vec4 shift_scale = shadow.cascades * chosen;
    vec3 deeper = zl_cascade_depth_scale(shadow) * sun.to_sun;
    mat3 to_clip = mat3(shadow.right.xyz, shadow.up.xyz, deeper) * shift_scale.w;
    vec3 origin = shift_scale.xyz + (ray.origin + ray.direction * start) * to_clip;

    float texels_per_metre = shift_scale.w * 0.5 * zl_view.shadow_sides.x;
    float texels = ZL_SHAFT_PIXELS * zl_pixel_metres(0.5 * (start + end)) * texels_per_metre;
    texels *= zl_view.lit_air.coarseness;
    texels = clamp(texels, ZL_LEAST_SHAFT_TEXELS, ZL_MOST_SHAFT_TEXELS);
    uint layer = uint(4 * sun.shadow) + uint(cascade);
    return zl_trace_map(origin, ray.direction * to_clip, end - start, layer, texels);
}

// What reaches the eye of one sun from each scatterer, were its strength 1.
mat3 zl_sun_in_air(ZlSun sun, ZlRay ray, ZlPiece piece) {
    bool masked = ZL_USES(MASK) && zl_view.lit_air.masks_suns != 0u;
    vec3 whole = vec3(0.0), under_mask = vec3(0.0);
    float start = piece.start;
    while (start < piece.end) {
        float stride = zl_optical_stride(piece, start);
        if (masked) {
            float least = min(piece.end - piece.start, start + 100.0) / ZL_MOST_MASK_STEPS;
            stride = min(stride, max(ZL_MASK_PIXELS * zl_pixel_metres(start), least));
        }
        float end = min(start + max(stride, 1e-6 * start), piece.end);
        ZlLitLength lit = zl_sunlit_length(sun, ray, start, end);
        vec3 light = lit.metres
                   * zl_transmittance_at(piece, start + lit.moment / max(lit.metres, 1e-20));
        whole += light;

        if (masked) {
            // Its line is drawn as wide as the step, so that it leaves no bands.
            vec3 middle = ray.origin + ray.direction * (0.5 * (start + end));
            mat2 step_span = mat2(ray.direction.xz * (end - start), vec2(0.0));
            light *= zl_mask_in_pixel(middle, step_span).sun;
        }
        under_mask += light;
        start = end;
        ZL_AGAIN_IF(start < piece.end);
    }

    ZlScatterers kinds = piece.scatterers;
    vec3 shares = zl_phases(kinds.anisotropy, dot(ray.direction, sun.to_sun))
                * zl_reached(kinds, sun.light_mask);
    return outerProduct(whole * sun.radiance, shares * (1.0 - kinds.mask_strength))
         + outerProduct(under_mask * sun.radiance, shares * kinds.mask_strength);
}

mat3 zl_suns_in_air(ZlRay ray, ZlPiece piece) {
    mat3 sum = mat3(0.0);
    ZL_FOR_EACH_SUN(index) {
        float scatter = zl_sun_scatter[index >> 2][index & 3u];
        if (scatter > 0.0) sum += zl_sun_in_air(zl_sun(index), ray, piece) * scatter;
    }
    return sum;
}

#endif
