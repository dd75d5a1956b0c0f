#version 460
// Marks the objects that each viewpoint keeps, at a level of detail. A thread takes one object
// through all its viewpoints.

#include <zonelight/lookup.glsl>

#include <zonelight/detail/resolve/counters.glsl>
#include "../common/culling.glsl"
#include "../common/screen_bounds.glsl"

// An occluder covers this share of the picture, and this many pixels for each of its triangles.
const float LEAST_OCCLUDER_SHARE = 1.0 / 1024.0;
const float LEAST_OCCLUDER_PIXELS = 8.0;
// A box grows by this share of its distance and size, for the rounding of its vertices.
const float ROUNDING = 1e-5;
const uint MOST_OCCLUDERS = 2048u;

layout(set = 1, binding = 0) readonly buffer Transforms { Transform transforms[]; };
layout(set = 1, binding = 1) readonly buffer Objects { Object objects[]; };
layout(set = 1, binding = 2) readonly buffer Drawables { Drawable drawables[]; };
layout(set = 1, binding = 3) readonly buffer Groups { Group groups[]; };
layout(set = 1, binding = 4) readonly buffer Batches { Batch batches[]; };
layout(set = 1, binding = 5) readonly buffer Items { Item items[]; };
layout(set = 1, binding = 6) readonly buffer Viewpoints { Viewpoint viewpoints[]; };
// A level of detail's first index, its index count, its vertex offset, and its error as a share of
// the mesh's radius.
layout(set = 1, binding = 7) uniform usamplerBuffer levels;
layout(set = 1, binding = 8) uniform usamplerBuffer pyramid;
layout(set = 1, binding = 9) buffer Marks { MarkWord marks[]; };
layout(set = 1, binding = 10) buffer Occluders {
    Item next_occluders[MOST_OCCLUDERS];
    uint occluders; // how many were found, which may be more than fit
};
layout(set = 1, binding = 11) buffer CountersBlock { Counters counters; };

uint shadow_mask(uint index) {
    ZlClassification found = zl_classifications[index];
    if (!ZL_USES(EYE_ZONES)) return found.shadow_mask;
    return found.own_shadow_mask & zl_zones[zl_or_fallback(found.zone)].shadow_mask;
}

bool is_in_the_dark(Drawable drawable, Object object, ZlObb box) {
    if ((drawable.flags & DRAWABLE_HIDE_IN_DARK) == 0u) return false;
    if (group_of(object) != 0u) box = obb_of(groups[group_of(object) - 1u]);
    bool until_explored = (drawable.flags & DRAWABLE_UNTIL_EXPLORED) != 0u;
    return zl_hides(zl_offset(box.anchor) + box.offset, until_explored);
}

// The first and last distance along the sweep at which a box is inside every plane at once.
vec2 span_within(Viewpoint from, vec3 center, mat3 half_edges) {
    float first = 0.0, last = 1e30;
#define CLIP(side) { \
        vec4 plane = from.planes[side]; \
        float inside = dot(plane, vec4(center, 1.0)) + zl_radius_along(half_edges, plane.xyz); \
        float rate = WITH(SWEPT) ? dot(plane.xyz, from.sweep) : 0.0; \
        if (rate > 1e-6) first = max(first, -inside / rate); \
        else last = min(last, WITH(SWEPT) ? inside / max(-rate, 1e-20) : inside); \
    }
    CLIP(0) CLIP(1) CLIP(2) CLIP(3) CLIP(4) CLIP(5)
    if (WITH(SWEPT)) CLIP(6)
    return vec2(first, last);
}

// The coarsest whose error is allowed where the box is nearest. `radius` is in metres.
uint choose_level(Viewpoint from, Batch batch, vec3 center, mat3 half_edges, float radius) {
    float allowed =
        dot(from.lod_plane, vec4(center, 1.0)) - zl_radius_along(half_edges, from.lod_plane.xyz);
    uint level = 0u;
    for (uint next = 1u; next < batch.level_count; next++) {
        float error = uintBitsToFloat(texelFetch(levels, int(batch.first_level + next)).w);
        if (error * radius < allowed) level = next;
    }
    return level;
}

// Those of the box, or of its shadow over `span`. The viewpoint's origin is the eye.
ScreenBounds bounds_in_view(Viewpoint from, vec3 center, mat3 half_edges, vec2 span) {
    vec3 extent = abs(half_edges[0]) + abs(half_edges[1]) + abs(half_edges[2]);
    float margin = from.margin + ROUNDING * (length(center) + length(extent));
    if (!WANTS(SWEPT)) {
        ScreenBounds bounds = screen_bounds(center, half_edges);
        bounds.nearest -= margin;
        return bounds;
    }
    vec3 grown = extent + margin;
    mat3 along_axes = mat3(grown.x, 0.0, 0.0, 0.0, grown.y, 0.0, 0.0, 0.0, grown.z);
    return join(screen_bounds(center + from.sweep * span.x, along_axes),
                screen_bounds(center + from.sweep * min(span.y, 1e12), along_axes));
}

bool is_occluded(ScreenBounds bounds) {
    Cells cells = cells_under(bounds, 7.0);
    ivec2 cell = ivec2(0);
    bool is_hidden = true;
    while (is_hidden && cell.y < cells.count.y) {
        is_hidden = farthest_in(pyramid, cells, cell) < bounds.nearest;
        cell = cell.x + 1 < cells.count.x ? cell + ivec2(1, 0) : ivec2(0, cell.y + 1);
        ZL_AGAIN_IF(is_hidden && cell.y < cells.count.y);
    }
    return is_hidden;
}

// Counts what the eye drops, and lists what is worth drawing first in the next frame.
void note_outcome(uint index, Drawable drawable, ScreenBounds bounds, uint triangles, bool kept) {
    if (!kept) {
        atomicAdd(counters.occluded, 1u);
        atomicAdd(counters.occluded_triangles, triangles);
        return;
    }
    vec2 size = bounds.high - bounds.low;
    float least = max(LEAST_OCCLUDER_SHARE * zl_view.size.x * zl_view.size.y,
                      LEAST_OCCLUDER_PIXELS * float(triangles));
    if (size.x * size.y < least || (drawable.flags & ANY_OCCLUDER) == 0u) return;
    uint rank = atomicAdd(occluders, 1u);
    if (rank < MOST_OCCLUDERS) next_occluders[rank] = Item(index, rank, 0u, 0u, OCCLUDER_KINDS);
}

void set_mark(Viewpoint from, uint mark) {
    atomicOr(marks[from.first_word + (mark >> 5)].bits, 1u << (mark & 31u));
}

void main() {
    // Read before any branch, where every device knows it to be uniform.
    Viewpoint from = viewpoints[0];
    uint thread = thread_index();
    if (thread >= cull.object_count + cull.item_count) return;
    bool is_listed = takes_an_item(thread);
    Item item = whole_item(thread);
    if (is_listed) item = items[thread - cull.object_count];
    // An occluder may have left the scene since it was listed.
    if (item.object >= cull.object_end) return;

    Drawable drawable = drawables[item.object];
    if (drawable.flags == 0u) return;
    Transform transform = transforms[item.object];
    Object object = objects[item.object];
    ZlObb box = obb_of(transform, object);
    Batch batch = batches[drawable.batch];
    bool is_dark = WITH(HIDE_IN_DARK) && is_in_the_dark(drawable, object, box);
    uint casts_for = WITH(SHADOW_MASKS) ? shadow_mask(item.object) : ~0u;
    mat3 axes = linear_part(transform);
    float scale = max(length(axes[0]), max(length(axes[1]), length(axes[2])));
    float radius = scale * length(object.half_size);

    uint turn = 0u;
    while (!WITH(MANY) || turn < item.viewpoint_count) {
        if (WITH(MANY)) from = viewpoints[item.first_viewpoint + turn];
        vec3 center = (box.anchor - from.origin) + box.offset;
        vec2 span = span_within(from, center, box.half_edges);
        bool kept = span.x <= span.y && (drawable.flags & from.kind) != 0u
                 && (drawable.view_mask & from.view_mask) != 0u
                 && !(WANTS(HIDE_IN_DARK) && is_dark)
                 && !(WANTS(SHADOW_MASKS) && (casts_for & from.light_mask) == 0u);

        uint level = 0u;
        if (WITH(LEVELS) && kept) level = choose_level(from, batch, center, box.half_edges, radius);
        if (WANTS(OCCLUSION) && kept) {
            ScreenBounds bounds = bounds_in_view(from, center, box.half_edges, span);
            kept = !is_occluded(bounds);
            if (WANTS(FINDS_OCCLUDERS)) {
                uint triangles = texelFetch(levels, int(batch.first_level + level)).y / 3u;
                note_outcome(item.object, drawable, bounds, triangles, kept);
            }
        }

        if (kept && is_listed) set_mark(from, item.rank * MOST_LEVELS + level);
        if (kept && !is_listed) {
            set_mark(from, seat_mark(batch, level, drawable.seat));
            set_mark(from, draw_mark(batch.first_level + level));
        }
        ZL_AGAIN_IF(WITH(MANY) && ++turn < item.viewpoint_count);
    }
}
