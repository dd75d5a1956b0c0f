// Poses a vertex, by its object's morph targets and then its skin.
#include <zonelight/types.glsl>

#include "instance.glsl"
#include "surface_options.glsl"

// A G-buffer texel, with the material's index in the normal's place.
layout(location = 4) in uvec4 instance_texel;

layout(set = 1, binding = 1) readonly buffer Drawables { Drawable drawables[]; };
// These are texel buffers, which can be far larger than some devices' storage buffers.
// A vertex's four joints and then its four weights, 16 bits each.
layout(set = 1, binding = 2) uniform usamplerBuffer influences;
// Three rows a joint.
layout(set = 1, binding = 3) uniform usamplerBuffer joints;

#include "morph.glsl"

// One row of four joints' matrices, blended.
vec4 blend_row(usamplerBuffer poses, ivec4 rows, vec4 weights) {
    return mat4(uintBitsToFloat(texelFetch(poses, rows.x)),
                uintBitsToFloat(texelFetch(poses, rows.y)),
                uintBitsToFloat(texelFetch(poses, rows.z)),
                uintBitsToFloat(texelFetch(poses, rows.w))) * weights;
}

Transform skin(usamplerBuffer poses, Drawable drawable) {
    uvec4 influence = texelFetch(influences, gl_VertexIndex + drawable.influence_offset);
    uvec4 indices = drawable.first_joint + (influence.xxyy >> uvec4(0u, 16u, 0u, 16u) & 0xFFFFu);
    ivec4 rows = 3 * ivec4(indices);
    vec4 weights = vec4(unpackUnorm2x16(influence.z), unpackUnorm2x16(influence.w));
    weights /= dot(weights, vec4(1.0));
    return Transform(blend_row(poses, rows, weights), blend_row(poses, rows + 1, weights),
                     blend_row(poses, rows + 2, weights));
}

// In the object's own space. `poses` holds the drawable's joints, and `axes` are turned with it.
vec3 pose_vertex(usamplerBuffer poses, Drawable drawable, inout mat3 axes, out Morphing morphing) {
    vec3 posed = position;
    morphing = Morphing(vec3(0.0), vec3(0.0), vec3(0.0));
    if (WITH(MORPH) && (drawable.flags & DRAWABLE_MORPHED) != 0u) {
        morphing = morph(poses, drawable);
        posed += morphing.position;
    }
    if (WITH(SKIN) && (drawable.flags & DRAWABLE_POSED) != 0u) {
        Transform pose = skin(poses, drawable);
        posed = transform_point(pose, posed);
        axes *= linear_part(pose);
    }
    return posed;
}
