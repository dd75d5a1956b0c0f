// A piece of a ray in even air that takes light, and what both kinds of light need of it.
#ifndef ZL_PIECE_GLSL
#define ZL_PIECE_GLSL

#include <zonelight/detail/medium.glsl>

// The optical depth that one sample of the transmittance may stand for at first, and how that grows
// with the depth so far.
const float ZL_OPTICAL_STEP = 0.4, ZL_OPTICAL_STEP_GROWTH = 0.25;

struct ZlPiece {
    float start;
    float end;
    vec3 transmittance; // at its start
    vec3 density;
    ZlScatterers scatterers;
};

float zl_greatest(vec3 value) {
    return max(value.x, max(value.y, value.z));
}

vec3 zl_transmittance_at(ZlPiece piece, float metres) {
    return piece.transmittance * exp(piece.density * (piece.start - metres));
}

float zl_optical_stride(ZlPiece piece, float metres) {
    return ZL_OPTICAL_STEP / max(zl_greatest(piece.density), 1e-20)
         + ZL_OPTICAL_STEP_GROWTH * (metres - piece.start);
}

// Henyey and Greenstein's, for each scatterer. `cosine` is of the ray and the way to the light.
vec3 zl_phases(vec3 anisotropy, float cosine) {
    vec3 squared = anisotropy * anisotropy;
    vec3 root = inversesqrt(1.0 + squared - 2.0 * anisotropy * cosine);
    return (1.0 - squared) / (4.0 * ZL_PI) * root * root * root;
}

// 1 for each scatterer that a light reaches, else 0.
vec3 zl_reached(ZlScatterers scatterers, uint light_mask) {
    if (!ZL_USES(LIGHT_MASKS)) return vec3(1.0);
    return vec3(notEqual(scatterers.light_mask & light_mask, uvec3(0u)));
}

#endif
