#version 460
// Covers the part of our map that the host's map holds, with a strip of four vertices.

#include "../common/import_shadow.glsl"

// Texels by which the outline grows, so that no crack shows between a cube's faces.
const float SEAM = 0.5;

layout(location = 0) out vec2 host_clip;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    host_clip = corner * (1.0 + 2.0 * SEAM / copy.size);
    gl_Position = copy.ours_from_hosts * vec4(host_clip, copy.outline_depth, 1.0);
    // The fragment shader writes the depth, so none may be clipped by it.
    gl_Position.z = 0.5 * gl_Position.w;
}
