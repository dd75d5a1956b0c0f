// The scene's objects and materials, as the GPU holds them.
#ifndef OBJECTS_GLSL
#define OBJECTS_GLSL

#include <zonelight/detail/obb.glsl>

// The rows of an affine matrix.
struct Transform {
    vec4 x;
    vec4 y;
    vec4 z;
};

// What classify needs.
struct Object {
    vec3 center; // of its bounds, in its own space
    uint zoning_and_group; // 2 bits, and above them a group number, or 0
    vec3 half_size;
    uint zone_mask;
    uint light_mask;
    uint shadow_mask;
    uint pin; // a zone number, or 0
    uint pin_serial;
};

uint zoning_of(Object object) { return object.zoning_and_group & 3u; }
uint group_of(Object object) { return object.zoning_and_group >> 2; }

// The box by which its members are zoned and hidden. Its number is one more than its index.
struct Group {
    Transform transform;
    vec4 center;
    vec4 half_size;
};

const uint DRAWABLE_OPAQUE = 1u << 0;
const uint DRAWABLE_BLENDED = 1u << 1;
const uint DRAWABLE_CASTER = 1u << 2;
const uint DRAWABLE_GROUND = 1u << 3;
const uint DRAWABLE_HIDE_IN_DARK = 1u << 4;
const uint DRAWABLE_POSED = 1u << 5;
const uint DRAWABLE_UNTIL_EXPLORED = 1u << 6; // it hides in the dark, but not on explored land
// It is rigid and uncut, so it can be an occluder. One bit for each way that its faces are culled.
const uint DRAWABLE_OCCLUDER = 1u << 7;
const uint DRAWABLE_MIRRORED_OCCLUDER = 1u << 8;
const uint DRAWABLE_DOUBLE_SIDED_OCCLUDER = 1u << 9;
const uint DRAWABLE_MORPHED = 1u << 10;

const uint OCCLUDER_KINDS = 3u;
const uint ANY_OCCLUDER = 7u << 7;

// What drawing needs.
struct Drawable {
    uint flags;
    uint view_mask;
    uint batch;
    uint material;
    uint first_joint;
    int influence_offset; // from a vertex's index to its influence's
    uint seat;            // its position in its batch's order
    uint padding;
};

// How an object differs from the last frame with motion vectors. All is zero if it does not.
struct Motion {
    // To where a point was, from the point's offset from the object's origin. It is added to the point.
    Transform change;
    uint pose_flags;  // what a Drawable had then; only if its pose has changed
    uint first_joint; // among the previous joints
    uvec2 padding;
};

const uint MATERIAL_UNLIT = 1u << 0;
const uint MATERIAL_ADDITIVE = 1u << 1;
const uint MATERIAL_NORMAL_MAP = 1u << 2;
const uint MATERIAL_LIGHT_MAP = 1u << 3;
const uint MATERIAL_PREMULTIPLIED = 1u << 4; // its colour map's texels
const uint MATERIAL_MAPS_APART = 1u << 5;    // they differ in their UV set or transform
const uint MATERIAL_SPECULAR_GLOSSINESS = 1u << 6;
const uint MATERIAL_TRANSMISSION_MAP = 1u << 7; // it is bound in the specular map's place
const uint MATERIAL_FADES = 1u << 8;            // by its alpha
// Above the flags is the place of its maps in their page.
const uint PLACE_IN_PAGE_SHIFT = 16u;

struct Material {
    uvec4 texel; // its factors as a G-buffer texel, with no normal and no object
    vec3 color;
    float alpha;
    vec3 emissive;
    float alpha_cutoff;
    vec3 specular_color;
    float specular;
    float roughness;
    float metallic;
    float translucency;
    uint flags;
    float normal_scale;
    float occlusion_strength;
    uint placings;         // the index of its maps' block of eight UV transforms
    // Half floats. The level is the coarsest of its colour map that can keep a cut-out's cover.
    uint last_cut_level_and_transmission;
    uint cutoff_shares[8]; // for each level, as a half float: what keeps that cover
};

mat3 linear_part(Transform transform) {
    return transpose(mat3(transform.x.xyz, transform.y.xyz, transform.z.xyz));
}

vec3 translation(Transform transform) {
    return vec3(transform.x.w, transform.y.w, transform.z.w);
}

// Rounds as the CPU's queries do.
ZlObb obb_of(Transform transform, vec3 center, vec3 half_size) {
    mat3 axes = linear_part(transform);
    precise vec3 offset = axes[0] * center.x + axes[1] * center.y + axes[2] * center.z;
    return ZlObb(translation(transform), offset,
                 mat3(axes[0] * half_size.x, axes[1] * half_size.y, axes[2] * half_size.z));
}

ZlObb obb_of(Transform transform, Object object) {
    return obb_of(transform, object.center, object.half_size);
}

ZlObb obb_of(Group group) {
    return obb_of(group.transform, group.center.xyz, group.half_size.xyz);
}

#endif
