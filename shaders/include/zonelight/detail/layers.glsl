// Walks the zones that colour a point, and sums their fog.
#ifndef ZL_LAYERS_GLSL
#define ZL_LAYERS_GLSL

#include <zonelight/fog.glsl>
#include <zonelight/lookup.glsl>

// A point's own layers, and the weights of the eye's, which override or stand in for them.
struct ZlStack {
    ZlLayers own;
    vec4 eye_weights;
};

ZlStack zl_stack(ZlLayers own) {
    if (!ZL_USES(EYE_ZONES)) return ZlStack(own, vec4(0.0));
    own.weights *= max(1.0 - dot(zl_view.override_weights, vec4(1.0)), 0.0);
    bool falls = (zl_view.flags & ZL_VIEW_FALLBACK_CAMERA) != 0u;
    vec4 fallen = falls ? own.weights * vec4(equal(own.zones, uvec4(ZL_DEFAULT_ZONE))) : vec4(0.0);
    own.weights -= fallen;
    return ZlStack(own, zl_view.override_weights + zl_view.eye_weights * dot(fallen, vec4(1.0)));
}

bool zl_weighs(vec4 weights) {
    return any(greaterThan(weights, vec4(0.0)));
}

bool zl_has_layer(ZlStack stack) {
    return !ZL_USES(BLEND) && !ZL_USES(EYE_ZONES)
        || zl_weighs(stack.own.weights + stack.eye_weights);
}

// Takes one layer off the stack, and says whether any is left.
bool zl_take_layer(inout ZlStack stack, out uint zone, out float weight) {
    zone = stack.own.zones.x;
    weight = 1.0;
    if (!ZL_USES(BLEND) && !ZL_USES(EYE_ZONES)) return false;

    bool own = !ZL_USES(EYE_ZONES) || zl_weighs(stack.own.weights);
    vec4 weights = own ? stack.own.weights : stack.eye_weights;
    uvec4 zones = own ? stack.own.zones : zl_view.eye_zones;
    int first = weights.x > 0.0 ? 0 : weights.y > 0.0 ? 1 : weights.z > 0.0 ? 2 : 3;
    vec4 taken = vec4(equal(ivec4(first), ivec4(0, 1, 2, 3)));
    zone = uint(dot(vec4(ivec4(zones)), taken));
    weight = dot(weights, taken);
    stack.own.weights *= own ? 1.0 - taken : vec4(1.0);
    stack.eye_weights *= own ? vec4(1.0) : 1.0 - taken;
    return zl_has_layer(stack);
}

// A colour under fog is colour * seen + color + scatter * the suns' glow.
struct ZlFog {
    float seen;
    vec3 color;
    float scatter;
};

const ZlFog ZL_NO_LAYERS = ZlFog(0.0, vec3(0.0), 0.0);

// `seen` is by distance alone, and `band` by height.
void zl_add_fog(inout ZlFog sum, ZlZone zone, vec3 color, float seen, float band, float weight) {
    seen = min(seen, band);
    sum.seen += weight * seen;
    sum.color += weight * (1.0 - seen) * color;
    sum.scatter += weight * (1.0 - seen) * zone.sun_scatter;
}

// Under a sky the fog turns into it as it closes, blurred until the last, so that no seam shows.
vec3 zl_zone_fog_color(ZlZone zone, vec3 direction, float seen) {
    if (!ZL_USES(SKY) || (zone.flags & ZL_ZONE_SKY) == 0u) return zone.fog_color;
    float blur = sqrt(seen) * float(textureQueryLevels(zl_sky));
    return mix(zl_sky_color(direction, blur), zone.fog_color, smoothstep(0.0, 1.0, seen));
}

float zl_dark_seen(ZlMask mask, ZlZone zone, float depth) {
    float start = (mask.flags & ZL_MASK_FOG_START) != 0u ? mask.fog_start : zone.fog_start;
    float end = (mask.flags & ZL_MASK_FOG_END) != 0u ? mask.fog_end : zone.fog_end;
    return zl_distance_fog(depth, start, end, zl_view.far);
}

vec3 zl_dark_fog_color(ZlMask mask, ZlZone zone, vec3 direction, float seen) {
    if ((mask.flags & ZL_MASK_FOG_COLOR) != 0u) return mask.fog_color;
    return zl_zone_fog_color(zone, direction, seen);
}

#endif
