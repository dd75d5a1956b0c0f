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

struct Influence {
    uvec2 joints; // 16 bits each
    uvec2 weights;
};

layout(set = 1, binding = 0) readonly buffer Materials { Material materials[]; };
layout(set = 1, binding = 1) readonly buffer Drawables { Drawable drawables[]; };
layout(set = 1, binding = 2) readonly buffer Influences { Influence influences[]; };
layout(set = 1, binding = 3) readonly buffer Joints { Transform joints[]; };

Transform skin(Drawable drawable) {
    Influence influence = influences[gl_VertexIndex + drawable.influence_offset];
    uvec4 places =
        drawable.first_joint + (influence.joints.xxyy >> uvec4(0u, 16u, 0u, 16u) & 0xFFFFu);
    vec4 weights = vec4(unpackUnorm2x16(influence.weights.x), unpackUnorm2x16(influence.weights.y));
    weights /= dot(weights, vec4(1.0));
    Transform a = joints[places.x], b = joints[places.y], c = joints[places.z],
              d = joints[places.w];
    return Transform(mat4(a.x, b.x, c.x, d.x) * weights, mat4(a.y, b.y, c.y, d.y) * weights,
                     mat4(a.z, b.z, c.z, d.z) * weights);
}

// Here, and not for each pixel: lavapipe reads no buffer for the pixels that only lend derivatives,
// which would give the edge of every triangle the smallest mipmap.
vec2 place_map(uint material, int map) {
    if ((OPTIONS & 1u << map) == 0u) return vec2(0.0);
    MapPlacing placing = materials[material].maps[map];
    return mat2(placing.matrix) * (placing.uv_set == 0u ? vertex_uvs.xy : vertex_uvs.zw)
         + placing.translation;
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
