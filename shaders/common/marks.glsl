// The bindings of the passes that turn the cull's marks into draws.
#include "culling.glsl"

struct Draw {
    uint index_count;
    uint instance_count;
    uint first_index;
    int vertex_offset;
    uint first_instance;
    uint run_length; // in a run's first draw: how many of the run's are in use
};

struct InstanceData {
    Transform transform;
    uvec4 texel;
};

layout(set = 0, binding = 0) readonly buffer Transforms { Transform transforms[]; };
layout(set = 0, binding = 1) readonly buffer Drawables { Drawable drawables[]; };
layout(set = 0, binding = 2) readonly buffer Materials { Material materials[]; };
layout(set = 0, binding = 3) readonly buffer Batches { Batch batches[]; };
layout(set = 0, binding = 4) readonly buffer Items { Item items[]; };
layout(set = 0, binding = 5) readonly buffer Viewpoints { Viewpoint viewpoints[]; };
// As in cull.comp.
layout(set = 0, binding = 6) uniform usamplerBuffer levels;
layout(set = 0, binding = 7) buffer Marks { MarkWord marks[]; };
layout(set = 0, binding = 8) buffer Draws { Draw draws[]; };
layout(set = 0, binding = 9) writeonly buffer Instances { InstanceData instances[]; };
