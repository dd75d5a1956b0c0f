#version 460

layout(push_constant) uniform Constants { mat4 clip_from_world; };

layout(location = 0) in vec3 position;
layout(location = 1) in mat4 transform;

void main() {
    gl_Position = clip_from_world * (transform * vec4(position, 1.0));
}
