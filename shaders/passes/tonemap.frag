#version 460
// Mixes in the bloom, maps the tones, and encodes for the target.

#include "../common/color.glsl"

const uint OPTION_BLOOM = 1u << 4;

layout(set = 0, binding = 0) uniform sampler2D light;
layout(set = 0, binding = 1) uniform sampler2D bloom;

layout(push_constant) uniform TonemapConstants {
    OutputEncoding encoding;
    vec2 texel; // in UV
    float bloom;
} constants;

layout(location = 0) out vec4 target;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) - constants.encoding.origin;
    vec3 color = min(texelFetch(light, pixel, 0).rgb, 65000.0);
    if (WITH(BLOOM))
        color = mix(color, textureLod(bloom, (vec2(pixel) + 0.5) * constants.texel, 0.0).rgb,
                    constants.bloom);
    target = encode(tonemap(color, constants.encoding), vec2(pixel), constants.encoding);
}
