#version 460
// The engine's own sky, on the inside of a box round the eye, behind zonelight's air.

#include <zonelight/air.glsl>

layout(location = 0) in vec3 offset;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in vec4 color_roughness;
layout(location = 3) flat in vec4 emissive_metallic;
layout(location = 4) flat in uint object;

layout(location = 0) out vec4 target;

vec3 dusk(vec3 direction) {
    float sunward = max(dot(direction, zl_view.sun.to_sun), 0.0);
    vec3 horizon = mix(vec3(0.22, 0.16, 0.3), vec3(1.3, 0.5, 0.2), pow(sunward, 4.0));
    return mix(vec3(0.025, 0.045, 0.16), horizon, exp(-5.0 * max(direction.y, 0.0)));
}

void main() {
    ZlAir air = zl_air_before_sky(gl_FragCoord.xy, true);
    target = vec4(air.color + air.transmittance * dusk(normalize(offset)) * zl_view.exposure, 1.0);
    gl_FragDepth = zl_view.cleared_depth;
}
