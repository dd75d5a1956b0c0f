#version 460
// A square, 2 m a side, that faces +z.

layout(push_constant) uniform Pushed {
    mat4 clip_from_offset;
    vec4 center; // as an offset
};

layout(location = 0) out vec3 offset;

void main() {
    offset = center.xyz + vec3(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0, 0.0);
    gl_Position = clip_from_offset * vec4(offset, 1.0);
}
