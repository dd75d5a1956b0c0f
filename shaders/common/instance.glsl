// What the cull pass hands the vertex shader for each object that it keeps.
#include "draw_constants.glsl"
#include "objects.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 instance_x; // the transform, to an offset from the view's origin
layout(location = 2) in vec4 instance_y;
layout(location = 3) in vec4 instance_z;

// A blended coat on an opaque object meets depths that another shader wrote.
invariant gl_Position;

Transform instance_transform() {
    return Transform(instance_x, instance_y, instance_z);
}

vec3 transform_point(Transform transform, vec3 point) {
    return vec4(point, 1.0) * mat3x4(transform.x, transform.y, transform.z);
}

// By cofactors, which need no inverse. Not of unit length, but near it at any scale.
vec3 transform_normal(mat3 axes, vec3 normal) {
    vec3 size = abs(axes[0]) + abs(axes[1]) + abs(axes[2]);
    axes *= 1.0 / max(size.x + size.y + size.z, 1e-30);
    mat3 cofactors =
        mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    vec3 turned = cofactors * normal;
    turned *= inversesqrt(max(dot(turned, turned), 1e-37));
    return dot(cofactors[0], axes[0]) < 0.0 ? -turned : turned;
}
