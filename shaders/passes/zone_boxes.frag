#version 460

layout(location = 0) flat in vec3 color;
layout(location = 0) out vec4 target;

void main() {
    target = vec4(color, 1.0);
}
