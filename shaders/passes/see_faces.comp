#version 460
// Turns off each lamp's face that lights nothing in sight: no surface, and no air before one.
// A workgroup takes one viewpoint, and its threads share the cells that the lamp covers.

#include "../common/culling.glsl"
#include "../common/screen_bounds.glsl"

layout(set = 1, binding = 0) uniform usamplerBuffer pyramid;
layout(set = 1, binding = 1) buffer Viewpoints { Viewpoint viewpoints[]; };

shared uint is_seen;

// Whether a cell's rays enter the face, within the lamp's range, before they reach `farthest`.
// They lie in a cone about the middle one.
bool rays_enter(Viewpoint face, Cells cells, ivec2 cell, float farthest) {
    float side = float(1 << cell_shift(cells.level));
    vec2 pixel = (vec2(cells.corner + cell) + 0.5) * side;
    vec3 lamp = face.origin - zl_view.eye;
    vec3 origin = zl_view.origin + zl_view.origin_dx * pixel.x + zl_view.origin_dy * pixel.y - lamp;
    vec3 direction =
        zl_view.direction + zl_view.direction_dx * pixel.x + zl_view.direction_dy * pixel.y;
    // A surface reads shadows from up to `lod_error` pixels off itself.
    float pixels = 0.5 * side + 1.0 + zl_view.lod_error;
    float radius = pixels * length(vec2(length(zl_view.origin_dx), length(zl_view.origin_dy)));
    float spread = pixels * length(vec2(length(zl_view.direction_dx), length(zl_view.direction_dy)));

    float lamp_depth = dot(lamp, zl_view.forward);
    float first = max(min(zl_view.near, 0.0), lamp_depth - face.range);
    float last = min(farthest, lamp_depth + face.range);
#define CLIP(side) { \
        float inside = dot(face.planes[side], vec4(origin, 1.0)) + radius; \
        float rate = dot(face.planes[side].xyz, direction) + spread; \
        if (rate > 1e-9) first = max(first, -inside / rate); \
        else last = min(last, inside / max(-rate, 1e-20)); \
    }
    CLIP(0) CLIP(1) CLIP(2) CLIP(3)
    float closest = min(max(-dot(origin, direction) / dot(direction, direction), first), last);
    return first <= last
        && length(origin + direction * closest) <= face.range + radius + spread * last;
}

void main() {
    uint index = gl_WorkGroupID.x;
    Viewpoint from = viewpoints[index];
    if (gl_LocalInvocationIndex == 0u) is_seen = 0u;
    barrier();

    Cells cells = cells_under(screen_bounds(from.origin - zl_view.eye, mat3(from.range)), 40.0);
    int count = WANTS(ONLY_IF_SEEN) ? cells.count.x * cells.count.y : 0;
    int turn = int(gl_LocalInvocationIndex);
    bool found = false;
    while (!found && turn < count) {
        ivec2 cell = ivec2(turn % cells.count.x, turn / cells.count.x);
        found = rays_enter(from, cells, cell, farthest_in(pyramid, cells, cell));
        turn += int(gl_WorkGroupSize.x);
        ZL_AGAIN_IF(!found && turn < count);
    }
    if (found) atomicOr(is_seen, 1u);
    barrier();

    if (gl_LocalInvocationIndex == 0u && WANTS(ONLY_IF_SEEN) && is_seen == 0u)
        viewpoints[index].kind = 0u;
}
