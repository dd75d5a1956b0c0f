// The part of the view behind a rectangle of pixels, and what reaches into it.
#include <zonelight/detail/ray.glsl>
#include <zonelight/zone.glsl>

// Tiles along a side of a group.
const uint GROUP_TILES = 8u;

struct TileFrustum {
    mat4 planes;  // four sides, facing in
    vec2 depths;  // the nearest and farthest that count
    vec3 center;  // of a box round it, along the world's axes
    vec3 half_size;
};

TileFrustum tile_frustum(vec2 first, vec2 end, vec2 depths) {
    mat4 rows = transpose(zl_view.clip_from_offset);
    vec4 ndc = vec4(first, end) / zl_view.size.xyxy * 2.0 - 1.0;
    mat4 planes = mat4(rows[0] - ndc.x * rows[3], rows[1] - ndc.y * rows[3],
                       ndc.z * rows[3] - rows[0], ndc.w * rows[3] - rows[1]);
    for (int side = 0; side < 4; side++) planes[side] /= length(planes[side].xyz);

    vec2 middle = 0.5 * (first + end), reach = 0.5 * (end - first);
    vec3 low = vec3(1e30), high = vec3(-1e30);
    for (int face = 0; face < 2; face++) {
        vec3 across = zl_view.origin_dx + zl_view.direction_dx * depths[face];
        vec3 down = zl_view.origin_dy + zl_view.direction_dy * depths[face];
        vec3 center =
            zl_view.origin + zl_view.direction * depths[face] + across * middle.x + down * middle.y;
        vec3 half_size = abs(across) * reach.x + abs(down) * reach.y;
        low = min(low, center - half_size);
        high = max(high, center + half_size);
    }
    return TileFrustum(planes, depths, 0.5 * (low + high), 0.5 * (high - low));
}

bool light_reaches(TileFrustum frustum, uint index) {
    ZlLight light = zl_read_light(index);
    vec3 center = light.position - zl_view.eye, to_box = frustum.center - center;
    float depth = dot(center, zl_view.forward);
    vec3 gap = max(abs(to_box) - frustum.half_size, 0.0);
    bool reaches = (light.view_mask & zl_view.view_mask) != 0u && length(gap) <= light.range
                && abs(depth - clamp(depth, frustum.depths.x, frustum.depths.y)) <= light.range
                && all(greaterThanEqual(vec4(center, 1.0) * frustum.planes, vec4(-light.range)));
    if (!ZL_USES(SPOTS)) return reaches;

    // Metres from the spot's cone to the middle of the box.
    float along = dot(to_box, light.direction), aside = length(to_box - light.direction * along);
    float outside =
        aside * light.cos_outer - along * sqrt(max(1.0 - light.cos_outer * light.cos_outer, 0.0));
    return reaches && outside <= length(frustum.half_size);
}

// Air counts all the way from the eye, not only at the surfaces' depth.
bool air_reaches(TileFrustum frustum, uint index) {
    ZlZone zone = zl_read_zone(zl_air_zones[index]);
    ZlObb box = zl_zone_bounds(zone, ZL_ALSO_USES(HAZE_BLEND) ? zone.haze_margin : 0.0);
    vec3 center = (box.anchor - zl_view.eye) + box.offset;
    float depth = dot(center, zl_view.forward);
    float reach = zl_radius_along(box.half_edges, zl_view.forward);
    bool reaches = depth + reach >= 0.0 && depth - reach <= frustum.depths.y;
    for (int side = 0; side < 4; side++) {
        vec4 plane = frustum.planes[side];
        reaches = reaches
               && dot(plane, vec4(center, 1.0)) >= -zl_radius_along(box.half_edges, plane.xyz);
    }
    return reaches;
}

// A group's bits: a word for every 32 lights, and then for every 32 air zones.
uvec2 group_words() {
    return (uvec2(zl_view.bins.light_count, zl_view.bins.air_count) + 31u) / 32u;
}
