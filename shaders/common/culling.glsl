// What the cull and the passes that order its instances share.
#include "objects.glsl"

struct Batch {
    uint draw;
    uint first_instance;
    uint first_seat;
};

struct Draw {
    uint index_count;
    uint instance_count;
    uint first_index;
    int vertex_offset;
    uint first_instance;
};

struct InstanceData {
    Transform transform;
    uvec4 texel;
};

// Which of 1,024 seats hold an object that was kept.
struct SeatBlock {
    uint kept_before;          // in earlier blocks
    uint kept[32];             // a bit each
    uint kept_before_word[32]; // in this block
};

layout(set = 1, binding = 0) readonly buffer Transforms { Transform transforms[]; };
layout(set = 1, binding = 1) readonly buffer Objects { Object objects[]; };
layout(set = 1, binding = 2) readonly buffer Drawables { Drawable drawables[]; };
layout(set = 1, binding = 3) readonly buffer Materials { Material materials[]; };
layout(set = 1, binding = 4) readonly buffer Batches { Batch batches[]; };
layout(set = 1, binding = 5) readonly buffer List { uint list[]; };
layout(set = 1, binding = 6) buffer Draws { Draw draws[]; };
layout(set = 1, binding = 7) writeonly buffer Instances { InstanceData instances[]; };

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
layout(set = 1, binding = 10) buffer Seats { SeatBlock seats[]; };

void write_instance(uint instance, uint index, uint material, Transform transform, vec3 origin) {
    vec3 from_origin = translation(transform) - origin;
    instances[instance].transform.x = vec4(transform.x.xyz, from_origin.x);
    instances[instance].transform.y = vec4(transform.y.xyz, from_origin.y);
    instances[instance].transform.z = vec4(transform.z.xyz, from_origin.z);
    instances[instance].texel = materials[material].texel | uvec4(0u, material, index, 0u);
}
