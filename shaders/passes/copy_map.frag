#version 460
// Copies a map into its place in an atlas, unwrapped. A draw, unlike a copy, suits any format.

layout(set = 0, binding = 0) uniform sampler2D map;

layout(push_constant) uniform CopyMapConstants {
    ivec2 shift;  // from a texel of the atlas to that of the map, before it wraps
    ivec2 extent; // of the map's image
} constants;

layout(location = 0) out vec4 target;

void main() {
    target = texelFetch(map, (ivec2(gl_FragCoord.xy) + constants.shift) % constants.extent, 0);
}
