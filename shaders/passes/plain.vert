#version 460
// A rigid mesh whose material is only factors. Its texel arrives packed, all but the normal.

#include "../common/instance.glsl"

// A G-buffer texel, with the material's index instead of the normal.
layout(location = 4) in uvec4 instance_texel;
layout(location = 5) in vec3 vertex_normal;

layout(location = 0) flat out uvec4 texel;
layout(location = 1) out vec3 normal;

void main() {
    texel = instance_texel;
    normal = transform_normal(linear_part(instance_transform()), vertex_normal);
    gl_Position =
        draw.clip_from_offset * vec4(transform_point(instance_transform(), position), 1.0);
}
