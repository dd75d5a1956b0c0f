#version 460
// One triangle that covers the picture, on the far plane.

// To a point's offset from the eye, along the world's axes.
layout(push_constant) uniform Constants { mat4 offset_from_clip; };

layout(location = 0) out vec3 direction;

void main() {
    const vec2 corners[] = {vec2(-1.0, -1.0), vec2(-1.0, 3.0), vec2(3.0, -1.0)};
    gl_Position = vec4(corners[gl_VertexIndex], 0.0, 1.0);
    direction = (offset_from_clip * gl_Position).xyz;
}
