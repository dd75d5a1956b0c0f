// Poses a vertex, and passes on what base_color.glsl reads.
#include <zonelight/types.glsl>

#include "instance.glsl"
#include "placings.glsl"
#include "surface_options.glsl"

// A G-buffer texel, with the material's index in the normal's place.
layout(location = 4) in uvec4 instance_texel;
layout(location = 5) in vec4 vertex_uvs;
layout(location = 6) in vec4 vertex_color;

layout(location = 0) flat out uvec2 object_and_material;
layout(location = 1) out vec4 uvs;
layout(location = 2) flat out uint placing_block; // what is still to be applied to them
layout(location = 3) out vec4 color;

layout(set = 1, binding = 0) readonly buffer Materials { Material materials[]; };
layout(set = 1, binding = 1) readonly buffer Drawables { Drawable drawables[]; };
// These are texel buffers, which can be far larger than some devices' storage buffers.
// A vertex's four joints and then its four weights, 16 bits each.
layout(set = 1, binding = 2) uniform usamplerBuffer influences;
// Three rows a joint.
layout(set = 1, binding = 3) uniform usamplerBuffer joints;

#include "morph.glsl"

// One row of four joints' matrices, blended.
vec4 blend_row(ivec4 rows, vec4 weights) {
    return mat4(uintBitsToFloat(texelFetch(joints, rows.x)),
                uintBitsToFloat(texelFetch(joints, rows.y)),
                uintBitsToFloat(texelFetch(joints, rows.z)),
                uintBitsToFloat(texelFetch(joints, rows.w))) * weights;
}

Transform skin(Drawable drawable) {
    uvec4 influence = texelFetch(influences, gl_VertexIndex + drawable.influence_offset);
    uvec4 indices = drawable.first_joint + (influence.xxyy >> uvec4(0u, 16u, 0u, 16u) & 0xFFFFu);
    ivec4 rows = 3 * ivec4(indices);
    vec4 weights = vec4(unpackUnorm2x16(influence.z), unpackUnorm2x16(influence.w));
    weights /= dot(weights, vec4(1.0));
    return Transform(blend_row(rows, weights), blend_row(rows + 1, weights),
                     blend_row(rows + 2, weights));
}

// Most materials lay all their maps alike, so the UV is placed once, here. The others pass their
// block on, since lavapipe reads no storage buffer in the pixels that only lend derivatives.
void pass_uvs(uint material) {
    uvs = vec4(0.0);
    placing_block = 0u;
    if ((OPTIONS & ANY_MAP) == 0u) return;
    if (WITH(MAPS_APART) && (materials[material].flags & MATERIAL_MAPS_APART) != 0u) {
        uvs = vertex_uvs;
        placing_block = materials[material].placings;
    } else {
        uvs.xy = placed_uv(vertex_uvs, materials[material].placings, 0);
    }
}

// Gives its offset from the view's origin, and the linear part of what took it there.
vec3 place_vertex(out mat3 axes, out Morphing morphing) {
    object_and_material = uvec2(instance_texel.z & ZL_NO_OBJECT, instance_texel.y & 0xFFFFFFu);
    pass_uvs(object_and_material.y);
    color = vertex_color;
    axes = linear_part(instance_transform());
    vec3 posed = position;
    morphing = Morphing(vec3(0.0), vec3(0.0), vec3(0.0));
    if (WITH(MORPH) && (drawables[object_and_material.x].flags & DRAWABLE_MORPHED) != 0u) {
        morphing = morph(drawables[object_and_material.x]);
        posed += morphing.position;
    }
    if (WITH(SKIN) && (drawables[object_and_material.x].flags & DRAWABLE_POSED) != 0u) {
        Transform pose = skin(drawables[object_and_material.x]);
        posed = transform_point(pose, posed);
        axes *= linear_part(pose);
    }
    return transform_point(instance_transform(), posed);
}
