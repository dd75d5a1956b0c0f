#version 460
// Writes each kept object's instance, in the order of its batch's seats.

#include "../common/culling.glsl"
#include "../common/thread.glsl"

uint kept_word(uint seat) {
    return seats[seat >> 10].kept[seat >> 5 & 31u];
}

uint kept_before(uint seat) {
    uint in_word = uint(bitCount(kept_word(seat) & ((1u << (seat & 31u)) - 1u)));
    uint block = seat >> 10;
    return seats[block].kept_before + seats[block].kept_before_word[seat >> 5 & 31u] + in_word;
}

void main() {
    // Read before any branch, where every device knows it to be uniform.
    Cull cull = constants;
    uint index = thread_index();
    if (index >= cull.count) return;
    Drawable drawable = drawables[index];
    if ((drawable.flags & cull.kind) == 0u) return;

    Batch batch = batches[drawable.batch];
    uint seat = batch.first_seat + drawable.seat;
    if ((kept_word(seat) >> (seat & 31u) & 1u) == 0u) return;
    uint instance = batch.first_instance + kept_before(seat) - kept_before(batch.first_seat);
    write_instance(instance, index, drawable.material, transforms[index], cull.origin);
}
