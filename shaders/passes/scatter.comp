#version 460
// Writes uploaded items to their indices in a table.

#include "../common/thread.glsl"

layout(set = 0, binding = 0) readonly buffer Indices { uint indices[]; };
layout(set = 0, binding = 1) readonly buffer Items { uvec4 items[]; };
layout(set = 0, binding = 2) writeonly buffer Table { uvec4 table[]; };

layout(push_constant) uniform ScatterConstants {
    uint count;
    uint rows; // of 16 bytes, in one item
} scatter;

void main() {
    uint item = thread_index(), row = 0u;
    if (item >= scatter.count) return;
    uint index = indices[item];
    do table[index * scatter.rows + row] = items[item * scatter.rows + row];
    while (++row < scatter.rows);
}
