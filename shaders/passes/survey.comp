#version 460
// Bounds the value and slope of a map in each of its cells. A workgroup takes one cell.
//
// A cell is at most 512 texels square, so a thread loops about 4,200 times: far from the 65,535 at
// which lavapipe ends its loops.

#include <zonelight/detail/planar.glsl>

const uint SIDE = 8u;
layout(local_size_x = SIDE, local_size_y = SIDE) in;

layout(set = 0, binding = 0) uniform sampler2D map;
layout(set = 0, binding = 1) writeonly buffer Survey {
    vec4 horizon;
    vec4 cells[];
};

layout(push_constant) uniform SurveyConstants {
    ZlPlanar planar;
    uvec2 first_cell;
} survey;

shared vec4 found[SIDE * SIDE];

vec4 widened(vec4 a, vec4 b) {
    return vec4(min(a.x, b.x), max(a.yzw, b.yzw));
}

void main() {
    ZlPlanar planar = survey.planar;
    uvec2 cell = survey.first_cell + gl_WorkGroupID.xy;
    vec2 first = vec2(cell) * planar.cell_texels + vec2(gl_LocalInvocationID.xy);
    vec2 end = min(vec2(cell + 1u) * planar.cell_texels, max(planar.last_place, 1.0));

    vec4 bounds = vec4(1e30, -1e30, 0.0, 0.0);
    for (float y = first.y; y < end.y; y += float(SIDE)) {
        for (float x = first.x; x < end.x; x += float(SIDE)) {
            vec4 reds = zl_planar_reds(map, planar, vec2(x, y));
            // A map one texel wide has no neighbour that way.
            if (planar.last_place.x == 0.0) reds = reds.xxzz;
            if (planar.last_place.y == 0.0) reds = reds.xyxy;
            vec4 steps = abs(reds.ywzw - reds.xzxy);
            vec2 least = min(reds.xy, reds.zw), most = max(reds.xy, reds.zw);
            bounds = widened(
                bounds, vec4(min(least.x, least.y), max(most.x, most.y), max(steps.xz, steps.yw)));
        }
    }
    found[gl_LocalInvocationIndex] = bounds;
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    for (uint other = 1u; other < SIDE * SIDE; other++) bounds = widened(bounds, found[other]);
    cells[planar.first_cell + cell.y * uint(zl_planar_cells(planar).x) + cell.x] = bounds;
}
