// Marches through ground fog, and any haze that lies with it.
//
// Steps follow the maps and not the quality or the pixel, so there is no noise to crawl, and a
// player sees equally far at every quality.
#ifndef ZL_MARCH_GLSL
#define ZL_MARCH_GLSL

#include <zonelight/detail/stride.glsl>
#include <zonelight/haze.glsl>
#include <zonelight/lookup.glsl>

// The most steps of a ray. Eight rays that share a thread of lavapipe may take theirs in turn, and
// still leave the lights half of the 65,535 iterations after which it ends every loop.
const float ZL_MOST_STEPS = 4096.0;
// A ray that has only this many left spreads them evenly over the rest of its way.
const float ZL_SPREAD_STEPS = 2048.0;
// Thin fog is stepped through as if it were denser by its path's length over this many metres,
// up to this density.
const float ZL_SHORT_PATH = 8.0, ZL_DENSE_ENOUGH = 0.5;
// Within a texel, errors fall both ways, so there it is at most this many times denser.
const float ZL_MOST_CAUTION_IN_TEXEL = 8.0;
// Less light than this counts as none.
const float ZL_OPAQUE = 0.002;
// How much lighter a billow's crest is than the fog's own colour, and how much darker a trough.
const float ZL_BILLOW_SHADING = 0.45;

// The ground fog is summed apart from the haze, as it has still to take distance fog.
struct ZlMarch {
    ZlAir air;
    vec3 fog_color;   // premultiplied
    vec3 fog_opacity;
    vec2 moments;     // of the metres at which the ray met it, weighted by fog_opacity.g
    float steps_left;
    ZlLoss full_loss; // while all the light gets through
    uint storey;      // whose fog it is in
    bool unbroken;    // behind a concealed surface, where neither light nor memory clears the fog
};

struct ZlFogSample {
    float mask;
    float explored;
    vec2 edges;
    vec3 color;
};

ZlFogSample zl_fog_sample(uint storey, vec3 offset) {
    ZlGroundFog fog = zl_storey_ground_fog(storey);
    ZlPlanarSample mask =
        zl_planar_sample(zl_mask_map, zl_storey_mask_map(storey), offset.xz, ZL_USES(GLOW));
    float billow = ZL_USES(BILLOW) && fog.billow_height > 0.0 ? zl_billow(fog, offset.xz) : 0.0;

    ZlFogSample at;
    at.mask = mask.value;
    at.explored = 0.0;
    if (ZL_USES(EXPLORED))
        at.explored = zl_planar_value(zl_explored_map, zl_storey_explored_map(storey), offset.xz);
    at.edges = zl_ground_fog_edges(fog, zl_height_in(storey, offset), billow * fog.billow_height);
    at.color = fog.color;
    if (ZL_USES(GLOW))
        at.color += mask.color * fog.glow * (1.0 - zl_smoothstep(0.0, fog.glow_reach, -mask.value));
    at.color *= 1.0 + ZL_BILLOW_SHADING * billow;
    return at;
}

// Where a mask's ramp from dark to lit starts, and its width.
vec2 zl_mask_ramp(ZlMask mask) {
    float width = max(mask.blend_width, ZL_THINNEST_EDGE);
    return (mask.flags & ZL_MASK_BOUNDARY) != 0u ? vec2(-0.5 * width, width) : vec2(0.0, 1.0);
}

// `clearness` is the share of light that still gets through.
float zl_fog_stride(ZlMarch sum, vec3 offset, vec3 direction, ZlFogSample at, float clearness,
                    bool ordered) {
    uint storey = sum.storey;
    ZlGroundFog fog = zl_storey_ground_fog(storey);
    ZlLoss loss =
        ZlLoss(sum.full_loss.across_texels * clearness, sum.full_loss.within_texel * clearness);
    vec2 ramp = zl_mask_ramp(zl_storey_mask(storey));
    ZlCellBounds bounds =
        zl_cell_bounds(zl_storey_mask_map(storey), offset, direction, ZL_USES(MASK_SURVEY));
    ZlStride mask = zl_edge_stride(bounds, at.mask, ramp.x, ramp.y, loss);
    ZlStride height = zl_height_stride(storey, offset, direction, at.edges, loss, clearness,
                                       ordered || zl_ground_fog_edges_overlap(fog));
    ZlStride stride = ZlStride(min(mask.sure, height.sure), max(mask.empty, height.empty));

    if (ZL_USES(EXPLORED)) {
        float width = zl_storey_mask(storey).explored_width;
        ZlCellBounds ahead =
            zl_cell_bounds(zl_storey_explored_map(storey), offset, direction, true);
        ZlStride explored = zl_edge_stride(ahead, at.explored, -0.5 * width, width, loss);
        stride = ZlStride(min(stride.sure, explored.sure), max(stride.empty, explored.empty));
    }
    if (ZL_ALSO_USES(CONCEAL) && sum.unbroken) stride.empty = height.empty;
    if (ZL_USES(GLOW) && fog.glow > 0.0) {
        float unlit = max(-at.mask - fog.glow_reach, 0.0) / max(bounds.rate, 1e-20);
        float sampled = unlit + fog.glow_reach / max(4.0 * length(direction.xz), 1e-20);
        stride.sure = min(stride.sure, max(sampled, ZL_THINNEST_STEP / loss.within_texel));
    }
    // A step this thin need not stop even at a line of texels.
    float least = 0.125 * ZL_THINNEST_STEP / loss.across_texels;
    return max(max(stride.sure, stride.empty), least);
}

// The mean share of full density between two samples.
float zl_fog_share(ZlMarch sum, ZlFogSample from, ZlFogSample to) {
    ZlMask keys = zl_storey_mask(sum.storey);
    vec2 ramp = zl_mask_ramp(keys);
    // Without filtering, a step ends where its texel does.
    bool nearest = zl_storey_mask_map(sum.storey).nearest != 0u;
    vec2 mask = (vec2(from.mask, nearest ? from.mask : to.mask) - ramp.x) / ramp.y;
    float share = 1.0 - zl_mean_ramp(mask.x, mask.y, (keys.flags & ZL_MASK_BOUNDARY) != 0u);
    if (ZL_USES(EXPLORED)) {
        vec2 explored = vec2(from.explored, to.explored) / keys.explored_width + 0.5;
        share *= 1.0 - zl_mean_ramp(explored.x, explored.y, true);
    }
    if (ZL_ALSO_USES(CONCEAL) && sum.unbroken) share = 1.0;
    ZlGroundFog fog = zl_storey_ground_fog(sum.storey);
    return max(share, 0.0) * zl_ground_fog_profile(fog, from.edges, to.edges);
}

// The metres between which a ray is at heights that a storey's ground fog can reach.
vec2 zl_ground_fog_span(uint storey, ZlRay ray) {
    float rise = abs(ray.direction.y) < 1e-20 ? 1e-20 : ray.direction.y;
    vec2 metres = (zl_storey_ground_fog(storey).bounds - ray.origin.y) / rise;
    return vec2(min(metres.x, metres.y), max(metres.x, metres.y));
}

const ZlMarch ZL_NO_MARCH = ZlMarch(ZL_CLEAR_AIR, vec3(0.0), vec3(0.0), vec2(0.0), ZL_MOST_STEPS,
                                    ZlLoss(1.0, 1.0), 0u, false);

// Starts the sums of the ground fog again, for a ray that is in `storey` from `start` to `end`.
void zl_enter_storey(inout ZlMarch sum, uint storey, ZlRay ray, float start, float end) {
    vec2 span = clamp(zl_ground_fog_span(storey, ray), start, end);
    float density = max(zl_storey_ground_fog(storey).density, 1e-10);
    float caution = (span.y - span.x) / ZL_SHORT_PATH;
    float cautious = max(density, min(density * caution, ZL_DENSE_ENOUGH));
    sum.full_loss = ZlLoss(cautious, min(cautious, ZL_MOST_CAUTION_IN_TEXEL * density));
    sum.storey = storey;
    sum.fog_color = sum.fog_opacity = vec3(0.0);
    sum.moments = vec2(0.0);
}

float zl_clearest(ZlAir air) {
    return max(air.transmittance.r, max(air.transmittance.g, air.transmittance.b));
}

bool zl_lets_through(ZlMarch sum) {
    return zl_clearest(sum.air) > ZL_OPAQUE * sum.fog_opacity.g;
}

// How far a call got, and the ground fog's density in its last step.
struct ZlReached {
    float metres;
    float fog_density;
};

// With `by_step` it takes one step only, so that the caller can light it.
ZlReached zl_march(inout ZlMarch sum, ZlRay ray, float metres, float end, vec3 haze_color,
                   vec3 haze_density, bool by_step) {
    float full = zl_storey_ground_fog(sum.storey).density;
    bool ordered = by_step || ZL_USES(HAZE) && haze_density != vec3(0.0);
    float density = 0.0;
    ZlFogSample from = zl_fog_sample(sum.storey, ray.origin + ray.direction * metres);
    while (metres < end) {
        float clearness = max(zl_clearest(sum.air), 1e-10);
        float left = end - metres;
        float stride = zl_fog_stride(sum, ray.origin + ray.direction * metres, ray.direction, from,
                                     clearness, ordered);
        if (sum.steps_left <= ZL_SPREAD_STEPS)
            stride = max(stride, left / max(sum.steps_left, 1.0));
        bool last = stride >= left || sum.steps_left <= 1.0;
        stride = last ? left : stride;
        ZlFogSample to = zl_fog_sample(sum.storey, ray.origin + ray.direction * (metres + stride));

        density = full * zl_fog_share(sum, from, to);
        vec3 both = density + haze_density;
        vec3 through = ZL_USES(HAZE) ? exp(-both * stride) : vec3(exp(-density * stride));
        vec3 taken = sum.air.transmittance * (1.0 - through), by_fog = taken;
        if (ZL_USES(HAZE)) {
            by_fog *= density / max(both, 1e-30);
            sum.air.color += haze_color * (taken - by_fog);
        }
        // The mean of where in the step light is taken: the middle when thin, the front when thick.
        float thickness = both.g * stride;
        float met = (3.0 + thickness) / (6.0 + thickness * (3.0 + thickness));
        float at = metres + met * stride;
        sum.fog_color += by_fog * mix(from.color, to.color, met);
        sum.fog_opacity += by_fog;
        sum.moments += by_fog.g * vec2(at, at * at);
        sum.air.transmittance *= through;
        sum.steps_left -= 1.0;
        metres = last ? end : metres + stride;
        from = to;
        ZL_AGAIN_IF(!by_step && metres < end && zl_lets_through(sum));
    }
    return ZlReached(by_step ? metres : end, density);
}

#endif
