#version 460
// One step down or up bloom's chain of halvings.

layout(set = 0, binding = 0) uniform sampler2D source;

layout(push_constant) uniform BloomConstants {
    vec2 texel;  // of the target, in UV
    vec2 reach;  // to one of the four outer taps, in those texels
    float share; // of the target that this replaces
} bloom;

layout(location = 0) out vec4 target;

vec3 tap(vec2 offset) {
    vec2 uv = (gl_FragCoord.xy + offset) * bloom.texel;
    // Additive surfaces can sum to infinity in a half float.
    return min(textureLod(source, uv, 0.0).rgb, 65000.0);
}

void main() {
    vec2 along = bloom.reach, across = vec2(-along.y, along.x);
    vec3 sum = 2.0 * tap(vec2(0.0)) + tap(along) + tap(-along) + tap(across) + tap(-across);
    target = vec4(sum / 6.0, 1.0) * bloom.share;
}
