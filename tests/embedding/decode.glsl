// Albedo and roughness in one word of bytes, and a normal and sun visibility in another.
ZL_PACKED(0) uniform utexture2D words;
ZL_PACKED(3) uniform texture2D glow;

void zl_decode(ivec2 texel, inout ZlSurface surface) {
    uvec2 both = texelFetch(words, texel, 0).xy;
    surface.albedo = unpackUnorm4x8(both.x).rgb;
    surface.roughness = unpackUnorm4x8(both.x).a;
    surface.normal = unpackSnorm4x8(both.y).xyz;
    surface.sun_visibility = unpackSnorm4x8(both.y).w;
    surface.emissive = texelFetch(glow, texel, 0).rgb;
}
