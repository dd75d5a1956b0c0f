// The resolve over the renderer's own G-buffer.
#include <zonelight/detail/resolve/inputs.glsl>

layout(set = 1, binding = 4) uniform usampler2D gbuffer;
layout(set = 1, binding = 5) uniform usampler2D extras;

float read_depth(ivec2 pixel) {
    return texelFetch(depth_buffer, pixel, 0).r;
}

ZlSurface read_surface(ivec2 pixel, vec3 offset, ZlRay ray) {
    uvec4 texel = texelFetch(gbuffer, pixel, 0);
    ZlSurface surface = zl_unpack_gbuffer(texel, offset);
    if (WANTS(resolve, EXTRAS))
        zl_unpack_extras(texel, texelFetch(extras, pixel, 0).xy, surface);
    return surface;
}

bool read_lit(ivec2 pixel, out vec3 color) {
    color = vec3(0.0);
    return false;
}

bool read_sky(ivec2 pixel, out vec3 color) {
    color = vec3(0.0);
    return false;
}

bool wants_air_alone() {
    return false;
}

void store_transmittance(ivec2 pixel, vec3 transmittance) {}

#include <zonelight/detail/resolve/pixel.glsl>
