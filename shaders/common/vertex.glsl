// Places a vertex, and passes on what base_color.glsl reads.
#include "placings.glsl"
#include "pose.glsl"

layout(location = 5) in vec4 vertex_uvs;
layout(location = 6) in vec4 vertex_color;

layout(location = 0) flat out uvec2 object_and_material;
layout(location = 1) out vec4 uvs;
layout(location = 2) flat out uint placing_block; // what is still to be applied to them
layout(location = 3) out vec4 color;

layout(set = 1, binding = 0) readonly buffer Materials { Material materials[]; };

// Most materials lay all their maps alike, so the UV is placed once, here. The others pass their
// block on, since lavapipe reads no storage buffer in the pixels that only lend derivatives.
void pass_uvs(uint material) {
    uvs = vec4(0.0);
    placing_block = 0u;
    if ((OPTIONS & ANY_MAP) == 0u) return;
    if (WITH(MAPS_APART) && (materials[material].flags & MATERIAL_MAPS_APART) != 0u) {
        uvs = vertex_uvs;
        placing_block = materials[material].placings;
    } else {
        uvs.xy = placed_uv(vertex_uvs, materials[material].placings, 0);
    }
}

// Gives its offset from the view's origin, and the linear part of what took it there.
vec3 place_vertex(out mat3 axes, out Morphing morphing) {
    object_and_material = uvec2(instance_texel.z & ZL_NO_OBJECT, instance_texel.y & 0xFFFFFFu);
    pass_uvs(object_and_material.y);
    color = vertex_color;
    axes = linear_part(instance_transform());
    vec3 posed = pose_vertex(joints, drawables[object_and_material.x], axes, morphing);
    return transform_point(instance_transform(), posed);
}
