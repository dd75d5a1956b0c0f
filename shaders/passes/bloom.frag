#version 460
// One step down or up bloom's chain of halvings.

#include "../common/pooled.glsl"

layout(set = 0, binding = 0) uniform sampler2D source;

layout(push_constant) uniform BloomConstants {
    vec2 scale;  // the source's texels to one of the target's
    vec2 last;   // the source's last texel
    vec2 reach;  // to one of the four outer taps, in the target's texels
    float share; // of the target that this replaces
} bloom;

layout(location = 0) out vec4 target;

vec3 tap(vec2 offset) {
    vec2 position = (gl_FragCoord.xy + offset) * bloom.scale;
    // Additive surfaces can sum to infinity in a half float.
    return min(filter_within(source, position, bloom.last).rgb, 65000.0);
}

void main() {
    vec2 along = bloom.reach, across = vec2(-along.y, along.x);
    vec3 sum = 2.0 * tap(vec2(0.0)) + tap(along) + tap(-along) + tap(across) + tap(-across);
    target = vec4(sum / 6.0, 1.0) * bloom.share;
}
