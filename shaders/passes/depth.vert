#version 460
// Depth alone, for rigid meshes that nothing cuts.

#include "../common/instance.glsl"

void main() {
    gl_Position =
        draw.clip_from_offset * vec4(transform_point(instance_transform(), position), 1.0);
}
