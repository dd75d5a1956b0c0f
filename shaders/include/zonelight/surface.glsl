// A point of a surface, as shading takes it.
#ifndef ZL_SURFACE_GLSL
#define ZL_SURFACE_GLSL

#include <zonelight/types.glsl>

// As a sun_visibility: zonelight's shadow maps decide, if there are any.
const float ZL_FROM_SHADOW_MAPS = -1.0;

// Start from zl_surface() and set what differs: later versions may add members.
struct ZlSurface {
    uint object; // its index in the classifications, or ZL_NO_OBJECT
    vec3 offset; // from the eye
    vec3 normal; // of unit length, along the world's axes
    vec3 albedo;
    float roughness;
    float metallic;
    float specular;
    vec3 specular_color;
    vec3 emissive;
    float occlusion;
    float translucency;
    bool has_light_map;
    vec3 light_map;
    float sun_visibility; // the share that reaches it of each sun which is not fill
};

// A fairly rough non-metal.
ZlSurface zl_surface(uint object, vec3 offset, vec3 normal, vec3 albedo) {
    return ZlSurface(object, offset, normal, albedo, 0.8, 0.0, 1.0, vec3(1.0), vec3(0.0), 1.0, 0.0,
                     false, vec3(0.0), ZL_FROM_SHADOW_MAPS);
}

// normalize(), but `otherwise` for a vector of no length.
vec3 zl_unit(vec3 vector, vec3 otherwise) {
    float squared = dot(vector, vector);
    return squared > 1e-36 && squared < 1e38 ? vector * inversesqrt(squared) : otherwise;
}

#endif
