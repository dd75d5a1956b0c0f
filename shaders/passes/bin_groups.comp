#version 460
// Marks the lights and air zones that reach each group of tiles. A thread writes one word.

#include "../common/tile_frustum.glsl"
#include "../common/thread.glsl"

layout(set = 1, binding = 0) writeonly buffer Groups { uint groups[]; };

void main() {
    ZlBins bins = zl_view.bins;
    uvec2 words = group_words();
    uint group = thread_index() / (words.x + words.y);
    uint word = thread_index() % (words.x + words.y);
    if (group >= bins.groups.x * bins.groups.y) return;

    float pixels = float(GROUP_TILES * bins.tile_pixels);
    vec2 first = vec2(group % bins.groups.x, group / bins.groups.x) * pixels;
    TileFrustum frustum = tile_frustum(first, first + pixels, vec2(0.0, zl_view.far));

    uint bits = 0u;
    if (word < words.x) {
        for (uint index = 32u * word; index < min(32u * word + 32u, bins.light_count); index++) {
            bits |= uint(light_reaches(frustum, index)) << (index & 31u);
        }
    } else if (ZL_USES(AIR_ZONES)) {
        word -= words.x;
        for (uint index = 32u * word; index < min(32u * word + 32u, bins.air_count); index++) {
            bits |= uint(air_reaches(frustum, index)) << (index & 31u);
        }
    }
    groups[thread_index()] = bits;
}
