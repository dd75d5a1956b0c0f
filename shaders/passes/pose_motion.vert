#version 460
// Finds how far a change of pose has moved each vertex.

#include "../common/pose.glsl"

layout(set = 2, binding = 0) readonly buffer Motions { Motion motions[]; };
layout(set = 2, binding = 1) uniform usamplerBuffer previous_joints;

// Metres to where the old pose would put it, along the world's axes.
layout(location = 0) out vec3 displacement;

void main() {
    uint object = instance_texel.z & ZL_NO_OBJECT;
    Drawable drawable = drawables[object];
    mat3 axes = mat3(1.0);
    Morphing morphing;
    vec3 posed = pose_vertex(joints, drawable, axes, morphing);
    gl_Position = draw.clip_from_offset * vec4(transform_point(instance_transform(), posed), 1.0);

    drawable.flags = motions[object].pose_flags;
    drawable.first_joint = motions[object].first_joint;
    vec3 before = pose_vertex(previous_joints, drawable, axes, morphing);
    displacement = linear_part(instance_transform()) * (before - posed);
}
