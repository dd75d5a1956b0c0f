#version 460

#include <zonelight/detail/resolve/color.glsl>

layout(set = 0, binding = 0) uniform sampler2D atlas;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 2) flat in uint linear;

layout(location = 0) out vec4 target;

void main() {
    target = color * textureLod(atlas, uv, 0.0);
    if (linear != 0u) target.rgb = from_srgb(target.rgb);
}
