#version 460
// Lists the lights and air zones of each tile, from those of its group. A workgroup takes one tile.
//
// A thread tests one bit of each of the group's words. An item's place in the list is the count of
// bits kept before its own, so lists are in rising order however the threads run.

#include "../common/tile_lists.glsl"

// One for each bit of a word. Words are taken in batches of as many.
const uint THREADS = 32u;

layout(local_size_x = THREADS) in;

// The bits of DepthShares. None is negative, so their bits order as they do.
shared uint nearest_bits, farthest_bits, least_bits;
shared uint kept[THREADS];

DepthShares tile_depths(vec2 first, vec2 end) {
    uint thread = gl_LocalInvocationIndex;
    if (thread == 0u) {
        nearest_bits = 0u;
        farthest_bits = least_bits = floatBitsToUint(NO_DEPTH);
    }
    barrier();

    // The threads gather a block of 16 by 8 pixels at a time.
    vec2 in_block = 2.0 * vec2(thread & 7u, thread >> 3) + 1.0, block = first;
    DepthShares own = NO_PIXELS;
    while (block.y < end.y) {
        gather_depths(own, block + in_block);
        block.x += 16.0;
        if (block.x >= end.x) block = vec2(first.x, block.y + 8.0);
        ZL_AGAIN_IF(block.y < end.y);
    }
    atomicMax(nearest_bits, floatBitsToUint(own.nearest));
    atomicMin(farthest_bits, floatBitsToUint(own.farthest));
    atomicMin(least_bits, floatBitsToUint(own.least));
    barrier();
    return DepthShares(uintBitsToFloat(nearest_bits), uintBitsToFloat(farthest_bits),
                       uintBitsToFloat(least_bits));
}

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
    bin_tile(gl_WorkGroupID.xy);
}
