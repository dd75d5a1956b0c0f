// A zone's box, as pure functions. They round as the CPU's queries do. For a zone of any shape,
// lookup.glsl has zl_shape_holds() and zl_shape_weight().
#ifndef ZL_ZONE_GLSL
#define ZL_ZONE_GLSL

#include <zonelight/types.glsl>

// A world vector along the zone's axes.
vec3 zl_zone_turn(ZlZone zone, vec3 vector);
// The world point anchor + offset, in metres along the zone's axes.
vec3 zl_zone_local(ZlZone zone, vec3 anchor, vec3 offset);
// Metres outside the box along each axis; not positive inside it.
vec3 zl_zone_past(ZlZone zone, vec3 local);
// 0 to 1 across the box along each axis, clamped at its faces.
vec3 zl_zone_fraction(ZlZone zone, vec3 local);
// Where a ray, given in the zone's space, enters and leaves the box. It misses if x >= y.
vec2 zl_zone_crossing(ZlZone zone, vec3 origin, vec3 direction);
bool zl_zone_holds(ZlZone zone, vec3 local);
// 1 inside, and 0 from `blend` metres outside.
float zl_zone_weight(ZlZone zone, vec3 local);

#include <zonelight/detail/zone_box.glsl>

bool zl_outranks(uvec3 a, uvec3 b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

#endif
