// From exposed light to what a target stores: the tone map, the encoding and the dither.
#ifndef COLOR_GLSL
#define COLOR_GLSL

#include <zonelight/detail/resolve/variant.glsl>

const uint OPTION_NEUTRAL = 1u << 0;
const uint OPTION_AGX = 1u << 1;
// The target stores what it is given, in whole steps.
const uint OPTION_ENCODE_UNORM = 1u << 2;
// The target encodes sRGB itself.
const uint OPTION_ENCODE_SRGB = 1u << 3;
const uint OPTION_SHOULDER = 1u << 4;

struct OutputEncoding {
    ivec2 origin; // of the rectangle in the target
    uint options; // those that are wanted, of those compiled in
    float step;   // between two of the target's values
};

#define WANTS(encoding, option) (WITH(option) && ((encoding).options & (OPTION_##option)) != 0u)

// Leaves a colour whose peak is under `knee` alone, and eases a brighter one toward white.
vec3 shoulder(vec3 color, float knee) {
    const float DESATURATION = 0.15;
    float peak = max(max(color.r, max(color.g, color.b)), knee);
    float compressed = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(compressed), color * (compressed / peak),
               1.0 / (DESATURATION * (peak - compressed) + 1.0));
}

// Khronos PBR Neutral, from its specification.
vec3 neutral(vec3 color) {
    const float F90 = 0.04;
    float least = min(color.r, min(color.g, color.b));
    color -= least < 2.0 * F90 ? least - least * least / (4.0 * F90) : F90;
    return shoulder(color, 0.8 - F90);
}

// Sobotka's AgX: inset the primaries, run a sigmoid over 16.5 stops, and outset them again.
vec3 agx(vec3 color) {
    const mat3 INSET = mat3(0.842479, 0.042328, 0.042376,
                            0.078434, 0.878469, 0.078434,
                            0.079224, 0.079166, 0.879143);
    const mat3 OUTSET = mat3(1.196879, -0.052897, -0.052972,
                             -0.098021, 1.151903, -0.098043,
                             -0.099030, -0.098961, 1.151074);
    const float DARKEST_STOP = -12.47393, STOPS = 16.5;
    vec3 x = clamp((log2(max(INSET * color, 1e-10)) - DARKEST_STOP) / STOPS, 0.0, 1.0);
    // Wrensch's fit of the sigmoid.
    vec3 curve =
        (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(clamp(OUTSET * max(curve, 0.0), 1e-20, 1.0), vec3(2.2));
}

vec3 tonemap(vec3 color, OutputEncoding encoding) {
    if (WANTS(encoding, NEUTRAL)) color = neutral(color);
    if (WANTS(encoding, AGX)) color = agx(color);
    if (WANTS(encoding, SHOULDER)) color = shoulder(color, 0.6);
    return color;
}

vec3 to_srgb(vec3 color) {
    return mix(1.055 * pow(max(color, 1e-3), vec3(1.0 / 2.4)) - 0.055, 12.92 * color,
               lessThan(color, vec3(0.0031308)));
}

vec3 from_srgb(vec3 code) {
    return mix(pow((max(code, 0.0) + 0.055) / 1.055, vec3(2.4)), code / 12.92,
               lessThan(code, vec3(0.04045)));
}

// Just under half a step either way, so a value that the target holds exactly, as it does black,
// rounds back to itself. The pattern is Jimenez's interleaved gradient, and never moves.
float dither(vec2 pixel) {
    return 0.94 * (fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))) - 0.5);
}

vec4 encode(vec3 color, vec2 pixel, OutputEncoding encoding) {
    if (WANTS(encoding, ENCODE_UNORM) || WANTS(encoding, ENCODE_SRGB)) {
        vec3 code = to_srgb(min(color, 1.0));
        color = code + dither(pixel) * encoding.step * vec3(greaterThan(code, vec3(0.0)));
        if (WANTS(encoding, ENCODE_SRGB)) color = from_srgb(color);
    }
    return vec4(color, 1.0);
}

#endif
