// Writes the G-buffer after plain.vert.
#include "gbuffer_targets.glsl"

layout(location = 0) flat in uvec4 texel;
layout(location = 1) in vec3 normal;

void main() {
    uvec4 unused;
    zl_pack_gbuffer(zl_surface(0u, vec3(0.0), normal, vec3(0.0)), unused, extras);
    gbuffer = texel;
    gbuffer.y = texel.y & 0xFF000000u | zl_pack_normal(gl_FrontFacing ? normal : -normal);
}
