#version 460
// Takes a depth from the host's shadow map, and writes it in the terms of ours.

#include "../common/import_shadow.glsl"

layout(set = 0, binding = 0) uniform sampler2D host_map;

layout(location = 0) in vec2 host_clip;

// Texels from a centre within which it is only rounding that misses it.
const float ON_CENTER = 0.02;

float host_depth(vec2 texel) {
    texel = clamp(texel, vec2(0.0), copy.size - 1.0);
    float z = texelFetch(host_map, ivec2(copy.corner + texel), 0).r;
    return isnan(z) ? copy.cleared_depth : clamp(z, 0.0, 1.0);
}

// The farther of the nearest texel's depth and the filtered one. That never lies before a plane,
// which would then shadow itself, and does not spread a shadow past its edge.
float caster_depth(vec2 position) {
    float nearest = host_depth(floor(position));
    vec2 first = floor(position - 0.5), t = position - 0.5 - first;
    if (all(lessThan(min(t, 1.0 - t), vec2(ON_CENTER)))) return nearest;
    float upper = mix(host_depth(first), host_depth(first + vec2(1.0, 0.0)), t.x);
    float lower = mix(host_depth(first + vec2(0.0, 1.0)), host_depth(first + 1.0), t.x);
    float filtered = mix(upper, lower, t.y);
    return copy.cleared_depth > 0.5 ? max(filtered, nearest) : min(filtered, nearest);
}

void main() {
    float z = caster_depth((host_clip * 0.5 + 0.5) * copy.size);
    vec4 clip = copy.ours_from_hosts * vec4(host_clip, z, 1.0);
    float depth = clamp(clip.z / max(clip.w, 1e-30), 0.0, 1.0);
    // Away from the light, so that no surface shadows itself, however deep the cascade is.
    if (copy.depth_steps > 0.0) depth = floor(depth * copy.depth_steps) / copy.depth_steps;
    // The host's far plane casts nothing.
    gl_FragDepth = z == copy.cleared_depth ? 0.0 : depth;
}
