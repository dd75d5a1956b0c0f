// Ground fog's density, as pure functions.
//
// Each factor of it is a ramp of some value. Along a step over which that value is linear, the
// ramp's mean has a closed form, so a step may span a whole edge and still be exact.
#ifndef ZL_GROUND_FOG_GLSL
#define ZL_GROUND_FOG_GLSL

#include <zonelight/types.glsl>

// Metres. A thinner edge is widened to this, to be divided by.
const float ZL_THINNEST_EDGE = 1e-4;
// Billows along a side of the square after which they repeat.
const float ZL_BILLOW_PERIOD = 32.0;

// The mean of smoothstep(0, 1, u), or if not `eased` of clamp(u, 0, 1), as u runs from a to b.
float zl_mean_ramp(float a, float b, bool eased) {
    float low = min(a, b), high = max(a, b);
    float p = clamp(low, 0.0, 1.0), q = clamp(high, 0.0, 1.0);
    float squares = p * p + q * q;
    float within = eased ? squares + p * q - 0.5 * (p + q) * squares : 0.5 * (p + q);
    float above = max(high, 1.0) - max(low, 1.0);
    return high - low > 1e-4 ? ((q - p) * within + above) / (high - low) : within;
}

// For a height over the ground: how far through the fog's bottom edge (x) and top edge (y) it is.
// `lift` is the metres by which billows raise the top.
vec2 zl_ground_fog_edges(ZlGroundFog fog, float height, float lift) {
    vec2 past_end = vec2(height + fog.depth, height - lift - fog.height);
    return 1.0 + past_end / max(fog.softness, ZL_THINNEST_EDGE);
}

bool zl_ground_fog_edges_overlap(ZlGroundFog fog) {
    return fog.softness + fog.billow_height > fog.height + fog.depth;
}

// The mean share of full density between two points' edges. Exact unless the edges overlap.
float zl_ground_fog_profile(ZlGroundFog fog, vec2 from, vec2 to) {
    float bottom = zl_mean_ramp(from.x, to.x, true), top = zl_mean_ramp(from.y, to.y, true);
    return zl_ground_fog_edges_overlap(fog) ? bottom * (1.0 - top) : max(bottom - top, 0.0);
}

// Near a cosine of period 1, for a few multiplies.
vec4 zl_wave(vec4 phase) {
    vec4 t = abs(fract(phase) * 2.0 - 1.0);
    return t * t * (6.0 - 4.0 * t) - 1.0;
}

// -1 to 1: four waves, bent by four more that drift at another speed, so that shapes roll over.
// Every frequency is a whole number a period, which lets the CPU wrap the phases exactly.
float zl_billow(ZlGroundFog fog, vec2 offset) {
    vec4 at = fog.billow_phase + offset.xyxy / (fog.billow_size * ZL_BILLOW_PERIOD);
    vec4 bend = zl_wave(at.z * vec4(13, -17, 29, 7) + at.w * vec4(19, 11, -9, -31));
    vec4 phase = at.x * vec4(23, -11, 37, -53) + at.y * vec4(8, 29, -33, -41);
    return dot(zl_wave(phase + 0.22 * bend + 0.11 * bend.wzyx), vec4(0.38, 0.32, 0.19, 0.11));
}

// The most that zl_billow() changes over one billow's size.
const float ZL_BILLOW_SLOPE = 7.0;

#endif
