#version 460
// A triangle that faces +z, and covers the world's positive x and y for some metres.

layout(push_constant) uniform Stage {
    mat4 clip_from_offset;
    vec3 origin;
};

layout(location = 0) out vec3 offset;

void main() {
    const vec3 corners[] = {vec3(0.0, 0.0, 2.0), vec3(9.0, 0.0, 2.0), vec3(0.0, 9.0, 2.0)};
    offset = corners[gl_VertexIndex] - origin;
    gl_Position = clip_from_offset * vec4(offset, 1.0);
}
