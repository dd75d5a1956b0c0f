#version 460
// Glass, water and flames, through the include that a host's shaders use.

#include <zonelight/forward.glsl>

#include "../common/material.glsl"

layout(location = 0) out vec4 target;

void main() {
    float cutoff;
    vec4 color = base_color(cutoff);
    // Both kinds from one evaluation, since some devices pay for a branch that is not taken.
    float covers = float((MATERIAL.flags & MATERIAL_ADDITIVE) == 0u);
    float concealed;
    mat2x3 seen = zl_light_and_air(material_surface(color.rgb), covers > 0.0, concealed);
    float alpha = color.a * (1.0 - concealed);
    target = vec4(min(seen[0] + seen[1] * covers, ZL_BRIGHTEST), covers) * alpha;
}
