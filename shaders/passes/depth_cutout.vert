#version 460
// Depth alone, for meshes that are skinned or cut by alpha.

#include "../common/skin.glsl"

void main() {
    mat3 axes;
    gl_Position = draw.clip_from_offset * vec4(place_vertex(axes), 1.0);
}
