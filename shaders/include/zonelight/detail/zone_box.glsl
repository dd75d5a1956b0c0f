// A zone's bounding box, which carries its gradient, 3D textures and parallax. zone_box.rs is the
// CPU's side, and zone.glsl describes the functions that are public.
#ifndef ZL_ZONE_BOX_GLSL
#define ZL_ZONE_BOX_GLSL

#include <zonelight/detail/obb.glsl>
#include <zonelight/types.glsl>

vec3 zl_zone_turn(ZlZone zone, vec3 vector) {
#if defined(ZL_OWN_SHADER) && !defined(ZL_ROUNDS_AS_THE_CPU)
    // A pixel's place is not exact anyway, so its multiplies and adds may fuse.
    return vector * mat3(zone.axis_x, zone.axis_y, zone.axis_z);
#else
    precise vec3 x = zone.axis_x * vector, y = zone.axis_y * vector, z = zone.axis_z * vector;
    precise vec3 turned = vec3(x.x + x.y + x.z, y.x + y.y + y.z, z.x + z.y + z.z);
    return turned;
#endif
}

// The inverse of zl_zone_turn.
vec3 zl_zone_unturn(ZlZone zone, vec3 local) {
    return mat3(zone.axis_x, zone.axis_y, zone.axis_z) * local;
}

vec3 zl_zone_local(ZlZone zone, vec3 anchor, vec3 offset) {
    precise vec3 from_origin = (anchor - zone.origin) + offset;
    return zl_zone_turn(zone, from_origin);
}

vec3 zl_zone_past(ZlZone zone, vec3 local) {
    return max(zone.box_min - local, local - zone.box_max);
}

vec3 zl_zone_fraction(ZlZone zone, vec3 local) {
    return clamp((local - zone.box_min) / max(zone.box_max - zone.box_min, 1e-30), 0.0, 1.0);
}

vec2 zl_zone_crossing(ZlZone zone, vec3 origin, vec3 direction) {
    // A ray along a face then meets it very far away, rather than at 0 / 0.
    vec3 inverse = 1.0 / mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
    vec3 a = (zone.box_min - origin) * inverse, b = (zone.box_max - origin) * inverse;
    vec3 enter = min(a, b), leave = max(a, b);
    return vec2(max(enter.x, max(enter.y, enter.z)), min(leave.x, min(leave.y, leave.z)));
}

// With each face moved out by `margin` metres.
ZlObb zl_zone_bounds(ZlZone zone, float margin) {
    vec3 center = zl_zone_unturn(zone, 0.5 * (zone.box_min + zone.box_max));
    vec3 extent = 0.5 * (zone.box_max - zone.box_min) + margin;
    mat3 half_edges = mat3(zone.axis_x * extent.x, zone.axis_y * extent.y, zone.axis_z * extent.z);
    return ZlObb(zone.origin, center, half_edges);
}

// Box projection: the world vector from the cube's origin to where a ray from `local` leaves it.
vec3 zl_zone_parallax(ZlZone zone, vec3 local, vec3 world_direction) {
    vec3 from = clamp(local, zone.box_min, zone.box_max);
    vec3 along = zl_zone_turn(zone, world_direction);
    vec3 wall = from + along * zl_zone_crossing(zone, from, along).y;
    return zl_zone_unturn(zone, wall - zone.cube_origin);
}

bool zl_zone_holds(ZlZone zone, vec3 local) {
    return all(lessThanEqual(zl_zone_past(zone, local), vec3(0.0)));
}

float zl_zone_weight(ZlZone zone, vec3 local) {
    // `1 - smoothstep`, computed from the outer edge so that small weights do not round to 0.
    vec3 t = clamp(1.0 - zl_zone_past(zone, local) / max(zone.blend, 1e-30), 0.0, 1.0);
    vec3 fade = t * t * (3.0 - 2.0 * t);
    return fade.x * fade.y * fade.z;
}

#endif
