#version 460
// Keeps the objects that one view sees, as instances of indirect draws.

#include <zonelight/lookup.glsl>

#include "../common/culling.glsl"
#include "../common/thread.glsl"
#include "../common/variant.glsl"

// The objects come sorted in `list`, and each has a draw of its own.
const uint OPTION_LISTED = 1u << 0;
const uint OPTION_CASTERS = 1u << 1;
const uint OPTION_HIDE_IN_DARK = 1u << 2;
// An object is kept if its shadow, and not only itself, can lie within the planes.
const uint OPTION_SWEPT = 1u << 3;
// Writes the instances, in whatever order the threads come.
const uint OPTION_INSTANCES = 1u << 4;
// Marks the objects' seats, from which later passes write the instances in order.
const uint OPTION_SEATS = 1u << 5;

#define WANTS(option) (WITH(option) && (cull.options & (OPTION_##option)) != 0u)

uint shadow_mask(uint index) {
    ZlClassification found = zl_classifications[index];
    if (!ZL_USES(EYE_ZONES)) return found.shadow_mask;
    return found.own_shadow_mask & zl_zones[zl_or_fallback(found.zone)].shadow_mask;
}

// Whether a box, moved any distance along the sweep, is inside every plane at once.
bool is_within(Cull cull, vec3 center, mat3 half_edges) {
    float first = 0.0, last = 1e30;
#define CLIP(side) { \
        vec4 plane = cull.planes[side]; \
        float inside = dot(plane, vec4(center, 1.0)) + zl_radius_along(half_edges, plane.xyz); \
        float rate = WITH(SWEPT) ? dot(plane.xyz, cull.sweep) : 0.0; \
        if (rate > 1e-6) first = max(first, -inside / rate); \
        else last = min(last, WITH(SWEPT) ? inside / max(-rate, 1e-20) : inside); \
    }
    CLIP(0) CLIP(1) CLIP(2) CLIP(3) CLIP(4) CLIP(5)
    if (WITH(SWEPT)) CLIP(6)
    return first <= last;
}

void main() {
    // Read before any branch, where every device knows it to be uniform.
    Cull cull = constants;
    uint item = thread_index();
    if (item >= cull.count) return;
    uint index = WANTS(LISTED) ? list[item] : item;
    Drawable drawable = drawables[index];
    if ((drawable.flags & cull.kind) == 0u || (drawable.view_mask & cull.view_mask) == 0u) return;

    Transform transform = transforms[index];
    Object object = objects[index];
    ZlObb box = obb_of(transform, object);
    vec3 from_origin = box.anchor - cull.origin;
    if (!is_within(cull, from_origin + box.offset, box.half_edges)) return;
    if (WANTS(CASTERS) && (shadow_mask(index) & cull.light_mask) == 0u) return;
    if (WANTS(HIDE_IN_DARK) && (drawable.flags & DRAWABLE_HIDE_IN_DARK) != 0u) {
        if (group_of(object) != 0u) box = obb_of(groups[group_of(object) - 1u]);
        bool until_explored = (drawable.flags & DRAWABLE_UNTIL_EXPLORED) != 0u;
        if (zl_hides(zl_offset(box.anchor) + box.offset, until_explored)) return;
    }

    Batch batch = Batch(item, item, 0u);
    if (!WANTS(LISTED)) batch = batches[drawable.batch];
    uint arrival = atomicAdd(draws[batch.draw].instance_count, 1u);
    if (WANTS(INSTANCES))
        write_instance(batch.first_instance + arrival, index, drawable.material, transform,
                       cull.origin);
    if (WANTS(SEATS)) {
        uint seat = batch.first_seat + drawable.seat;
        atomicOr(seats[seat >> 10].kept[seat >> 5 & 31u], 1u << (seat & 31u));
    }
}
