// Point and spot lights' light in the air.
//
// A ray is cut to each light's sphere and cone, and then stepped by the angle that it turns through
// as the light sees it. The inverse square is integrated exactly over each step, so that passing
// close to a lamp is as smooth as passing far from it.
#ifndef ZL_HALOS_GLSL
#define ZL_HALOS_GLSL

#include <zonelight/detail/lights.glsl>
#include <zonelight/detail/piece.glsl>

// Square metres added to the distance squared, so that a lamp's own place is not infinitely bright.
const float ZL_LAMP_SOFTENING = 0.01;
// The most radians a step, and the most that it may be of the distance to the light.
const float ZL_WIDEST_TURN = 0.35, ZL_LONGEST_LAMP_STEP = 0.4;
// The fewest steps across a light's range, and from a spot's axis to its edge.
const float ZL_STEPS_A_CHORD = 5.0, ZL_STEPS_A_CONE = 6.0, ZL_STEPS_A_SHADOWED_CONE = 12.0;
// Radians between samples of a shadow, in the brightest halos and the faintest. In between, it is
// the third number over the root of the halo's light a radian, which keeps a band equally faint.
const float ZL_FINEST_SHADOW_TURN = 0.025, ZL_WIDEST_SHADOW_TURN = 0.1, ZL_SHADOW_BAND = 0.008;

// A ray as it passes one light.
struct ZlPassing {
    float nearest; // metres along the ray
    vec3 aside;    // from the light to the ray there
    vec2 chord;    // the span that the light reaches, in metres from there
};

// Seen from the light, a ray sweeps half of a great circle, of which the cone holds one arc.
vec2 zl_cone_span(ZlLight light, ZlRay ray, vec3 aside) {
    float gap = max(length(aside), 1e-6);
    vec2 axis = vec2(dot(aside, light.direction) / gap, dot(ray.direction, light.direction));
    float cosine = light.cos_outer, sine_squared = dot(axis, axis) - cosine * cosine;
    vec2 across = vec2(-axis.y, axis.x) * sqrt(max(sine_squared, 0.0));
    vec2 first = axis * cosine - across, last = axis * cosine + across;
    if (sine_squared <= 0.0 || first.x <= 0.0 && last.x <= 0.0) return ZL_NO_SPAN;
    return vec2(first.x > 0.0 ? gap * first.y / max(first.x, 1e-20) : -ZL_ENDLESS,
                last.x > 0.0 ? gap * last.y / max(last.x, 1e-20) : ZL_ENDLESS);
}

bool zl_is_spot(ZlLight light) {
    return ZL_USES(SPOTS) && light.cos_outer > -0.5;
}

ZlPassing zl_passing(ZlLight light, ZlRay ray) {
    vec3 from_light = ray.origin - (light.position - zl_view.eye);
    float nearest = -dot(from_light, ray.direction);
    vec3 aside = from_light + ray.direction * nearest;
    float inside = light.range * light.range - dot(aside, aside);
    vec2 chord = inside > 0.0 ? vec2(-1.0, 1.0) * sqrt(inside) : ZL_NO_SPAN;
    if (zl_is_spot(light)) chord = zl_common_span(chord, zl_cone_span(light, ray, aside));
    return ZlPassing(nearest, aside, chord);
}

// Radians a step. `gap` is metres from the light to the ray.
float zl_lamp_turn(ZlLight light, ZlPiece piece, float gap) {
    ZlScatterers kinds = piece.scatterers;
    float turn = min(ZL_WIDEST_TURN, 0.5 * (1.0 - zl_greatest(abs(kinds.anisotropy))));
    bool casts = ZL_USES(LOCAL_SHADOWS) && light.shadow_faces > 0u;
    if (zl_is_spot(light)) {
        float sin_outer = sqrt(max(1.0 - light.cos_outer * light.cos_outer, 1e-6));
        turn = min(turn, sin_outer / (casts ? ZL_STEPS_A_SHADOWED_CONE : ZL_STEPS_A_CONE));
    }
    if (!casts) return turn;

    vec3 scattered = kinds.strength * vec3(1.0) * piece.transmittance * light.radiance;
    float shown = zl_greatest(scattered) * light.scatter * zl_view.exposure;
    float for_shadows = ZL_SHADOW_BAND * inversesqrt(shown / (4.0 * ZL_PI * gap) + 1e-12);
    for_shadows = clamp(for_shadows, ZL_FINEST_SHADOW_TURN, ZL_WIDEST_SHADOW_TURN);
    return min(turn, for_shadows * zl_view.lit_air.coarseness);
}

// What reaches the eye of one light from each scatterer, were its strength 1.
mat3 zl_lamp_in_air(ZlLight light, ZlPassing passing, ZlRay ray, ZlPiece piece) {
    vec2 span = zl_common_span(passing.chord, vec2(piece.start, piece.end) - passing.nearest);
    float aside_squared = dot(passing.aside, passing.aside);
    float gap_squared = aside_squared + ZL_LAMP_SOFTENING, gap = sqrt(gap_squared);
    float turn_per_gap = zl_lamp_turn(light, piece, gap) / gap;
    float longest = max((passing.chord.y - passing.chord.x) / ZL_STEPS_A_CHORD, 1e-3 * gap);

    mat3 axes = zl_shadow_axes(light);
    vec3 map_aside = passing.aside * axes, map_direction = ray.direction * axes;

    mat3 sum = mat3(0.0);
    float at = span.x, reach = sqrt(gap_squared + at * at);
    while (at < span.y) {
        float stride = min(reach * min(ZL_LONGEST_LAMP_STEP, turn_per_gap * reach), longest);
        stride = max(min(stride, zl_optical_stride(piece, passing.nearest + at)), 1e-5 * reach);
        float next = min(at + stride, span.y), next_reach = sqrt(gap_squared + next * next);
        // The integral of the inverse square is the angle over the gap, here from the angle's sine.
        float weight = (next - at) / (reach * next_reach), sine = weight * gap;
        weight *= 1.0 + sine * sine / 6.0;

        // The rest is taken on the line that halves that angle.
        float middle = (at * next_reach + next * reach) / (reach + next_reach);
        vec3 from_light = passing.aside + ray.direction * middle;
        float squared = max(aside_squared + middle * middle, 1e-12), inverse = inversesqrt(squared);
        weight *= zl_window(light, squared, from_light * -inverse);
        if (ZL_USES(LOCAL_SHADOWS) && light.shadow_faces > 0u)
            weight *= zl_local_shadow_tap(light, map_aside + map_direction * middle);
        sum += outerProduct(zl_transmittance_at(piece, passing.nearest + middle) * weight,
                            zl_phases(piece.scatterers.anisotropy, -middle * inverse));
        at = next;
        reach = next_reach;
        ZL_AGAIN_IF(at < span.y);
    }
    vec3 reached = zl_reached(piece.scatterers, light.light_mask);
    return matrixCompMult(sum, outerProduct(light.radiance * light.scatter, reached));
}

bool zl_lights_piece(ZlLight light, ZlPassing passing, ZlPiece piece) {
    vec2 span = zl_common_span(passing.chord, vec2(piece.start, piece.end) - passing.nearest);
    // Binning has tested the view mask of all but those that overflow the list.
    return span.x < span.y && light.scatter > 0.0 && (light.view_mask & zl_view.view_mask) != 0u;
}

mat3 zl_lamps_in_air(ZlRay ray, ZlPiece piece) {
    mat3 sum = mat3(0.0);
    if (!ZL_USES(LOCAL_LIGHTS)) return sum;
    ZlList list = zl_light_list(ray);
    uint place = 0u;
    while (place < list.count) {
        // Each ray first finds its next light, so that neighbours integrate together.
        uint index = 0u;
        ZlPassing passing = ZlPassing(0.0, vec3(0.0), ZL_NO_SPAN);
        while (place < list.count) {
            index = zl_list_item(list, place++);
            passing = zl_passing(zl_read_light(index), ray);
            bool found = zl_lights_piece(zl_read_light(index), passing, piece);
            if (!found) passing.chord = ZL_NO_SPAN;
            ZL_AGAIN_IF(!found && place < list.count);
        }
        if (passing.chord.x < passing.chord.y)
            sum += zl_lamp_in_air(zl_read_light(index), passing, ray, piece);
        ZL_AGAIN_IF(place < list.count);
    }
    return sum;
}

#endif
