// Writes the G-buffer after surface.vert.
#include "gbuffer_targets.glsl"
#include "material.glsl"

void main() {
    float cutoff;
    vec4 color = base_color(cutoff);
    zl_pack_gbuffer(material_surface(color.rgb), gbuffer, extras);
    // Last, since it leaves a pixel's neighbours without derivatives.
    if (WITH(ALPHA_MASK) && color.a < cutoff) discard;
}
