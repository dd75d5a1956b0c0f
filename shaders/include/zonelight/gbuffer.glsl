// The renderer's G-buffer. The packing is not part of the interface: use these functions.
//
//   texel.x   albedo 8 8 8 (square roots), metallic 8
//   texel.y   normal 12 12 (octahedral), specular 8
//   texel.z   object 21, has a light map 1, spare 2, roughness 8
//   texel.w   emissive 9 9 9 (square roots), exponent 5
//   extras.x  specular colour 5 6 5, occlusion 8, translucency 8
//   extras.y  light map, as emissive
//
// The extras are drawn only in scenes that need them.
#ifndef ZL_GBUFFER_GLSL
#define ZL_GBUFFER_GLSL

#include <zonelight/surface.glsl>

const uint ZL_GBUFFER_LIGHT_MAP = 1u << 21;
// An even count of steps, so that the axes are stored exactly.
const float ZL_NORMAL_STEPS = 2047.0;
// White is a quarter of the way up each channel's square, which leaves room for tints above 1.
const vec3 ZL_TINT_STEPS = vec3(15.0, 31.0, 15.0);

vec2 zl_fold(vec2 point) {
    return (1.0 - abs(point.yx)) * mix(vec2(1.0), vec2(-1.0), lessThan(point, vec2(0.0)));
}

// From -1 to 1 on both axes, with +z in the middle.
vec3 zl_from_octahedral(vec2 point) {
    float z = 1.0 - abs(point.x) - abs(point.y);
    return normalize(vec3(z < 0.0 ? zl_fold(point) : point, z));
}

// `normal` may be of any length.
uint zl_pack_normal(vec3 normal) {
    vec2 point = normal.xy / max(abs(normal.x) + abs(normal.y) + abs(normal.z), 1e-37);
    ivec2 steps = ivec2((normal.z < 0.0 ? zl_fold(point) : point) * ZL_NORMAL_STEPS
                        + (ZL_NORMAL_STEPS + 0.5));
    return uint(steps.x | steps.y << 12) & 0xFFFFFFu;
}

vec3 zl_unpack_normal(uint bits) {
    return zl_from_octahedral(vec2(ivec2(bits, bits >> 12) & 0xFFF) / ZL_NORMAL_STEPS - 1.0);
}

// Roots keep a dim channel exact beside a bright one, which a shared exponent alone does not.
uint zl_pack_light(vec3 light) {
    vec3 root = sqrt(clamp(light, 0.0, 4e9));
    int exponent =
        max((floatBitsToInt(max(root.x, max(root.y, root.z)) * (512.0 / 511.0)) >> 23) - 111, 0);
    ivec3 steps = ivec3(root * intBitsToFloat((151 - exponent) << 23) + 0.5);
    return uint(steps.x | steps.y << 9 | steps.z << 18 | exponent << 27);
}

vec3 zl_unpack_light(uint bits) {
    vec3 root = vec3(ivec3(bits, bits >> 9, bits >> 18) & 0x1FF)
              * uintBitsToFloat(((bits >> 27) + 103u) << 23);
    return root * root;
}

uint zl_top_byte(float share) {
    return uint(clamp(share, 0.0, 1.0) * 255.0 + 0.5) << 24;
}

// For colour attachments 0 and 1.
void zl_pack_gbuffer(ZlSurface surface, out uvec4 texel, out uvec2 extras) {
    texel.x = packUnorm4x8(vec4(sqrt(max(surface.albedo, 0.0)), surface.metallic));
    texel.y = zl_pack_normal(surface.normal) | zl_top_byte(surface.specular);
    texel.z = min(surface.object, ZL_NO_OBJECT) | zl_top_byte(surface.roughness);
    texel.z |= surface.has_light_map ? ZL_GBUFFER_LIGHT_MAP : 0u;
    texel.w = zl_pack_light(surface.emissive);
    uvec3 tint = uvec3(sqrt(clamp(surface.specular_color, 0.0, 4.0)) * ZL_TINT_STEPS + 0.5);
    extras.x = tint.x | tint.y << 5 | tint.z << 11;
    extras.x |= packUnorm4x8(vec4(0.0, 0.0, surface.occlusion, surface.translucency));
    extras.y = zl_pack_light(surface.light_map);
}

ZlSurface zl_unpack_gbuffer(uvec4 texel, vec3 offset) {
    vec4 color = unpackUnorm4x8(texel.x);
    ZlSurface surface = zl_surface(texel.z & ZL_NO_OBJECT, offset, zl_unpack_normal(texel.y),
                                   color.rgb * color.rgb);
    surface.metallic = color.a;
    surface.specular = unpackUnorm4x8(texel.y).w;
    surface.roughness = unpackUnorm4x8(texel.z).w;
    surface.emissive = zl_unpack_light(texel.w);
    return surface;
}

void zl_unpack_extras(uvec4 texel, uvec2 extras, inout ZlSurface surface) {
    vec3 tint =
        vec3(ivec3(extras.x, extras.x >> 5, extras.x >> 11) & ivec3(31, 63, 31)) / ZL_TINT_STEPS;
    surface.specular_color = tint * tint;
    surface.occlusion = unpackUnorm4x8(extras.x).z;
    surface.translucency = unpackUnorm4x8(extras.x).w;
    surface.has_light_map = (texel.z & ZL_GBUFFER_LIGHT_MAP) != 0u;
    surface.light_map = zl_unpack_light(extras.y);
}

#endif
