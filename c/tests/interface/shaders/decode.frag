#version 460
// Decodes a G-buffer that is one word of albedo.
#include <zonelight/decode/fragment.glsl>

ZL_PACKED(0) uniform utexture2D words;

void zl_decode(ivec2 texel, inout ZlSurface surface) {
    surface.albedo = unpackUnorm4x8(texelFetch(words, texel, 0).x).rgb;
    surface.normal = vec3(0.0, 0.0, 1.0);
}
