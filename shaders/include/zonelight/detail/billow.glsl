// The noise that makes haze billow. haze.rs is the CPU's side.
#ifndef ZL_BILLOW_GLSL
#define ZL_BILLOW_GLSL

#include <zonelight/ground_fog.glsl>

// Cycles a period along x, y and z. Being whole numbers, they let the CPU wrap the phase exactly.
const mat3x4 ZL_LONG_WAVES = mat3x4(19, -9, -23, 6, 7, 26, 12, -17, 10, -14, 21, 31);
const mat3x4 ZL_SHORT_WAVES = mat3x4(47, -29, 13, -71, -22, 41, 67, -18, -27, -38, 34, 43);

// Near what averaging over so many cycles leaves of a wave.
vec4 zl_averaged(vec4 cycles) {
    vec4 left = max(1.0 - 0.85 * cycles * cycles, 0.0);
    return left * left;
}

vec4 zl_bend(vec4 long_waves) {
    return 0.3 * long_waves - 0.2 * long_waves.wzxy;
}

// -1 to 1, with a mean of 0: four long waves, and four short ones that those bend. It is averaged
// along `step` about `phase`, both in periods, so that a long step cannot alias.
float zl_haze_billow(vec3 phase, vec3 step) {
    vec4 long_turns = ZL_LONG_WAVES * phase, long_cycles = ZL_LONG_WAVES * step;
    vec4 first = zl_wave(long_turns - 0.25 * long_cycles);
    vec4 second = zl_wave(long_turns + 0.25 * long_cycles);
    vec4 long_waves = 0.5 * (first + second) * zl_averaged(0.5 * long_cycles);

    vec4 short_cycles = ZL_SHORT_WAVES * step + 2.0 * zl_bend(second - first);
    vec4 short_waves = zl_wave(ZL_SHORT_WAVES * phase + zl_bend(long_waves));
    float sum = dot(long_waves, vec4(0.3)) + 0.24 * dot(short_waves, zl_averaged(short_cycles));
    return clamp(sum, -1.0, 1.0);
}

#endif
