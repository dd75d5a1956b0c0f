// The resolve over a host's G-buffer. With ZL_DECODES, the host's zl_decode() reads its materials.
#include <zonelight/detail/resolve/inputs.glsl>

// Albedo, or light if the host has lit it.
layout(set = 1, binding = 4) uniform texture2D color;
#ifndef ZL_DECODES
layout(set = 1, binding = 5) uniform texture2D normal;
layout(set = 1, binding = 6) uniform texture2D roughness;
layout(set = 1, binding = 7) uniform texture2D metallic;
layout(set = 1, binding = 8) uniform texture2D specular;
#endif
layout(set = 1, binding = 9) uniform texture2D emissive;
layout(set = 1, binding = 10) uniform utexture2D object;
layout(set = 1, binding = 11) uniform texture2D sun_visibility;
layout(set = 1, binding = 12) uniform texture2D host_occlusion;
layout(set = 1, binding = 13) uniform texture2D host_sky;
layout(set = 1, binding = 14, rgba16f) uniform writeonly image2D air_transmittance;

// A host's image may hold anything, and none of it may reach the screen as NaN.
vec4 finite(vec4 value) {
    return clamp(mix(value, vec4(0.0), isnan(value)), -1e12, 1e12);
}

#define FETCH(image, pixel) finite(texelFetch(image, (pixel) + resolve.source_origin, 0))
#define READ_SHARE(image, pixel, channel, otherwise) \
    ((channel) == NO_CHANNEL ? (otherwise) : clamp(FETCH(image, pixel)[(channel) & 3u], 0.0, 1.0))

float read_depth(ivec2 pixel) {
    return FETCH(depth_buffer, pixel).r;
}

// From one of any length, along the G-buffer's axes.
vec3 world_normal(vec3 stored, ZlRay ray) {
    vec4 turn = resolve.normal_rotation;
    vec3 turned = stored + 2.0 * cross(turn.xyz, cross(turn.xyz, stored) + turn.w * stored);
    bool is_negated = (resolve.normal_encoding & NORMAL_NEGATED) != 0u;
    return zl_unit(is_negated ? -turned : turned, -ray.direction);
}

#ifdef ZL_DECODES
void zl_decode(ivec2 texel, inout ZlSurface surface);

void read_material(ivec2 pixel, ZlRay ray, inout ZlSurface surface) {
    vec3 offset = surface.offset;
    zl_decode(pixel + resolve.source_origin, surface);
    surface.offset = offset;
    surface.normal = world_normal(finite(surface.normal.xyzz).xyz, ray);
    surface.albedo = clamp(finite(surface.albedo.rgbb).rgb, 0.0, 1.0);
    surface.emissive = max(finite(surface.emissive.rgbb).rgb, 0.0);
    surface.light_map = max(finite(surface.light_map.rgbb).rgb, 0.0);
    surface.specular_color = max(finite(surface.specular_color.rgbb).rgb, 0.0);

    vec4 shares = vec4(surface.roughness, surface.metallic, surface.specular, surface.occlusion);
    shares = clamp(finite(shares), 0.0, 1.0);
    surface.roughness = shares.x;
    surface.metallic = shares.y;
    surface.specular = shares.z;
    surface.occlusion = shares.w;
    surface.translucency = clamp(finite(vec4(surface.translucency)).x, 0.0, 1.0);
    surface.sun_visibility = min(finite(vec4(surface.sun_visibility)).x, 1.0);
}
#else
vec3 read_normal(ivec2 pixel, ZlRay ray) {
    if ((resolve.normal_encoding & NORMAL_MISSING) != 0u) return -ray.direction;
    vec3 stored = FETCH(normal, pixel).xyz;
    if ((resolve.normal_encoding & NORMAL_UNSIGNED) != 0u) stored = stored * 2.0 - 1.0;
    if ((resolve.normal_encoding & NORMAL_OCTAHEDRAL) != 0u) stored = zl_from_octahedral(stored.xy);
    return world_normal(stored, ray);
}

void read_material(ivec2 pixel, ZlRay ray, inout ZlSurface surface) {
    surface.normal = read_normal(pixel, ray);
    surface.roughness = READ_SHARE(roughness, pixel, resolve.channels.x, surface.roughness);
    surface.metallic = READ_SHARE(metallic, pixel, resolve.channels.y, surface.metallic);
    surface.specular = READ_SHARE(specular, pixel, resolve.channels.z, surface.specular);
}
#endif

ZlSurface read_surface(ivec2 pixel, vec3 offset, ZlRay ray) {
    uint index = ZL_NO_OBJECT;
    if (resolve.channels.w != NO_CHANNEL)
        index = texelFetch(object, pixel + resolve.source_origin, 0)[resolve.channels.w & 3u];
    vec3 albedo = clamp(FETCH(color, pixel).rgb, 0.0, 1.0);
    ZlSurface surface = zl_surface(index, offset, vec3(0.0), albedo);
    surface.roughness = resolve.constants.x;
    surface.metallic = resolve.constants.y;
    surface.specular = resolve.constants.z;
    if (resolve.emissive_scale > 0.0)
        surface.emissive = max(FETCH(emissive, pixel).rgb, 0.0) * resolve.emissive_scale;
    if (WANTS(resolve, HOST_SHADOWING)) {
        uvec2 channels = resolve.shadowing_channels;
        vec2 otherwise = resolve.shadowing_constants;
        surface.sun_visibility = READ_SHARE(sun_visibility, pixel, channels.x, otherwise.x);
        surface.occlusion = READ_SHARE(host_occlusion, pixel, channels.y, otherwise.y);
    }
    read_material(pixel, ray, surface);
    return surface;
}

bool read_lit(ivec2 pixel, out vec3 light) {
    light = max(FETCH(color, pixel).rgb, 0.0);
    return WANTS(resolve, HOST_LIT);
}

bool wants_air_alone() {
    return WANTS(resolve, AIR_ALONE);
}

bool read_sky(ivec2 pixel, out vec3 light) {
    light = WANTS(resolve, HOST_SKY) ? max(FETCH(host_sky, pixel).rgb, 0.0) : vec3(0.0);
    return WANTS(resolve, HOST_SKY) || wants_air_alone();
}

void store_transmittance(ivec2 pixel, vec3 transmittance) {
    if (WANTS(resolve, TRANSMITTANCE)) imageStore(air_transmittance, pixel, vec4(transmittance, 1.0));
}

#include <zonelight/detail/resolve/pixel.glsl>
