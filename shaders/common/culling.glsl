// What the cull shares with the passes that turn its marks into draws.
//
// Threads finish in no fixed order, so the cull only sets bits. A prefix sum over those marks then
// gives each kept object its instance, and each draw that has any its place in its run.
//
// A viewpoint that sees the whole scene has a mark for each seat at each level of detail, and then
// one for each draw. One that sees a list has MOST_LEVELS marks for each item.
#include "objects.glsl"
#include "thread.glsl"
#include <zonelight/detail/resolve/variant.glsl>

// Some viewpoint sees every opaque object, and draws them in batches.
const uint OPTION_WHOLE = 1u << 0;
// Some viewpoint sees only a list of items, each with a draw of its own.
const uint OPTION_LISTED = 1u << 1;
// There is more than one viewpoint.
const uint OPTION_MANY = 1u << 2;
const uint OPTION_LEVELS = 1u << 3;
// The rest are also a viewpoint's own.
const uint OPTION_SHADOW_MASKS = 1u << 4;
const uint OPTION_HIDE_IN_DARK = 1u << 5;
// An object is kept if its shadow, and not only itself, can lie within the planes.
const uint OPTION_SWEPT = 1u << 6;
// It drops an object that the depth pyramid hides, or whose swept shadow it hides.
const uint OPTION_OCCLUSION = 1u << 7;
// It is the eye, and lists the next frame's occluders.
const uint OPTION_FINDS_OCCLUDERS = 1u << 8;
// It is a lamp's face, and keeps nothing if the depth pyramid hides all that it lights.
const uint OPTION_ONLY_IF_SEEN = 1u << 9;
// It draws depth alone, for which runs are longer.
const uint OPTION_DEPTH = 1u << 10;

#define WANTS(option) (WITH(option) && (from.options & (OPTION_##option)) != 0u)

const uint MOST_LEVELS = 8u;

struct Viewpoint {
    vec4 planes[7];  // about the origin, facing in; only a sweep reads the last
    vec4 lod_plane;  // gives the metres of error that are allowed at a point
    vec3 origin;
    uint kind;       // the drawable's flag that is wanted
    vec3 sweep;      // the way that a sun's light travels, or zero
    float margin;    // metres round a shadow within which a surface may read it
    uint view_mask;
    uint light_mask;
    uint options;
    float range;     // a lamp's, in metres
    uint first_word; // of its marks
    uint word_count;
    uint first_draw;
    uint first_instance;
};

// An object on a list, and the viewpoints that see that list.
struct Item {
    uint object;
    uint rank;         // in its list
    uint first_in_run; // a rank
    uint first_viewpoint;
    uint viewpoint_count;
};

struct Batch {
    uint first_seat;
    uint seats; // at each level of detail
    uint first_level;
    uint level_count;
    // Where its run starts, and where its run does when only depth is drawn.
    uint run_first_level;
    uint run_first_draw;
    uint depth_first_level;
    uint depth_first_draw;
};

struct MarkWord {
    uint bits;
    uint before; // how many of its viewpoint's marks are set in earlier words
};

layout(push_constant) uniform CullConstants {
    uint object_count; // threads that take an object each; the rest take an item each
    uint item_count;
    uint whole_count; // viewpoints that see the whole scene; they come first
    uint seat_count;
    uint object_end; // one more than the highest object index
} cull;

// A thread's work, if it is one of those that take an object each.
Item whole_item(uint thread) {
    return Item(thread, 0u, 0u, 0u, cull.whole_count);
}

bool takes_an_item(uint thread) {
    return !WITH(WHOLE) || WITH(LISTED) && thread >= cull.object_count;
}

uint seat_mark(Batch batch, uint level, uint seat) {
    return batch.first_seat + level * batch.seats + seat;
}

uint draw_mark(uint level_index) {
    return cull.seat_count + level_index;
}
