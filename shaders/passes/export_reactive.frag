#version 460
// The share of each pixel's light that blended surfaces changed. They have no motion vectors, so a
// temporal filter should trust its history that much less.

layout(set = 0, binding = 0) uniform sampler2D opaque;
layout(set = 0, binding = 1) uniform sampler2D blended;

layout(push_constant) uniform ReactiveConstants { ivec2 origin; } constants;

layout(location = 0) out float target;

// Exposed light under which a change is too dim to leave a trail.
const float DIMMEST = 0.02;

float greatest(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) - constants.origin;
    vec3 before = texelFetch(opaque, pixel, 0).rgb;
    vec3 after = min(texelFetch(blended, pixel, 0).rgb, 65000.0);
    target = min(greatest(abs(after - before)) / max(greatest(max(before, after)), DIMMEST), 1.0);
}
