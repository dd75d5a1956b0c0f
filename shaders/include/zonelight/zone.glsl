// A zone's box, as pure functions. They round as the CPU's queries do.
#ifndef ZL_ZONE_GLSL
#define ZL_ZONE_GLSL

#include <zonelight/types.glsl>

// A world vector along the zone's axes.
vec3 zl_zone_turn(ZlZone zone, vec3 vector) {
    precise vec3 x = zone.axis_x * vector, y = zone.axis_y * vector, z = zone.axis_z * vector;
    precise vec3 turned = vec3(x.x + x.y + x.z, y.x + y.y + y.z, z.x + z.y + z.z);
    return turned;
}

// The world point anchor + offset, in metres along the zone's axes.
vec3 zl_zone_local(ZlZone zone, vec3 anchor, vec3 offset) {
    precise vec3 from_origin = (anchor - zone.origin) + offset;
    return zl_zone_turn(zone, from_origin);
}

// Metres outside the box along each axis; not positive inside it.
vec3 zl_zone_past(ZlZone zone, vec3 local) {
    return max(zone.box_min - local, local - zone.box_max);
}

bool zl_zone_holds(ZlZone zone, vec3 local) {
    return all(lessThanEqual(zl_zone_past(zone, local), vec3(0.0)));
}

// 1 inside, and 0 from `blend` metres outside.
float zl_zone_weight(ZlZone zone, vec3 local) {
    // From the far end, where `1 - smoothstep` would round a faint layer away.
    vec3 t = clamp(1.0 - zl_zone_past(zone, local) / max(zone.blend, 1e-30), 0.0, 1.0);
    vec3 fade = t * t * (3.0 - 2.0 * t);
    return fade.x * fade.y * fade.z;
}

// 0 to 1 across the box along each axis, held at its faces.
vec3 zl_zone_fraction(ZlZone zone, vec3 local) {
    return clamp((local - zone.box_min) / max(zone.box_max - zone.box_min, 1e-30), 0.0, 1.0);
}

// Where a ray, given in the zone's space, enters and leaves the box. It misses if x >= y.
vec2 zl_zone_crossing(ZlZone zone, vec3 origin, vec3 direction) {
    // A ray along a face then meets it very far away, rather than at 0 / 0.
    vec3 inverse = 1.0 / mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
    vec3 a = (zone.box_min - origin) * inverse, b = (zone.box_max - origin) * inverse;
    vec3 enter = min(a, b), leave = max(a, b);
    return vec2(max(enter.x, max(enter.y, enter.z)), min(leave.x, min(leave.y, leave.z)));
}

bool zl_outranks(uvec3 a, uvec3 b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

#endif
