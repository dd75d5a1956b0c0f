#version 460
// Writes an instance for each mark of an object. The first instance of a draw writes the draw too.
// Threads take the same objects as in the cull.

#include <zonelight/features.glsl>

#include "../common/marks.glsl"

bool is_marked(Viewpoint from, uint mark) {
    return (marks[from.first_word + (mark >> 5)].bits >> (mark & 31u) & 1u) != 0u;
}

uint marks_before(Viewpoint from, uint mark) {
    MarkWord word = marks[from.first_word + (mark >> 5)];
    return word.before + uint(bitCount(word.bits & ((1u << (mark & 31u)) - 1u)));
}

void write_instance(uint instance, uint index, uint material, vec3 origin) {
    Transform transform = transforms[index];
    vec3 from_origin = translation(transform) - origin;
    instances[instance].transform.x = vec4(transform.x.xyz, from_origin.x);
    instances[instance].transform.y = vec4(transform.y.xyz, from_origin.y);
    instances[instance].transform.z = vec4(transform.z.xyz, from_origin.z);
    instances[instance].texel = materials[material].texel | uvec4(0u, material, index, 0u);
}

void write_draw(uint first_in_run, uint rank_in_run, uint level_index, uint first_instance,
                uint instance_count) {
    uvec4 level = texelFetch(levels, int(level_index));
    uint draw = first_in_run + rank_in_run;
    draws[draw].index_count = level.y;
    draws[draw].instance_count = instance_count;
    draws[draw].first_index = level.x;
    draws[draw].vertex_offset = int(level.z);
    draws[draw].first_instance = first_instance;
    atomicAdd(draws[first_in_run].run_length, 1u);
}

void write_listed(Viewpoint from, Item item, uint level_index, uint before) {
    uint rank_in_run = before - marks_before(from, item.first_in_run * MOST_LEVELS);
    write_draw(from.first_draw + item.first_in_run, rank_in_run, level_index,
               from.first_instance + before, 1u);
}

// `before` counts the marks before the batch's first seat at this level.
void write_batch(Viewpoint from, Batch batch, uint level, uint before) {
    bool is_depth = (from.options & OPTION_DEPTH) != 0u;
    uint run_first_level = is_depth ? batch.depth_first_level : batch.run_first_level;
    uint run_first_draw = is_depth ? batch.depth_first_draw : batch.run_first_draw;
    uint rank_in_run = marks_before(from, draw_mark(batch.first_level + level))
                     - marks_before(from, draw_mark(run_first_level));
    uint count = marks_before(from, seat_mark(batch, level + 1u, 0u)) - before;
    write_draw(from.first_draw + run_first_draw, rank_in_run, batch.first_level + level,
               from.first_instance + before, count);
}

void main() {
    // Read before any branch, where every device knows it to be uniform.
    Viewpoint from = viewpoints[0];
    uint thread = thread_index();
    if (thread >= cull.object_count + cull.item_count) return;
    bool is_listed = takes_an_item(thread);
    Item item = whole_item(thread);
    if (is_listed) item = items[thread - cull.object_count];
    if (item.object >= cull.object_end) return;

    Drawable drawable = drawables[item.object];
    // Any other has no seat.
    if (!is_listed && (drawable.flags & DRAWABLE_OPAQUE) == 0u) return;
    Batch batch = batches[drawable.batch];
    uint first_mark = is_listed ? item.rank * MOST_LEVELS : seat_mark(batch, 0u, drawable.seat);
    uint marks_a_level = is_listed ? 1u : batch.seats;

    uint turn = 0u;
    while (!WITH(MANY) || turn < item.viewpoint_count) {
        if (WITH(MANY)) from = viewpoints[item.first_viewpoint + turn];
        uint level = 0u;
        for (uint next = 1u; WITH(LEVELS) && next < batch.level_count; next++)
            if (is_marked(from, first_mark + next * marks_a_level)) level = next;

        uint mark = first_mark + level * marks_a_level;
        if (is_marked(from, mark)) {
            uint before = marks_before(from, mark);
            write_instance(from.first_instance + before, item.object, drawable.material,
                           from.origin);
            if (is_listed) write_listed(from, item, batch.first_level + level, before);
            else if (before == marks_before(from, seat_mark(batch, level, 0u)))
                write_batch(from, batch, level, before);
        }
        ZL_AGAIN_IF(WITH(MANY) && ++turn < item.viewpoint_count);
    }
}
