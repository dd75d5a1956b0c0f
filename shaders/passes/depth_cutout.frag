#version 460
// Depth alone, cut by the material's alpha.

#include "../common/base_color.glsl"

void main() {
    if (is_cut_out(base_color().a)) discard;
}
