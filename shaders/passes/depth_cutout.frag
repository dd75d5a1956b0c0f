#version 460
// Depth alone, cut by the material's alpha.

#include "../common/base_color.glsl"

void main() {
    float cutoff, alpha = base_color(cutoff).a;
    if (WITH(ALPHA_MASK) && alpha < cutoff) discard;
}
