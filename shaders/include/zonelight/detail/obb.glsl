// An oriented box in the world. Its edges may be sheared or of no length.
#ifndef ZL_OBB_GLSL
#define ZL_OBB_GLSL

struct ZlObb {
    vec3 anchor; // the centre is anchor + offset, kept apart for precision far from the origin
    vec3 offset;
    mat3 half_edges;
};

// Half the length of a box's projection on `axis`.
float zl_radius_along(mat3 half_edges, vec3 axis) {
    return dot(abs(axis * half_edges), vec3(1.0));
}

#endif
