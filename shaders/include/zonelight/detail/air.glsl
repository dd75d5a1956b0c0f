// The haze and ground fog between the eye and a point.
#ifndef ZL_AIR_GLSL
#define ZL_AIR_GLSL

#include <zonelight/detail/layers.glsl>
#include <zonelight/detail/lights.glsl>
#include <zonelight/detail/march.glsl>

// Each zone that a ray crosses adds at most two stretches, so the nearest 64 are always drawn.
const uint ZL_MOST_STRETCHES = 129u;

// A length of ray in one kind of air.
struct ZlStretch {
    float end;
    uint zone; // whose haze it is
    bool sheltered;
};

struct ZlAirPath {
    ZlAir air;
    float ground_fog; // its opacity
    bool dropped;     // the ray had more than ZL_MOST_STRETCHES
};

ZlStretch zl_stretch(ZlRay ray, ZlList list, float start, float end) {
    ZlStretch stretch = ZlStretch(end, ZL_DEFAULT_ZONE, false);
    uint index = 0u;
    while (ZL_USES(AIR_ZONES) && index < list.count) {
        uint item = zl_list_item(list, index);
        uint number = zl_air_zones[item];
        ZlZone zone = zl_read_zone(number);
        vec3 origin = zl_zone_local(zone, zl_view.eye, ray.origin);
        vec3 direction = zl_zone_turn(zone, ray.direction);
        vec2 crossing;
        if (zl_zone_next_crossing(zone, origin, direction, start, crossing)) {
            bool inside = crossing.x <= start;
            bool shelters = item < zl_view.bins.shelter_count;
            stretch.end = min(stretch.end, inside ? crossing.y : crossing.x);
            if (inside && shelters) stretch.sheltered = true;
            if (inside && !shelters) stretch.zone = number;
        }
        // Zones that rank below the one that holds this stretch cannot end it.
        ZL_AGAIN_IF(++index < list.count && stretch.zone == ZL_DEFAULT_ZONE);
    }
    return stretch;
}

void zl_cross_stretch(inout ZlMarch sum, ZlRay ray, float start, ZlStretch stretch) {
    vec3 color = vec3(0.0), density = vec3(0.0);
    if (ZL_USES(HAZE)) {
        color = zl_read_zone(stretch.zone).haze_color;
        density = zl_read_zone(stretch.zone).haze_density;
    }
    if (ZL_USES(GROUND_FOG) && !stretch.sheltered && zl_view.ground_fog.density > 0.0) {
        vec2 span = clamp(zl_ground_fog_span(ray), start, stretch.end);
        if (span.x < span.y) {
            if (ZL_USES(HAZE)) sum.air = zl_add_haze(sum.air, color, density, span.x - start);
            zl_march(sum, ray, span.x, span.y, color, density);
            start = span.y;
        }
    }
    if (ZL_USES(HAZE)) sum.air = zl_add_haze(sum.air, color, density, stretch.end - start);
}

// Applies the unlit area's distance fog to the ground fog. The march gives the mean and variance of
// the distance at which the ray met ground fog, so fog is sampled one deviation to either side. It
// uses the zone at the mean: with the surface's zone, hidden geometry would show through.
vec3 zl_fogged_ground_fog(ZlMarch sum, ZlRay ray, float end) {
    vec2 moments = sum.moments / max(sum.fog_opacity.g, 1e-20);
    vec3 met = ray.origin + ray.direction * moments.x;
    // Both points stay on the ray: past its end, fog has closed.
    float room = 0.999 * min(moments.x, end - moments.x);
    vec3 spread = ray.direction * min(sqrt(max(moments.y - moments.x * moments.x, 0.0)), room);
    vec2 depths = vec2(zl_fog_depth(met - spread), zl_fog_depth(met + spread));

    ZlLayers layers = zl_one_layer(ZL_DEFAULT_ZONE);
    if (ZL_USES(GROUND_FOG_ZONES)) zl_find_zones(zl_view.eye, met, ~0u, layers);
    ZlStack stack = zl_stack(layers);
    ZlFog fog = ZL_NO_LAYERS;
    while (zl_has_layer(stack)) {
        uint number;
        float weight;
        bool more = zl_take_layer(stack, number, weight);
        ZlZone zone = zl_read_zone(number);
        float seen = 0.5 * (zl_dark_seen(zone, depths.x) + zl_dark_seen(zone, depths.y));
        zl_add_fog(fog, zone, zl_dark_fog_color(zone, ray.direction, seen), seen, 1.0, weight);
        ZL_AGAIN_IF(more);
    }

    vec3 added = fog.color;
    if (ZL_USES(SUN_SCATTER)) added += fog.scatter * zl_mask(met).sun * zl_suns_glow(ray.direction);
    return sum.fog_color * fog.seen + sum.fog_opacity * added;
}

ZlAirPath zl_air(ZlRay ray, float metres) {
    if (!ZL_USES(HAZE) && !ZL_USES(GROUND_FOG)) return ZlAirPath(ZL_CLEAR_AIR, 0.0, false);
    metres = min(metres, zl_view.far * ray.metres_per_depth);
    ZlMarch sum = zl_begin_march(ray, metres);
    ZlList list = zl_air_list(ray);
    float start = 0.0;
    uint stretches = 0u;
    bool dropped = false;
    while (start < metres) {
        dropped = ZL_USES(AIR_ZONES) && stretches++ == ZL_MOST_STRETCHES;
        if (dropped) list.count = 0u;
        ZlStretch stretch = zl_stretch(ray, list, start, metres);
        zl_cross_stretch(sum, ray, start, stretch);
        start = stretch.end;
        ZL_AGAIN_IF(ZL_USES(AIR_ZONES) && start < metres && zl_lets_through(sum));
    }

    if (ZL_USES(GROUND_FOG) && sum.fog_opacity.g > 0.0) {
        // The fog takes the last of the light by degrees, so that no line shows where marching
        // stopped, and nothing behind it is bright enough to shine through.
        vec3 closed = min(sum.air.transmittance, ZL_OPAQUE * sum.fog_opacity.g);
        sum.air.color += zl_fogged_ground_fog(sum, ray, metres)
                       * (1.0 + closed / max(sum.fog_opacity, closed + 1e-20));
        sum.air.transmittance -= closed;
    }
    return ZlAirPath(sum.air, sum.fog_opacity.g, dropped);
}

#endif
