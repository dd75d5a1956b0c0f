#version 460
// Writes one level of the depth pyramid, from the occluders' depth buffer or the level before.

#include "../common/depth_pyramid.glsl"
#include <zonelight/detail/resolve/variant.glsl>

const uint OPTION_FIRST_LEVEL = 1u << 0;
const uint OPTION_LATER_LEVEL = 1u << 1;

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 1, binding = 0) uniform sampler2D depth_buffer;
layout(set = 1, binding = 1) buffer Pyramid { float pyramid[]; };

layout(push_constant) uniform PyramidConstants {
    int level;
    float fog_wall; // the view depth beyond which nothing shows
} reduce;

// What a rasterizer's interpolation may be off by: in the depth buffer, and as a share of depth.
const float BUFFER_ERROR = 2e-6;
const float RELATIVE_ERROR = 1e-3;

// Greater is nearer, whichever way the depth buffer runs.
float nearness_sign() {
    return 1.0 - 2.0 * zl_view.cleared_depth;
}

vec4 nearness_about(ivec2 corner) {
    // The image may be larger than the view, and holds anything there.
    vec2 inside = max(min(vec2(corner), zl_view.size - 1.0), 0.0);
    vec2 place = inside / vec2(textureSize(depth_buffer, 0));
    return textureGather(depth_buffer, place) * nearness_sign();
}

float of_depth_buffer(ivec2 cell) {
    ivec2 first = 4 * cell;
    vec4 least = min(min(nearness_about(first + 1), nearness_about(first + ivec2(3, 1))),
                     min(nearness_about(first + ivec2(1, 3)), nearness_about(first + 3)));
    float nearness = min(min(least.x, least.y), min(least.z, least.w)) - BUFFER_ERROR;
    float z = nearness * nearness_sign();
    vec4 terms = zl_view.depth_terms;
    float depth = (z * terms.x + terms.y) / (z * terms.z + terms.w);
    // Near an infinite far plane, rounding can carry a depth round to behind the eye.
    bool is_covered = nearness > -zl_view.cleared_depth && depth >= zl_view.near;
    return min(is_covered ? depth + abs(depth) * RELATIVE_ERROR : UNOCCLUDED, reduce.fog_wall);
}

float of_finer_level(ivec2 cell) {
    int first = first_cell(reduce.level - 1);
    ivec2 count = cell_count(reduce.level - 1);
    float farthest = -UNOCCLUDED;
    for (int part = 0; part < 16; part++) {
        ivec2 finer = min(4 * cell + ivec2(part & 3, part >> 2), count - 1);
        farthest = max(farthest, pyramid[first + finer.y * count.x + finer.x]);
    }
    return farthest;
}

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    ivec2 count = cell_count(reduce.level);
    int index = first_cell(reduce.level) + cell.y * count.x + cell.x;
    if (any(greaterThanEqual(cell, count))) return;
    if (WITH(FIRST_LEVEL) && reduce.level == 0) pyramid[index] = of_depth_buffer(cell);
    if (WITH(LATER_LEVEL) && reduce.level > 0) pyramid[index] = of_finer_level(cell);
}
