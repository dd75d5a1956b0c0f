#version 460
// The mask's mean all round the far plane, which the sky takes so that it shows no upright edge.

#include <zonelight/lookup.glsl>

const uint THREADS = 64u, SAMPLES = 8u;
layout(local_size_x = THREADS) in;

layout(set = 1, binding = 0) writeonly buffer Survey { vec4 horizon; };

shared vec2 sums[THREADS];

void main() {
    vec2 sum = vec2(0.0);
    for (uint index = gl_LocalInvocationIndex; index < THREADS * SAMPLES; index += THREADS) {
        float angle = 2.0 * ZL_PI * (float(index) + 0.5) / float(THREADS * SAMPLES);
        vec3 offset = vec3(cos(angle), 0.0, sin(angle)) * zl_view.far;
        ZlMaskSample mask = zl_read_mask(zl_background_storey(), offset).at;
        sum += vec2(mask.shown, mask.sun);
    }
    sums[gl_LocalInvocationIndex] = sum;
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    for (uint other = 1u; other < THREADS; other++) sum += sums[other];
    horizon = vec4(sum / float(THREADS * SAMPLES), 0.0, 0.0);
}
