#version 460
// Gathers the light that the air scatters along one pixel's ray: a node's, or a listed pixel's.

#include <zonelight/detail/air.glsl>
#include <zonelight/detail/shade.glsl>

#include "../common/lit_air.glsl"
#include "../common/thread.glsl"

layout(set = 1, binding = 2) readonly buffer List {
    uvec3 groups;
    uint count;
    uint list[];
};

void main() {
    // A workgroup takes a square of the grid, two rows to each eight threads, so that rays that run
    // together lie together.
    uint thread = gl_LocalInvocationIndex;
    uvec2 in_square = uvec2(thread & 3u | thread >> 2 & 4u, thread >> 2 & 3u | thread >> 3 & 4u);
    ivec2 texel = ivec2(gl_WorkGroupID.xy * 8u + in_square), pixel = pixel_of(texel);
    if (air.listed != 0u) {
        if (thread_index() >= min(count, air.capacity)) return;
        texel = pixel = ivec2(list[thread_index()] & 0xFFFFu, list[thread_index()] >> 16);
    } else if (any(greaterThan(texel, cell_count()))) {
        return;
    }

    ZlRay ray = zl_pixel_ray(vec2(pixel) + 0.5);
    float metres = end_depth(read_depth(pixel)) * ray.metres_per_depth;
    float concealed = 0.0;
    if (ZL_ALSO_USES(CONCEAL)) {
        vec3 end = ray.origin + ray.direction * metres;
        concealed = zl_read_mask(zl_storey_of(end, -ray.direction), end).concealed;
    }
    vec3 light = zl_air(ray, metres, concealed, true).scattered * zl_view.exposure;
    store_light(texel, clamp(light, 0.0, ZL_BRIGHTEST));
}
