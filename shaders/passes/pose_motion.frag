#version 460
// The depth test is for equality, so only the surfaces in the G-buffer get here.

layout(location = 0) in vec3 displacement;

layout(location = 0) out vec4 target;

void main() {
    target = vec4(clamp(displacement, -65000.0, 65000.0), 0.0);
}
