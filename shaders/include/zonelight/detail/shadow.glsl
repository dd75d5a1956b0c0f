// Reads the suns' cascades and the local lights' maps. In both, greater depth is nearer the light.
#ifndef ZL_SHADOW_GLSL
#define ZL_SHADOW_GLSL

#include <zonelight/bindings.glsl>

// The last share of each cascade's depth, over which it fades into the next.
const float ZL_CASCADE_FADE = 0.1;
// Metres from a local light at which its maps' depth is 1.
const float ZL_LOCAL_NEAR = 0.02;

// A tent three texels wide, from four bilinear comparisons. `clip` is x, y and depth.
float zl_filter_shadow(sampler2DArrayShadow maps, vec3 clip, float layer, float side) {
    vec2 texel = (clip.xy * 0.5 + 0.5) * side + 0.5;
    vec2 corner = floor(texel), t = texel - corner;
    vec2 low_weight = 3.0 - 2.0 * t, high_weight = 1.0 + 2.0 * t;
    vec2 low = (corner - 1.5 + (2.0 - t) / low_weight) / side;
    vec2 high = (corner + 0.5 + t / high_weight) / side;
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

float zl_sun_shadow(ZlSun sun, vec3 offset, vec3 normal) {
    ZlSunShadow shadow = zl_view.sun_shadow;
    if (ZL_USES(MORE_SUNS)) shadow = zl_sun_cascades[sun.shadow];
    mat3 axes = mat3(shadow.right.xyz, shadow.up.xyz, sun.to_sun);
    vec3 point = offset * axes;
    vec3 lift = zl_shadow_lift(normal, sun.to_sun, sun.to_sun) * axes;
    lift *= 2.0 / zl_view.shadow_sides.x;

    // The share that is left for the cascades after each; after the last, all is lit.
    vec4 ends = zl_view.cascade_ends;
    vec4 fades = (ends - shadow.right.w) * ZL_CASCADE_FADE;
    vec4 beyond = clamp((dot(offset, zl_view.forward) - ends) / fades + 1.0, 0.0, 1.0);
    vec4 weights = vec4(1.0, beyond.xyz) - beyond;
    float lit = beyond.w;
    while (any(greaterThan(weights, vec4(0.0)))) {
        float cascade = weights.x > 0.0 ? 0.0 : weights.y > 0.0 ? 1.0 : weights.z > 0.0 ? 2.0 : 3.0;
        vec4 chosen = vec4(equal(vec4(cascade), vec4(0.0, 1.0, 2.0, 3.0)));
        vec4 shift_scale = shadow.cascades * chosen;
        vec3 clip = shift_scale.xyz + (point * shift_scale.w + lift) * vec3(1.0, 1.0, 0.5);
        float layer = float(4 * sun.shadow) + cascade;
        lit += dot(weights, chosen)
             * zl_filter_shadow(zl_sun_shadows, clip, layer, zl_view.shadow_sides.x);
        weights *= 1.0 - chosen;
        ZL_AGAIN_IF(any(greaterThan(weights, vec4(0.0))));
    }
    return lit;
}

float zl_local_shadow(ZlLight light, vec3 from_light, vec3 normal, vec3 to_light) {
    float side = zl_view.shadow_sides.y;
    vec3 size = abs(from_light), forward = light.direction;
    float face = 0.0;
    if (light.shadow_faces > 1u) {
        vec3 axis = size.x >= max(size.y, size.z) ? vec3(1, 0, 0)
                  : size.y >= size.z              ? vec3(0, 1, 0)
                                                  : vec3(0, 0, 1);
        bool negative = dot(axis, from_light) < 0.0;
        forward = negative ? -axis : axis;
        face = dot(axis, vec3(0.0, 2.0, 4.0)) + float(negative);
    }
    from_light += zl_shadow_lift(normal, to_light, forward)
                * (2.0 * light.shadow_tangent * length(from_light) / side);
    vec3 right = normalize(cross(forward, abs(forward.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    vec3 local = from_light * mat3(right, cross(forward, right), forward);
    vec3 clip = vec3(local.xy / light.shadow_tangent, ZL_LOCAL_NEAR) / max(local.z, ZL_LOCAL_NEAR);
    return zl_filter_shadow(zl_local_shadows, clip, float(light.shadow_layer) + face, side);
}

#endif
