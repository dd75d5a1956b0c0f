#version 460
// Multiplies the lit picture by the hue of coloured glass, just before blended.frag draws it.

#include <zonelight/forward.glsl>

#include "../common/material.glsl"
// After those two, which it reads.
#include "../common/glass.glsl"

layout(location = 0) out vec4 target;

void main() {
    float cutoff;
    vec4 color = base_color(cutoff);
    ZlSurface surface = material_surface(color.rgb);
    vec3 passed = transmit(surface);
    ZlShadingContext context = zl_empty_context();
    zl_add_mask(context, surface, zl_ray_to(surface.offset), false);
    vec3 kept = mix(vec3(1.0), passed, presence(color.a, cutoff) * (1.0 - context.concealed));
    target = vec4(kept / max(greatest(kept), 1e-6), 1.0);
}
