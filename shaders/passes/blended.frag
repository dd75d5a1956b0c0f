#version 460
// Glass, water and flames, through the include that a host's shaders use.

#include <zonelight/forward.glsl>

#include "../common/material.glsl"
// After those two, which it reads.
#include "../common/glass.glsl"

layout(location = 0) out vec4 target;

void main() {
    float cutoff;
    vec4 color = base_color(cutoff);
    // Both kinds from one evaluation, since some devices pay for a branch that is not taken.
    float covers = float((MATERIAL.flags & MATERIAL_ADDITIVE) == 0u);
    ZlSurface surface = material_surface(color.rgb);
    vec3 passed = transmit(surface);
    float concealed;
    mat2x3 seen = zl_light_and_air(surface, covers > 0.0, concealed);
    float alpha = presence(color.a, cutoff) * (1.0 - concealed);
    // What comes through already holds its share of the air before the surface.
    vec3 stopped = covers * (1.0 - passed);
    target = vec4(min(seen[0] + seen[1] * stopped, ZL_BRIGHTEST), covers - greatest(passed)) * alpha;
}
