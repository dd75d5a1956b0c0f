#version 460
// Any mesh, with every attribute, its morph targets and its skin.

#include "../common/vertex.glsl"

layout(location = 7) in vec3 vertex_normal;
layout(location = 8) in vec4 vertex_tangent;

layout(location = 4) out vec3 offset;
layout(location = 5) out vec3 normal;
layout(location = 6) out vec4 tangent;

void main() {
    mat3 axes;
    Morphing morphing;
    offset = place_vertex(axes, morphing);
    normal = transform_normal(axes, vertex_normal + morphing.normal);
    tangent = vec4(axes * (vertex_tangent.xyz + morphing.tangent),
                   vertex_tangent.w * sign(determinant(axes)));
    gl_Position = draw.clip_from_offset * vec4(offset, 1.0);
}
