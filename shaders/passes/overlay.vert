#version 460
// Flat triangles over the finished picture.

layout(location = 0) in vec2 position; // pixels
layout(location = 1) in vec2 vertex_uv;
layout(location = 2) in vec4 vertex_color;

layout(push_constant) uniform OverlayConstants {
    vec2 size;
    uint linear; // whether the target wants linear light, not sRGB
} overlay;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;
layout(location = 2) flat out uint linear;

void main() {
    uv = vertex_uv;
    color = vertex_color;
    linear = overlay.linear;
    gl_Position = vec4(position / overlay.size * 2.0 - 1.0, 0.0, 1.0);
}
