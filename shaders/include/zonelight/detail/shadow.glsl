// Reads the suns' cascades and the local lights' maps. In both, greater depth is nearer the light.
#ifndef ZL_SHADOW_GLSL
#define ZL_SHADOW_GLSL

#include <zonelight/detail/ray.glsl>

// Metres from a local light at which its maps' depth is 1.
const float ZL_LOCAL_NEAR = 0.02;

// The last share of each cascade's depth, over which it fades into the next.
float zl_cascade_fade() {
    return ZL_ALSO_USES(LENT_SHADOWS) ? zl_view_extras.cascade_fade : 0.1;
}

// Clip depth for each clip unit across. A host's cascades may be deeper than they are wide.
float zl_cascade_depth_scale(ZlSunShadow shadow) {
    return ZL_ALSO_USES(LENT_SHADOWS) ? shadow.up.w : 0.5;
}

// One bilinear comparison. `clip` is x, y and depth.
float zl_shadow_tap(sampler2DArrayShadow maps, vec3 clip, float layer) {
    return textureGrad(maps, vec4(clip.xy * 0.5 + 0.5, layer, clip.z), vec2(0.0), vec2(0.0));
}

// A tent three texels wide, from four bilinear comparisons.
float zl_filter_shadow(sampler2DArrayShadow maps, vec3 clip, float layer, float side) {
    vec2 texel = (clip.xy * 0.5 + 0.5) * side + 0.5;
    vec2 corner = floor(texel), t = texel - corner;
    vec2 low_weight = 3.0 - 2.0 * t, high_weight = 1.0 + 2.0 * t;
    vec2 low = (2.0 - t) / low_weight, high = t / high_weight;
    if (ZL_ALSO_USES(SMALL_SHADOWS)) {
        // In 256ths of a texel, for the reason that zl_small_map() gives.
        low = floor(low * 256.0 + 0.5) / 256.0;
        high = floor(high * 256.0 + 0.5) / 256.0;
    }
    low = (corner - 1.5 + low) / side;
    high = (corner + 0.5 + high) / side;
    // Explicit gradients, since compute shaders and loops have none of their own.
#define ZL_TAP(x, y) textureGrad(maps, vec4(x, y, layer, clip.z), vec2(0.0), vec2(0.0))
    float upper = ZL_TAP(low.x, low.y) * low_weight.x + ZL_TAP(high.x, low.y) * high_weight.x;
    float lower = ZL_TAP(low.x, high.y) * low_weight.x + ZL_TAP(high.x, high.y) * high_weight.x;
#undef ZL_TAP
    return (upper * low_weight.y + lower * high_weight.y) / 16.0;
}

// Normal offset bias, in texels: enough that no tap of the filter falls behind the surface's own
// plane. The map is perpendicular to `axis`.
vec3 zl_shadow_lift(vec3 normal, vec3 to_light, vec3 axis) {
    float cosine = dot(normal, axis);
    float lift = 0.3 + 1.4 * sqrt(max(1.0 - cosine * cosine, 0.0));
    return normal * (dot(normal, to_light) < 0.0 ? -lift : lift);
}

// A coarse level of detail may lie inside the mesh that cast the shadows. This lifts it clear.
vec3 zl_lod_lift(vec3 offset, vec3 normal, vec3 to_light) {
    float metres = zl_view.lod_error * zl_pixel_metres(dot(offset, zl_view.forward));
    return normal * (dot(normal, to_light) < 0.0 ? -metres : metres);
}

float zl_sun_shadow(ZlSun sun, vec3 offset, vec3 normal) {
    ZlSunShadow shadow = zl_view.sun_shadow;
    if (ZL_USES(MORE_SUNS)) shadow = zl_sun_cascades[sun.shadow];
    mat3 axes = mat3(shadow.right.xyz, shadow.up.xyz, sun.to_sun);
    vec3 point = offset * axes;
    if (ZL_ALSO_USES(LODS)) point += zl_lod_lift(offset, normal, sun.to_sun) * axes;
    vec3 lift = zl_shadow_lift(normal, sun.to_sun, sun.to_sun) * axes;
    lift *= 2.0 / zl_view.shadow_sides.x;

    // The share that is left for the cascades after each; after the last, all is lit.
    vec4 ends = zl_view.cascade_ends;
    vec4 fades = (ends - shadow.right.w) * zl_cascade_fade();
    vec4 beyond = clamp((dot(offset, zl_view.forward) - ends) / fades + 1.0, 0.0, 1.0);
    vec4 weights = vec4(1.0, beyond.xyz) - beyond;
    float lit = beyond.w;
    while (any(greaterThan(weights, vec4(0.0)))) {
        float cascade = weights.x > 0.0 ? 0.0 : weights.y > 0.0 ? 1.0 : weights.z > 0.0 ? 2.0 : 3.0;
        vec4 chosen = vec4(equal(vec4(cascade), vec4(0.0, 1.0, 2.0, 3.0)));
        vec4 shift_scale = shadow.cascades * chosen;
        vec3 stretch = vec3(1.0, 1.0, zl_cascade_depth_scale(shadow));
        vec3 clip = shift_scale.xyz + (point * shift_scale.w + lift) * stretch;
        float layer = float(4 * sun.shadow) + cascade;
        float unshadowed = zl_filter_shadow(zl_sun_shadows, clip, layer, zl_view.shadow_sides.x);
        // A host's cascade may not cover its slice of the view.
        if (ZL_ALSO_USES(LENT_SHADOWS) && max(abs(clip.x), abs(clip.y)) > 1.0) unshadowed = 1.0;
        lit += dot(weights, chosen) * unshadowed;
        weights *= 1.0 - chosen;
        ZL_AGAIN_IF(any(greaterThan(weights, vec4(0.0))));
    }
    return lit;
}

// The one of a local light's maps that holds a direction.
struct ZlShadowFace {
    vec3 forward;
    float index;
};

ZlShadowFace zl_shadow_face(ZlLight light, vec3 from_light) {
    ZlShadowFace face = ZlShadowFace(light.direction, 0.0);
    if (light.shadow_faces > 1u) {
        vec3 size = abs(from_light);
        vec3 axis = size.x >= max(size.y, size.z) ? vec3(1, 0, 0)
                  : size.y >= size.z              ? vec3(0, 1, 0)
                                                  : vec3(0, 0, 1);
        bool negative = dot(axis, from_light) < 0.0;
        face.forward = negative ? -axis : axis;
        face.index = dot(axis, vec3(0.0, 2.0, 4.0)) + float(negative);
    }
    return face;
}

vec3 zl_face_right(vec3 forward) {
    return normalize(cross(forward, abs(forward.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
}

vec3 zl_face_clip(ZlLight light, vec3 forward, vec3 from_light) {
    vec3 right = zl_face_right(forward);
    vec3 local = from_light * mat3(right, cross(forward, right), forward);
    return vec3(local.xy / light.shadow_tangent, ZL_LOCAL_NEAR) / max(local.z, ZL_LOCAL_NEAR);
}

// Texels along a side of each of a light's maps. Bits 24 and up count how often it is halved.
float zl_local_side(ZlLight light) {
    if (!ZL_ALSO_USES(SMALL_SHADOWS)) return zl_view.shadow_sides.y;
    return zl_view.shadow_sides.y / float(1u << (light.shadow_layer >> 24));
}

// A place in the array of local maps.
struct ZlMapPlace {
    vec3 clip;
    float layer;
};

// Small maps fill each layer in Morton order, and the low 24 bits count maps of the light's size.
ZlMapPlace zl_small_map(ZlLight light, float face, vec3 clip) {
    if (!ZL_ALSO_USES(SMALL_SHADOWS)) return ZlMapPlace(clip, float(light.shadow_layer) + face);
    uint halvings = light.shadow_layer >> 24;
    uint map = (light.shadow_layer & 0xFFFFFFu) + uint(face);
    uint layer = map >> 2u * halvings;
    uvec2 code = uvec2(map - (layer << 2u * halvings)) >> uvec2(0u, 1u);
    vec2 tile = vec2(code & 1u | code >> 1 & 2u | code >> 2 & 4u);

    // The filter stays off the neighbours. In 256ths of a texel the sums below are exact, so the
    // result is the same in any tile.
    float side = zl_local_side(light);
    vec2 texel = clamp((clip.xy * 0.5 + 0.5) * side, 2.0, side - 2.0);
    texel = floor(texel * 256.0 + 0.5) / 256.0 + tile * side;
    return ZlMapPlace(vec3(texel / zl_view.shadow_sides.y * 2.0 - 1.0, clip.z), float(layer));
}

float zl_local_shadow(ZlLight light, vec3 from_light, vec3 normal, vec3 to_light) {
    if (ZL_ALSO_USES(LODS))
        from_light += zl_lod_lift(from_light + (light.position - zl_view.eye), normal, to_light);
    ZlShadowFace face = zl_shadow_face(light, from_light);
    from_light += zl_shadow_lift(normal, to_light, face.forward)
                * (2.0 * light.shadow_tangent * length(from_light) / zl_local_side(light));
    ZlMapPlace place = zl_small_map(light, face.index, zl_face_clip(light, face.forward, from_light));
    return zl_filter_shadow(zl_local_shadows, place.clip, place.layer, zl_view.shadow_sides.y);
}

// Takes a vector from the world into the space that zl_local_shadow_tap reads, by `vector * axes`.
// There a light's only map is the cube's +z face.
mat3 zl_shadow_axes(ZlLight light) {
    if (light.shadow_faces > 1u) return mat3(1.0);
    vec3 right = zl_face_right(light.direction);
    return mat3(-right, cross(right, light.direction), light.direction);
}

// For a point in the air, which needs no bias. It is zl_face_clip, by swizzles.
float zl_local_shadow_tap(ZlLight light, vec3 point) {
    vec3 size = abs(point);
    bool is_cube = light.shadow_faces > 1u;
    bool along_x = is_cube && size.x >= max(size.y, size.z);
    bool along_y = is_cube && size.y >= size.z;
    vec3 local = along_x ? vec3(point.z, -point.y, point.x)
               : along_y ? vec3(-point.z, -point.x, point.y)
                         : vec3(-point.xy, point.z);
    bool negative = is_cube && local.z < 0.0;
    if (negative) local.xz = -local.xz;
    float face = (along_x || !is_cube ? 0.0 : along_y ? 2.0 : 4.0) + float(negative);
    vec3 clip = vec3(local.xy / light.shadow_tangent, ZL_LOCAL_NEAR) / max(local.z, ZL_LOCAL_NEAR);
    ZlMapPlace place = zl_small_map(light, face, clip);
    return zl_shadow_tap(zl_local_shadows, place.clip, place.layer);
}

#endif
