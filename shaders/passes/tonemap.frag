#version 460
// Mixes in the bloom, maps the tones, and encodes for the target.

#include <zonelight/detail/resolve/color.glsl>
#include "../common/pooled.glsl"

const uint OPTION_BLOOM = 1u << 5;
const uint OPTION_KEEP_ALPHA = 1u << 6;

layout(set = 0, binding = 0) uniform sampler2D light;
layout(set = 0, binding = 1) uniform sampler2D bloom;

layout(push_constant) uniform TonemapConstants {
    OutputEncoding encoding;
    vec2 bloom_scale; // its texels to a pixel
    vec2 bloom_last;  // its last texel
    float bloom_share;
    uint keeps_alpha;
} constants;

layout(location = 0) out vec4 target;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) - constants.encoding.origin;
    vec4 texel = texelFetch(light, pixel, 0);
    vec3 color = min(texel.rgb, 65000.0);
    if (WITH(BLOOM)) {
        vec2 position = (vec2(pixel) + 0.5) * constants.bloom_scale;
        vec3 glow = filter_within(bloom, position, constants.bloom_last).rgb;
        color = mix(color, glow, constants.bloom_share);
    }
    target = encode(tonemap(color, constants.encoding), vec2(pixel), constants.encoding);
    if (WITH(KEEP_ALPHA) && constants.keeps_alpha != 0u) target.a = texel.a;
}
