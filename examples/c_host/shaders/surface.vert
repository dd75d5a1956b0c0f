#version 460

layout(push_constant) uniform Constants { mat4 clip_from_world; };

layout(location = 0) in vec3 position;
layout(location = 1) in mat4 transform;
layout(location = 5) in vec3 normal;
layout(location = 6) in vec4 color_roughness;
layout(location = 7) in vec4 emissive_metallic;
layout(location = 8) in uint object;

layout(location = 0) out vec3 out_normal;
layout(location = 1) flat out vec4 out_color_roughness;
layout(location = 2) flat out vec4 out_emissive_metallic;
layout(location = 3) flat out uint out_object;

void main() {
    gl_Position = clip_from_world * (transform * vec4(position, 1.0));
    out_normal = transpose(inverse(mat3(transform))) * normal;
    out_color_roughness = color_roughness;
    out_emissive_metallic = emissive_metallic;
    out_object = object;
}
