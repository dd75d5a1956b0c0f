#version 460
// The twelve edges of each zone's box, with an instance for each zone after the default.

#include <zonelight/bindings.glsl>
#include <zonelight/zone.glsl>

#include "../common/debug_view.glsl"

layout(location = 0) flat out vec3 color;

void main() {
    uint number = uint(gl_InstanceIndex) + 1u;
    ZlZone zone = zl_zones[number];
    int axis = gl_VertexIndex / 8;
    bvec3 high = notEqual(ivec3(gl_VertexIndex) >> (ivec3(3, 4, 5) - axis) % 3 & 1, ivec3(0));
    vec3 corner = zl_zone_corner(zone, high, zl_view.eye);
    color = 0.35 + 0.65 * zone_color(number);
    // A zone that is disabled or removed has a serial of 0, and is put outside the view.
    bool exists = zone.rank.z != 0u;
    gl_Position = exists ? zl_view.clip_from_offset * vec4(corner, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
