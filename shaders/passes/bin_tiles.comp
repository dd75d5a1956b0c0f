#version 460
// Lists the lights and air zones of each tile, from those of its group. A workgroup takes one tile.
//
// A thread tests one bit of each of the group's words. An item's place in the list is the count of
// bits kept before its own, so lists are in rising order however the threads run.

#include "../common/tile_frustum.glsl"

// One for each bit of a word. Words are taken in batches of as many.
const uint THREADS = 32u;

layout(local_size_x = THREADS) in;

layout(set = 1, binding = 0) readonly buffer Groups { uint groups[]; };
layout(set = 1, binding = 1) uniform sampler2D depth_buffer;
layout(set = 1, binding = 2) writeonly buffer Tiles { uint tiles[]; };

layout(push_constant) uniform BinConstants {
    vec2 depth_origin; // of the view's rectangle in the depth buffer
    uint tight;        // whether to cut the lists to that buffer
} bin;

// Shares of the way from the cleared depth to the nearest. None is negative, so their bits order as
// they do.
shared uint nearest_bits, farthest_bits, least_bits;
shared uint kept[THREADS];

struct TileDepths {
    vec2 surfaces; // the nearest and farthest; with none, the nearest lies beyond the farthest
    bool shows_background;
};

TileDepths tile_depths(vec2 first, vec2 end) {
    const float NONE = 2.0;
    uint thread = gl_LocalInvocationIndex;
    if (thread == 0u) {
        nearest_bits = 0u;
        farthest_bits = least_bits = floatBitsToUint(NONE);
    }
    barrier();

    // The threads gather a block of 16 by 8 pixels at a time.
    vec2 texel = 1.0 / vec2(textureSize(depth_buffer, 0));
    vec2 in_block = 2.0 * vec2(thread & 7u, thread >> 3) + 1.0, block = first;
    float nearest = 0.0, farthest = NONE, least = NONE;
    while (block.y < end.y) {
        // At the view's edge, a pair overlaps the one before it.
        vec2 corner = bin.depth_origin + min(block + in_block, zl_view.size - 1.0);
        vec4 z = abs(textureGather(depth_buffer, corner * texel) - zl_view.cleared_depth);
        vec4 drawn = mix(z, vec4(NONE), equal(z, vec4(0.0)));
        nearest = max(nearest, max(max(z.x, z.y), max(z.z, z.w)));
        farthest = min(farthest, min(min(drawn.x, drawn.y), min(drawn.z, drawn.w)));
        least = min(least, min(min(z.x, z.y), min(z.z, z.w)));
        block.x += 16.0;
        if (block.x >= end.x) block = vec2(first.x, block.y + 8.0);
        ZL_AGAIN_IF(block.y < end.y);
    }
    atomicMax(nearest_bits, floatBitsToUint(nearest));
    atomicMin(farthest_bits, floatBitsToUint(farthest));
    atomicMin(least_bits, floatBitsToUint(least));
    barrier();

    if (nearest_bits == 0u) return TileDepths(vec2(1.0, 0.0), true);
    vec2 z = abs(zl_view.cleared_depth - uintBitsToFloat(uvec2(nearest_bits, farthest_bits)));
    return TileDepths(vec2(zl_view_depth(z.x) * 0.9999, zl_view_depth(z.y) * 1.0001),
                      least_bits == 0u);
}

// See ZlList for what happens past the capacity.
void write_list(uint start, uint capacity, uint first_word, uint words, TileFrustum frustum,
                bool of_lights) {
    uint thread = gl_LocalInvocationIndex, own_bit = 1u << thread;
    uint count = 0u, last = 0u;
    // The item that fills the list, if it is this thread's.
    uint filler = ~0u;
    for (uint batch = 0u; batch < words; batch += THREADS) {
        uint batch_words = min(words - batch, THREADS);
        kept[thread] = 0u;
        barrier();
        for (uint word = 0u; word < batch_words; word++) {
            if ((groups[first_word + batch + word] & own_bit) == 0u) continue;
            uint index = 32u * (batch + word) + thread;
            if (of_lights ? light_reaches(frustum, index) : air_reaches(frustum, index))
                atomicOr(kept[word], own_bit);
        }
        barrier();
        for (uint word = 0u; word < batch_words; word++) {
            uint bits = kept[word], first_index = 32u * (batch + word);
            uint place = count + uint(bitCount(bits & own_bit - 1u));
            if ((bits & own_bit) != 0u && place < capacity) {
                tiles[start + 1u + place] = first_index + thread;
                if (place == capacity - 1u) filler = first_index + thread;
            }
            count += uint(bitCount(bits));
            if (bits != 0u) last = first_index + uint(findMSB(bits));
        }
        barrier();
    }
    if (filler != ~0u) tiles[start] = capacity + last - filler;
    else if (thread == 0u && (count < capacity || capacity == 0u)) tiles[start] = count;
}

void main() {
    ZlBins bins = zl_view.bins;
    uvec2 tile = gl_WorkGroupID.xy, group = tile / GROUP_TILES, words = group_words();
    vec2 first = vec2(tile * bins.tile_pixels);
    vec2 end = min(first + float(bins.tile_pixels), zl_view.size);
    TileDepths depths = TileDepths(vec2(0.0, zl_view.far), true);
    if (bin.tight != 0u) depths = tile_depths(first, end);

    uint start = bin.tight * bins.tight_start + (tile.y * bins.tiles.x + tile.x) * bins.stride;
    uint first_word = (group.y * bins.groups.x + group.x) * (words.x + words.y);
    TileFrustum frustum = tile_frustum(first, end, depths.surfaces);
    bool has_surfaces = depths.surfaces.x <= depths.surfaces.y;
    write_list(start, bins.light_capacity, first_word, has_surfaces ? words.x : 0u, frustum, true);
    if (!ZL_USES(AIR_ZONES)) return;
    if (depths.shows_background) frustum.depths.y = zl_view.far;
    write_list(start + 1u + bins.light_capacity, bins.air_capacity, first_word + words.x, words.y,
               frustum, false);
}
