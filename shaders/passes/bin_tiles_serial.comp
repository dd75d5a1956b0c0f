#version 460
// Writes the same lists as bin_tiles.comp with a thread for each tile, for `Quirks::slow_workgroups`.

#include "../common/tile_lists.glsl"
#include <zonelight/detail/resolve/variant.glsl>

// There are tens of thousands to list.
const uint OPTION_CROWD = 1u << 0;

layout(local_size_x = GROUP_TILES, local_size_y = GROUP_TILES) in;

DepthShares tile_depths(vec2 first, vec2 end) {
    DepthShares shares = NO_PIXELS;
    vec2 pixel = first;
    while (pixel.y < end.y) {
        gather_depths(shares, pixel + 1.0);
        pixel = pixel.x + 2.0 < end.x ? vec2(pixel.x + 2.0, pixel.y) : vec2(first.x, pixel.y + 2.0);
        ZL_AGAIN_IF(pixel.y < end.y);
    }
    return shares;
}

void write_list(uint start, uint capacity, uint first_word, uint words, TileFrustum frustum,
                bool of_lights) {
    uint count = 0u, stored = 0u;
    for (uint word = 0u; word < words; word++) {
        uint bits = groups[first_word + word];
#define LIST_NEXT() { \
            uint index = 32u * word + uint(findLSB(bits)); \
            bits &= bits - 1u; \
            if (of_lights ? light_reaches(frustum, index) : air_reaches(frustum, index)) { \
                if (count < capacity) tiles[start + ++count] = stored = index; \
                else count = capacity + index - stored; \
            } \
        }
        while (bits != 0u) {
            LIST_NEXT()
            // Lavapipe stops a thread's loops after 65,535 turns in all.
            if (WITH(CROWD) && bits != 0u) LIST_NEXT()
            ZL_AGAIN_IF(bits != 0u);
        }
    }
    tiles[start] = count;
}

void main() {
    uvec2 tile = gl_GlobalInvocationID.xy;
    if (all(lessThan(tile, zl_view.bins.tiles))) bin_tile(tile);
}
