// False colours that explain a picture.
#ifndef DEBUG_VIEW_GLSL
#define DEBUG_VIEW_GLSL

const uint VIEW_FINAL = 0u;
const uint VIEW_ZONES = 1u;
const uint VIEW_MASK = 2u;
const uint VIEW_FOG = 3u;
const uint VIEW_GROUND_FOG = 4u;
const uint VIEW_ALBEDO = 5u;
const uint VIEW_NORMALS = 6u;
const uint VIEW_DEPTH = 7u;
const uint VIEW_LIGHTS = 8u;
const uint VIEW_LIT_AIR = 9u;
const uint VIEW_AMBIENT = 10u;

vec3 hue(float turns) {
    return clamp(abs(fract(turns + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
}

// Steps of the golden ratio keep near numbers far apart in hue. The default zone is grey.
vec3 zone_color(uint zone) {
    return zone == 0u ? vec3(0.18)
                      : mix(vec3(0.06), vec3(0.85), hue(float(zone * 40503u & 0xFFFFu) / 65536.0));
}

// Black for none, then from blue for one to red for 32 or more.
vec3 count_color(uint count) {
    return count == 0u ? vec3(0.0) : hue((1.0 - min(log2(float(count)) / 5.0, 1.0)) * 2.0 / 3.0);
}

#endif
