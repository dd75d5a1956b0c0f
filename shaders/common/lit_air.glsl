// What the passes that light the air share.
//
// Rays are first traced on a grid. Each cell of it is then interpolated, but for the pixels at
// which its corners cannot be trusted. Those are listed, and traced themselves.
#include <zonelight/detail/ray.glsl>
#include <zonelight/detail/rgb9e5.glsl>

layout(push_constant) uniform LitAirConstants {
    ivec2 depth_origin; // of the view's rectangle in the depth buffer
    int spacing;        // pixels from one node of the grid to the next
    uint listed;        // 1 to trace the list, 0 the grid
    float tolerance;    // the share of its light by which it may bend across a cell
    uint capacity;      // of the list
} air;

layout(set = 1, binding = 0) uniform sampler2D depth_buffer;
// Light is stored exposed.
layout(set = 1, binding = 1, r32ui) uniform writeonly uimage2D target;

#define DEPTH_ORIGIN air.depth_origin
#include "view_depth.glsl"

void store_light(ivec2 texel, vec3 light) {
    imageStore(target, texel, uvec4(zl_pack_rgb9e5(light)));
}

// The last nodes lie on the picture's edge.
ivec2 pixel_of(ivec2 node) {
    return min(node * air.spacing, ivec2(zl_view.size) - 1);
}

ivec2 cell_count() {
    return (ivec2(zl_view.size) + air.spacing - 1) / air.spacing;
}
