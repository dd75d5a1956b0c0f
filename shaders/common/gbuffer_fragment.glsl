// Writes the G-buffer after surface.vert.
#include "gbuffer_targets.glsl"
#include "material.glsl"

void main() {
    vec4 color = base_color();
    zl_pack_gbuffer(material_surface(color.rgb), gbuffer, extras);
    if (is_cut_out(color.a)) discard;
}
