// Poses a vertex, and passes on what base_color.glsl reads.
#include <zonelight/types.glsl>

#include "instance.glsl"
#include "surface_options.glsl"

// A G-buffer texel, with the material's index in the normal's place.
layout(location = 4) in uvec4 instance_texel;
layout(location = 5) in vec4 vertex_uvs;
layout(location = 6) in vec4 vertex_color;

layout(location = 0) flat out uvec2 object_and_material;
layout(location = 1) out vec4 map_uvs[4]; // two maps each
layout(location = 5) out vec4 color;

layout(set = 1, binding = 0) readonly buffer Materials { Material materials[]; };
layout(set = 1, binding = 1) readonly buffer Drawables { Drawable drawables[]; };
// These are texel buffers, which can be far larger than some devices' storage buffers.
// A vertex's four joints and then its four weights, 16 bits each.
layout(set = 1, binding = 2) uniform usamplerBuffer influences;
// Three rows a joint.
layout(set = 1, binding = 3) uniform usamplerBuffer joints;
// Two rows for each of eight maps: a matrix, and then a translation and a UV set.
layout(set = 1, binding = 4) uniform usamplerBuffer placings;

// One row of four joints' matrices, blended.
vec4 blend_row(ivec4 rows, vec4 weights) {
    return mat4(uintBitsToFloat(texelFetch(joints, rows.x)),
                uintBitsToFloat(texelFetch(joints, rows.y)),
                uintBitsToFloat(texelFetch(joints, rows.z)),
                uintBitsToFloat(texelFetch(joints, rows.w))) * weights;
}

Transform skin(Drawable drawable) {
    uvec4 influence = texelFetch(influences, gl_VertexIndex + drawable.influence_offset);
    uvec4 places = drawable.first_joint + (influence.xxyy >> uvec4(0u, 16u, 0u, 16u) & 0xFFFFu);
    ivec4 rows = 3 * ivec4(places);
    vec4 weights = vec4(unpackUnorm2x16(influence.z), unpackUnorm2x16(influence.w));
    weights /= dot(weights, vec4(1.0));
    return Transform(blend_row(rows, weights), blend_row(rows + 1, weights),
                     blend_row(rows + 2, weights));
}

// Here, and not for each pixel: lavapipe reads no buffer for the pixels that only lend derivatives,
// which would give the edge of every triangle the smallest mipmap.
vec2 place_map(uint material, int map) {
    if ((OPTIONS & 1u << map) == 0u) return vec2(0.0);
    int row = 16 * int(materials[material].placings) + 2 * map;
    mat2 matrix = mat2(uintBitsToFloat(texelFetch(placings, row)));
    uvec4 rest = texelFetch(placings, row + 1);
    return matrix * (rest.z == 0u ? vertex_uvs.xy : vertex_uvs.zw) + uintBitsToFloat(rest.xy);
}

// Gives its offset from the view's origin, and the linear part of what took it there.
vec3 place_vertex(out mat3 axes) {
    object_and_material = uvec2(instance_texel.z & ZL_NO_OBJECT, instance_texel.y & 0xFFFFFFu);
    uint material = object_and_material.y;
    map_uvs[0] = vec4(place_map(material, 0), place_map(material, 1));
    map_uvs[1] = vec4(place_map(material, 2), place_map(material, 3));
    map_uvs[2] = vec4(place_map(material, 4), place_map(material, 5));
    map_uvs[3] = vec4(place_map(material, 6), place_map(material, 7));
    color = vertex_color;
    axes = linear_part(instance_transform());
    vec3 posed = position;
    if (WITH(SKIN) && (drawables[object_and_material.x].flags & DRAWABLE_POSED) != 0u) {
        Transform pose = skin(drawables[object_and_material.x]);
        posed = transform_point(pose, position);
        axes *= linear_part(pose);
    }
    return transform_point(instance_transform(), posed);
}
