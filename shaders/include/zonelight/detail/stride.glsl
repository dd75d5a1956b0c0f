// How far ground fog's march may step while each map stays as good as linear.
//
// A map's survey bounds its slope in each cell. Away from an edge, that proves a stretch of ray to
// be all on one side. On an edge, the step shrinks until the worst kink could not matter.
#ifndef ZL_STRIDE_GLSL
#define ZL_STRIDE_GLSL

#include <zonelight/detail/planar.glsl>
#include <zonelight/detail/ray.glsl>
#include <zonelight/ground_fog.glsl>

const float ZL_ENDLESS = 1e30;
// A step this thick, in light that still gets through, cannot hide anything worth finding.
const float ZL_THINNEST_STEP = 0.03;
// A kink in a ramp that rises r a metre costs a step of s metres r * s * s / 4 metres of fog. This
// is four times the opacity that one step may lose so; most lose none.
const float ZL_KINK_ALLOWANCE = 0.1;
// How finely the nearest billows are sampled, and how many billows away that has halved.
const float ZL_SAMPLES_A_BILLOW = 8.0, ZL_NEAR_BILLOWS = 12.0;

// What a ray may meet in one map's present cell.
struct ZlOutlook {
    float least; // value
    float most;
    float rate;  // the most change in value a metre of ray
    float exit;  // metres of ray
    float texels_per_metre;
};

// Metres of ray: `sure` may be taken in one step, and `empty` holds no fog at all.
struct ZlStride {
    float sure;
    float empty;
};

ZlOutlook zl_outlook(ZlPlanar planar, vec3 offset, vec3 direction, bool surveyed) {
    vec2 velocity = direction.xz * planar.texels_per_metre, speed = max(abs(velocity), 1e-20);
    bvec2 rising = greaterThan(velocity, vec2(0.0));
    vec2 place = zl_planar_place(planar, offset.xz);
    // Past the edge and heading away, that axis changes nothing.
    vec2 changing = vec2(greaterThan(mix(place, planar.last_place - place, rising), vec2(0.0)));
    ZlOutlook outlook = ZlOutlook(-ZL_ENDLESS, ZL_ENDLESS, length(direction.xz * changing),
                                  ZL_ENDLESS, length(speed));
    bool even = false;

    if (surveyed && planar.cell_texels > 0.0) {
        vec2 cells = zl_planar_cells(planar),
             cell = clamp(floor(place / planar.cell_texels), vec2(0.0), cells - 1.0);
        vec4 found = zl_read_cell(planar.first_cell + uint(cell.y * cells.x + cell.x));
        vec2 ends = planar.base + planar.scale * found.xy;
        // The cells at the border run on for ever, as the edge's value does.
        vec2 wall = cell + vec2(rising), exits = abs(wall * planar.cell_texels - place) / speed;
        exits = mix(exits, vec2(ZL_ENDLESS), equal(wall, cells * vec2(rising)));
        vec2 rates = found.zw * speed * changing;
        outlook.least = min(ends.x, ends.y);
        outlook.most = max(ends.x, ends.y);
        outlook.rate = abs(planar.scale) * (rates.x + rates.y);
        outlook.exit = min(exits.x, exits.y);
        even = outlook.rate == 0.0;
    }
    if (planar.nearest != 0u && !even) {
        vec2 texel = clamp(floor(place + 0.5), vec2(0.0), planar.last_place);
        vec2 exits = abs(texel + vec2(rising) - 0.5 - place) / speed;
        exits = mix(exits, vec2(ZL_ENDLESS), equal(texel, planar.last_place * vec2(rising)));
        outlook.rate = 0.0;
        outlook.exit = min(outlook.exit, min(exits.x, exits.y));
    }
    // Just past the wall, or rounding could hold the march on it.
    outlook.exit += 0.01 / outlook.texels_per_metre;
    return outlook;
}

// Metres over which a ramp that rises by at most `rate` a metre may be taken as linear.
// `loss` is the light that a metre of full fog would take there.
float zl_linear_stride(float rate, float loss) {
    return sqrt(ZL_KINK_ALLOWANCE / max(loss * rate, 1e-30));
}

// For a map that clears the fog as `value` rises through `width` from `start`.
ZlStride zl_edge_stride(ZlOutlook outlook, float value, float start, float width, float loss) {
    float rate = max(outlook.rate, 1e-20);
    float lit = outlook.least >= start + width ? ZL_ENDLESS : (value - start - width) / rate;
    float dark = outlook.most <= start ? ZL_ENDLESS : (start - value) / rate;
    // However sharp the edge, it bends no more often than once a texel.
    float linear = zl_linear_stride(min(1.5 * rate / width, outlook.texels_per_metre), loss);
    return ZlStride(min(max(max(lit, dark), linear), outlook.exit), min(lit, outlook.exit));
}

// For the fog's top and bottom. The ray's own climb is integrated exactly, so it limits the step
// only if `ordered`: when it matters where in the step the fog lies.
ZlStride zl_height_stride(vec3 offset, vec3 direction, vec2 edges, float loss, bool ordered) {
    ZlGroundFog fog = zl_view.ground_fog;
    ZlOutlook ground = ZlOutlook(zl_view.ground_level, zl_view.ground_level, 0.0, ZL_ENDLESS, 0.0);
    if (ZL_USES(GROUND_MAP)) ground = zl_outlook(zl_view.ground_map, offset, direction, true);

    float width = max(fog.softness, ZL_THINNEST_EDGE), pace = length(direction.xz),
          wander = ground.rate;
    float bend = ground.rate + (ordered ? abs(direction.y) : 0.0);
    float linear = zl_linear_stride(1.5 * bend / max(width, 0.05), loss);
    if (ZL_USES(BILLOW) && fog.billow_height > 0.0) {
        wander += pace * ZL_BILLOW_SLOPE * fog.billow_height / fog.billow_size;
        // A billow needs fewer samples where little light gets through, and where it is far off.
        float coarseness =
            sqrt(fog.density / loss) + length(offset) / (ZL_NEAR_BILLOWS * fog.billow_size);
        linear = min(linear, fog.billow_size * min(coarseness, 4.0)
                                 / max(ZL_SAMPLES_A_BILLOW * pace, 1e-20));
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
