// Light in 32 bits: three mantissas of 9, under one exponent. Few devices can store to that format
// itself, so the images are of integers.
#ifndef ZL_RGB9E5_GLSL
#define ZL_RGB9E5_GLSL

// Each channel is from 0 to 65,000.
uint zl_pack_rgb9e5(vec3 light) {
    float greatest = max(max(light.r, light.g), max(light.b, 1.0 / 65536.0));
    // Half a step is added first, since rounding may carry into the exponent.
    uint biased = (floatBitsToUint(greatest) + 0x4000u) >> 23;
    uvec3 mantissas = uvec3(light * uintBitsToFloat((262u - biased) << 23) + 0.5);
    return mantissas.r | mantissas.g << 9 | mantissas.b << 18 | (biased - 111u) << 27;
}

vec3 zl_unpack_rgb9e5(uint word) {
    uvec3 mantissas = uvec3(word, word >> 9, word >> 18) & 511u;
    return vec3(mantissas) * uintBitsToFloat(((word >> 27) + 103u) << 23);
}

#endif
