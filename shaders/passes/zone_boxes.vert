#version 460
// The twelve edges of each zone's box, with an instance for each zone after the default.

#include <zonelight/bindings.glsl>

#include "../common/debug_view.glsl"

layout(location = 0) flat out vec3 color;

void main() {
    uint number = uint(gl_InstanceIndex) + 1u;
    ZlZone zone = zl_zones[number];
    int axis = gl_VertexIndex / 8;
    bvec3 high = notEqual(ivec3(gl_VertexIndex) >> (ivec3(3, 4, 5) - axis) % 3 & 1, ivec3(0));
    vec3 corner =
        mat3(zone.axis_x, zone.axis_y, zone.axis_z) * mix(zone.box_min, zone.box_max, high);
    color = 0.35 + 0.65 * zone_color(number);
    // A zone that is disabled or removed has a serial of 0, and is put outside the view.
    gl_Position = zone.rank.z == 0u
                    ? vec4(2.0, 2.0, 2.0, 1.0)
                    : zl_view.clip_from_offset * vec4((zone.origin - zl_view.eye) + corner, 1.0);
}
