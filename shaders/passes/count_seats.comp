#version 460
// Counts the kept objects that come before each word of seats. A thread takes one block.

#include "../common/culling.glsl"
#include "../common/thread.glsl"

void main() {
    uint block = thread_index(), blocks = uint(seats.length()), kept = 0u;
    if (block >= blocks) return;
    for (uint word = 0u; word < 32u; word++) {
        seats[block].kept_before_word[word] = kept;
        kept += uint(bitCount(seats[block].kept[word]));
    }
    if (kept == 0u) return;
    for (uint later = block + 1u; later < blocks; later++)
        atomicAdd(seats[later].kept_before, kept);
}
