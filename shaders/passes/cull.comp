#version 460
// Keeps the objects that one view sees, as instances of indirect draws.

#include <zonelight/lookup.glsl>

#include "../common/objects.glsl"
#include "../common/thread.glsl"
#include "../common/variant.glsl"

// The objects come sorted in `list`, and each has a draw of its own.
const uint OPTION_LISTED = 1u << 0;
const uint OPTION_CASTERS = 1u << 1;
const uint OPTION_HIDE_IN_DARK = 1u << 2;
// An object is kept if its shadow, and not only itself, can lie within the planes.
const uint OPTION_SWEPT = 1u << 3;

struct Batch {
    uint draw;
    uint first_instance;
};

struct Draw {
    uint index_count;
    uint instance_count;
    uint first_index;
    int vertex_offset;
    uint first_instance;
};

struct Instance {
    Transform transform;
    uvec4 texel;
};

layout(set = 1, binding = 0) readonly buffer Transforms { Transform transforms[]; };
layout(set = 1, binding = 1) readonly buffer Objects { Object objects[]; };
layout(set = 1, binding = 2) readonly buffer Drawables { Drawable drawables[]; };
layout(set = 1, binding = 3) readonly buffer Materials { Material materials[]; };
layout(set = 1, binding = 4) readonly buffer Batches { Batch batches[]; };
layout(set = 1, binding = 5) readonly buffer List { uint list[]; };
layout(set = 1, binding = 6) buffer Draws { Draw draws[]; };
layout(set = 1, binding = 7) writeonly buffer Instances { Instance instances[]; };

struct Cull {
    uint padding; // first, for the reason that ZlView gives
    uint view_mask;
    uint light_mask;
    uint options;
    vec4 planes[7]; // about the origin, facing in; only a sweep reads the last
    vec3 origin;
    uint count;
    vec3 sweep; // the way that a sun's light travels, or zero
    uint kind;  // the drawable's flag that is wanted
};

layout(set = 1, binding = 8) uniform CullBlock { Cull constants; };
layout(set = 1, binding = 9) readonly buffer Groups { Group groups[]; };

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
        float inside = dot(plane, vec4(center, 1.0)) + radius_along(half_edges, plane.xyz); \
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
    uint place = thread_index();
    if (place >= cull.count) return;
    uint index = WANTS(LISTED) ? list[place] : place;
    Drawable drawable = drawables[index];
    if ((drawable.flags & cull.kind) == 0u || (drawable.view_mask & cull.view_mask) == 0u) return;

    Transform transform = transforms[index];
    Object object = objects[index];
    Solid solid = solid_of(transform, object);
    vec3 from_origin = solid.anchor - cull.origin;
    if (!is_within(cull, from_origin + solid.offset, solid.half_edges)) return;
    if (WANTS(CASTERS) && (shadow_mask(index) & cull.light_mask) == 0u) return;
    if (WANTS(HIDE_IN_DARK) && (drawable.flags & DRAWABLE_HIDE_IN_DARK) != 0u) {
        if (group_of(object) != 0u) solid = solid_of(groups[group_of(object) - 1u]);
        if (zl_mask(zl_offset(solid.anchor) + solid.offset).lit < 0.5) return;
    }

    Batch batch = Batch(place, place);
    if (!WANTS(LISTED)) batch = batches[drawable.batch];
    uint instance = batch.first_instance + atomicAdd(draws[batch.draw].instance_count, 1u);
    instances[instance].transform.x = vec4(transform.x.xyz, from_origin.x);
    instances[instance].transform.y = vec4(transform.y.xyz, from_origin.y);
    instances[instance].transform.z = vec4(transform.z.xyz, from_origin.z);
    instances[instance].texel =
        materials[drawable.material].texel | uvec4(0u, drawable.material, index, 0u);
}
