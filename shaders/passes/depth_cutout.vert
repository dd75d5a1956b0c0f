#version 460
// Depth alone, for meshes that are morphed, skinned or cut by alpha.

#include "../common/vertex.glsl"

void main() {
    mat3 axes;
    Morphing morphing;
    gl_Position = draw.clip_from_offset * vec4(place_vertex(axes, morphing), 1.0);
}
