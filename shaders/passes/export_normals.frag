#version 460
// World normals, with roughness in alpha. The background's are zero.

#include "../common/export.glsl"

layout(location = 0) out vec4 target;

void main() {
    ZlSurface surface = own_surface();
    target = is_background() ? vec4(0.0) : vec4(surface.normal, surface.roughness);
    if (exports.is_unsigned != 0u) target.xyz = target.xyz * 0.5 + 0.5;
}
