#version 460
// Hands the view's depth to a host's image of any depth format.

layout(set = 0, binding = 0) uniform sampler2D depth_buffer;

layout(push_constant) uniform CopyDepthConstants { ivec2 origin; } constants;

void main() {
    gl_FragDepth = texelFetch(depth_buffer, ivec2(gl_FragCoord.xy) - constants.origin, 0).r;
}
