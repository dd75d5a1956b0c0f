// The resolve over a host's G-buffer.
#include "resolve_inputs.glsl"

// Albedo, or light if the host has lit it.
layout(set = 1, binding = 4) uniform sampler2D color;
layout(set = 1, binding = 5) uniform sampler2D normal;
layout(set = 1, binding = 6) uniform sampler2D roughness;
layout(set = 1, binding = 7) uniform sampler2D metallic;
layout(set = 1, binding = 8) uniform sampler2D specular;
layout(set = 1, binding = 9) uniform sampler2D emissive;
layout(set = 1, binding = 10) uniform usampler2D object;

// A host's image may hold anything, and none of it may reach the screen as NaN.
vec4 fetch(sampler2D image, ivec2 pixel) {
    vec4 texel = texelFetch(image, pixel + resolve.source_origin, 0);
    return clamp(mix(texel, vec4(0.0), isnan(texel)), -1e12, 1e12);
}

float read_depth(ivec2 pixel) {
    return fetch(depth_buffer, pixel).r;
}

float read_share(sampler2D image, ivec2 pixel, uint channel, float otherwise) {
    return channel == NO_CHANNEL ? otherwise : clamp(fetch(image, pixel)[channel & 3u], 0.0, 1.0);
}

vec3 read_normal(ivec2 pixel, ZlRay ray) {
    if ((resolve.normal_encoding & NORMAL_MISSING) != 0u) return -ray.direction;
    vec3 stored = fetch(normal, pixel).xyz;
    if ((resolve.normal_encoding & NORMAL_UNSIGNED) != 0u) stored = stored * 2.0 - 1.0;
    if ((resolve.normal_encoding & NORMAL_OCTAHEDRAL) != 0u) stored = zl_from_octahedral(stored.xy);
    vec4 turn = resolve.normal_rotation;
    return zl_unit(stored + 2.0 * cross(turn.xyz, cross(turn.xyz, stored) + turn.w * stored),
                   -ray.direction);
}

ZlSurface read_surface(ivec2 pixel, vec3 offset, ZlRay ray) {
    uvec4 channels = resolve.channels;
    uint index = ZL_NO_OBJECT;
    if (channels.w != NO_CHANNEL)
        index = texelFetch(object, pixel + resolve.source_origin, 0)[channels.w & 3u];
    ZlSurface surface = zl_surface(index, offset, read_normal(pixel, ray),
                                   clamp(fetch(color, pixel).rgb, 0.0, 1.0));
    surface.roughness = read_share(roughness, pixel, channels.x, resolve.constants.x);
    surface.metallic = read_share(metallic, pixel, channels.y, resolve.constants.y);
    surface.specular = read_share(specular, pixel, channels.z, resolve.constants.z);
    if (resolve.emissive_scale > 0.0)
        surface.emissive = max(fetch(emissive, pixel).rgb, 0.0) * resolve.emissive_scale;
    return surface;
}

bool read_lit(ivec2 pixel, out vec3 light) {
    light = max(fetch(color, pixel).rgb, 0.0);
    return WANTS(resolve, HOST_LIT);
}

#include "resolve.glsl"
