#version 460
// Places a prop. zonelight shades in offsets from the eye, so that is what this hands on.

layout(location = 0) in vec4 vertex_position;
layout(location = 1) in vec4 vertex_normal;
layout(location = 2) in mat4 world_from_local;
layout(location = 6) in vec4 instance_color;    // and roughness
layout(location = 7) in vec4 instance_emissive; // and metallic
layout(location = 8) in uint instance_object;

layout(push_constant) uniform Viewpoint {
    mat4 clip_from_offset;
    vec3 origin;
};

layout(location = 0) out vec3 offset;
layout(location = 1) out vec3 normal;
layout(location = 2) flat out vec4 color_roughness;
layout(location = 3) flat out vec4 emissive_metallic;
layout(location = 4) flat out uint object;

void main() {
    offset = (world_from_local[3].xyz - origin) + mat3(world_from_local) * vertex_position.xyz;
    normal = transpose(inverse(mat3(world_from_local))) * vertex_normal.xyz;
    color_roughness = instance_color;
    emissive_metallic = instance_emissive;
    object = instance_object;
    gl_Position = clip_from_offset * vec4(offset, 1.0);
}
