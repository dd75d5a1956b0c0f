// How far ground fog's march may step while each map stays as good as linear.
//
// A map's survey bounds its slope in each cell. Away from an edge, that proves a stretch of ray to
// be all on one side. On an edge, a step ends at the next line of texels, where the map may kink,
// unless the worst kink could not matter.
#ifndef ZL_STRIDE_GLSL
#define ZL_STRIDE_GLSL

#include <zonelight/detail/crossing.glsl>
#include <zonelight/detail/planar.glsl>
#include <zonelight/detail/ray.glsl>
#include <zonelight/detail/storeys.glsl>
#include <zonelight/ground_fog.glsl>

// An optical depth, times the transmittance so far, that is too small to need a shorter step.
const float ZL_THINNEST_STEP = 0.03;
// A kink in a ramp that rises r a metre costs a step of s metres r * s * s / 4 metres of fog. This
// is four times the opacity that one step may lose so; most lose none.
const float ZL_KINK_ALLOWANCE = 0.1;
// A surveyed map may kink at every texel, and a step over a crest always loses fog and never gains
// any. So a step over its texels is chosen for fog this many times as dense.
const float ZL_ROUGHNESS = 16.0;
// Within a texel a map still curves, so a step on an edge spans at most this much of one.
const float ZL_TEXEL_SHARE = 0.34;
// How finely the nearest billows are sampled, and how many billows away that has halved.
const float ZL_SAMPLES_A_BILLOW = 8.0, ZL_NEAR_BILLOWS = 12.0;

// The light that a metre of full fog is taken to cost, for choosing a step. It is more than the
// true cost in thin fog, where the errors of many steps add up before the light runs out.
struct ZlLoss {
    float across_texels;
    float within_texel;
};

// What a ray may meet in one map's present cell.
struct ZlCellBounds {
    float least; // value
    float most;
    float rate;  // the most change in value a metre of ray
    float exit;  // metres of ray
    float texels_per_metre;
    float unkinked; // metres of ray within the present texel; 0 if the map has no survey
};

// Metres of ray: `sure` may be taken in one step, and `empty` holds no fog at all.
struct ZlStride {
    float sure;
    float empty;
};

ZlCellBounds zl_cell_bounds(ZlPlanar planar, vec3 offset, vec3 direction, bool surveyed) {
    vec2 velocity = direction.xz * planar.texels_per_metre;
    vec2 speed = max(abs(velocity), 1e-20);
    bvec2 rising = greaterThan(velocity, vec2(0.0));
    vec2 position = zl_planar_position(planar, offset.xz);
    // Past the edge and heading away, that axis changes nothing.
    vec2 changing =
        vec2(greaterThan(mix(position, planar.last_place - position, rising), vec2(0.0)));
    ZlCellBounds bounds = ZlCellBounds(-ZL_ENDLESS, ZL_ENDLESS, length(direction.xz * changing),
                                       ZL_ENDLESS, length(speed), 0.0);
    // Texels by which a step overshoots a line, so that rounding cannot stall the march on it.
    vec2 past = 1e-4 + 2.4e-7 * (abs(position) + abs(planar.eye_place));
    vec2 metres_per_texel = 1.0 / speed;
    bool even = false;

    if (surveyed && planar.cell_texels > 0.0) {
        vec2 cells = zl_planar_cells(planar);
        vec2 cell = clamp(floor(position / planar.cell_texels), vec2(0.0), cells - 1.0);
        vec4 found = zl_read_cell(planar.first_cell + uint(cell.y * cells.x + cell.x));
        vec2 ends = planar.base + planar.scale * found.xy;
        // The cells at the border run on for ever, as the edge's value does.
        vec2 wall = cell + vec2(rising);
        vec2 exits = (abs(wall * planar.cell_texels - position) + past) * metres_per_texel;
        exits = mix(exits, vec2(ZL_ENDLESS), equal(wall, cells * vec2(rising)));
        vec2 rates = found.zw * speed * changing;
        bounds.least = min(ends.x, ends.y);
        bounds.most = max(ends.x, ends.y);
        bounds.rate = abs(planar.scale) * (rates.x + rates.y);
        bounds.exit = min(exits.x, exits.y);
        even = bounds.rate == 0.0;

        vec2 kinks = (abs(vec2(rising) - fract(position)) + past) * metres_per_texel;
        bounds.unkinked = min(min(kinks.x, kinks.y), ZL_TEXEL_SHARE / bounds.texels_per_metre);
    }
    if (planar.nearest != 0u && !even) {
        vec2 texel = clamp(floor(position + 0.5), vec2(0.0), planar.last_place);
        vec2 exits = (abs(texel + vec2(rising) - 0.5 - position) + past) * metres_per_texel;
        exits = mix(exits, vec2(ZL_ENDLESS), equal(texel, planar.last_place * vec2(rising)));
        bounds.rate = 0.0;
        bounds.exit = min(bounds.exit, min(exits.x, exits.y));
    }
    return bounds;
}

// Metres over which a kink in a ramp that rises by at most `rate` a metre could not matter.
float zl_kink_stride(float rate, float loss) {
    return sqrt(ZL_KINK_ALLOWANCE / max(loss * rate, 1e-30));
}

// Metres over which a ramp of a map's value, rising by at most `rate` a metre, may be taken as
// linear.
float zl_linear_stride(ZlCellBounds bounds, float rate, ZlLoss loss) {
    bool surveyed = bounds.unkinked > 0.0;
    float own_loss = surveyed ? loss.within_texel : loss.across_texels;
    float stride = max(zl_kink_stride(rate, own_loss), ZL_THINNEST_STEP / own_loss);
    if (!surveyed) return stride;
    float over_kinks = zl_kink_stride(rate, ZL_ROUGHNESS * loss.across_texels);
    return max(min(stride, bounds.unkinked), over_kinks);
}

// For a map that clears the fog as `value` rises through `width` from `start`.
ZlStride zl_edge_stride(ZlCellBounds bounds, float value, float start, float width, ZlLoss loss) {
    float rate = max(bounds.rate, 1e-20);
    float lit = bounds.least >= start + width ? ZL_ENDLESS : (value - start - width) / rate;
    float dark = bounds.most <= start ? ZL_ENDLESS : (start - value) / rate;
    float ramp_rate = 1.5 * rate / width;
    // However sharp the edge of a plain distance, it bends no more often than once a texel.
    if (bounds.unkinked == 0.0) ramp_rate = min(ramp_rate, bounds.texels_per_metre);
    float linear = zl_linear_stride(bounds, ramp_rate, loss);
    return ZlStride(min(max(max(lit, dark), linear), bounds.exit), min(lit, bounds.exit));
}

// For the fog's top and bottom. The ray's own climb is integrated exactly, so it limits the step
// only if `ordered`: when it matters where in the step the fog lies.
// `clearness` is the share of light that still gets through.
ZlStride zl_height_stride(uint storey, vec3 offset, vec3 direction, vec2 edges, ZlLoss loss,
                          float clearness, bool ordered) {
    ZlGroundFog fog = zl_storey_ground_fog(storey);
    float level = zl_storey_ground_level(storey);
    ZlCellBounds ground = ZlCellBounds(level, level, 0.0, ZL_ENDLESS, 0.0, 0.0);
    if (ZL_USES(GROUND_MAP))
        ground = zl_cell_bounds(zl_storey_ground_map(storey), offset, direction, true);

    float width = max(fog.softness, ZL_THINNEST_EDGE);
    float pace = length(direction.xz);
    float wander = ground.rate;
    float bend = ground.rate + (ordered ? abs(direction.y) : 0.0);
    float linear = zl_linear_stride(ground, 1.5 * bend / max(width, 0.05), loss);
    if (ZL_USES(BILLOW) && fog.billow_height > 0.0) {
        wander += pace * ZL_BILLOW_SLOPE * fog.billow_height / fog.billow_size;
        // A billow needs fewer samples where little light gets through, and where it is far off.
        float coarseness =
            inversesqrt(clearness) + length(offset) / (ZL_NEAR_BILLOWS * fog.billow_size);
        float sampled =
            fog.billow_size * min(coarseness, 4.0) / max(ZL_SAMPLES_A_BILLOW * pace, 1e-20);
        linear = min(linear, max(sampled, ZL_THINNEST_STEP / loss.within_texel));
    }
    float sink = max(wander - direction.y, 1e-20), climb = max(wander + direction.y, 1e-20);
    float over_cell = offset.y - (ground.most + fog.height + fog.billow_height);
    float above = max((edges.y - 1.0) * width / sink, over_cell / max(-direction.y, 1e-20));
    float below = -edges.x * width / climb;
    float inside = min((edges.x - 1.0) * width / sink, -edges.y * width / climb);
    float empty = max(above, below);
    return ZlStride(min(max(max(empty, inside), linear), ground.exit), min(empty, ground.exit));
}

#endif
