#version 460
// Counts the marks that come before each word. A workgroup takes one viewpoint, and each of its
// threads a row of words.

#include "../common/marks.glsl"

shared uint before_row[gl_WorkGroupSize.x];

void main() {
    uint row = gl_LocalInvocationIndex;
    uint first_word = viewpoints[gl_WorkGroupID.x].first_word;
    uint word_count = viewpoints[gl_WorkGroupID.x].word_count;
    uint row_words = (word_count + gl_WorkGroupSize.x - 1u) / gl_WorkGroupSize.x;
    uint first = first_word + min(row * row_words, word_count);
    uint end = first_word + min((row + 1u) * row_words, word_count);

    uint in_row = 0u;
    for (uint word = first; word < end; word++) in_row += uint(bitCount(marks[word].bits));
    before_row[row] = in_row;
    barrier();

    uint rows_to_sum = row == 0u ? gl_WorkGroupSize.x : 0u;
    for (uint other = 0u, sum = 0u; other < rows_to_sum; other++) {
        uint in_other = before_row[other];
        before_row[other] = sum;
        sum += in_other;
    }
    barrier();

    uint before = before_row[row];
    for (uint word = first; word < end; word++) {
        marks[word].before = before;
        before += uint(bitCount(marks[word].bits));
    }
}
