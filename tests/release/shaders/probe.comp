#version 460
// Reads zonelight's set, both directly and through the includes' functions.

#define ZL_SET 1
#include <zonelight/bindings.glsl>
#include <zonelight/fog.glsl>
#include <zonelight/haze.glsl>
#include <zonelight/lookup.glsl>
#include <zonelight/zone.glsl>

layout(local_size_x = 1) in;
layout(set = 0, binding = 0) writeonly buffer Answers { vec4 answers[]; };

void main() {
    const vec3 UP = vec3(0.0, 1.0, 0.0);
    vec3 middle = zl_offset(vec3(0.0));
    ZlZone room = zl_zones[zl_classifications[0].zone];
    vec3 local = zl_zone_local(room, zl_view.eye, middle);
    ZlAir air = zl_add_haze(ZL_CLEAR_AIR, vec3(1.0), vec3(0.5), 2.0);

    answers[0].xyz = zl_view.eye;
    answers[1].xyz = vec3(zl_view.size, zl_view.far);
    answers[2].xyz = room.ambient;
    answers[3].xyz = vec3(zl_zone_of(0u, middle, UP), zl_zone_of(1u, middle, UP),
                          zl_zone_of(ZL_NO_OBJECT, middle, UP));
    answers[4].xyz = vec3(zl_zone_weight(room, local), zl_zone_crossing(room, local, UP));
    answers[5].xyz = zl_zone_volume(1u, middle).rgb;
    answers[6].xyz = zl_zone_cube(ZL_DEFAULT_ZONE, UP, 0.0).rgb;
    answers[7].xyz = zl_zone_irradiance(ZL_DEFAULT_ZONE, UP);
    answers[8].xyz = vec3(zl_mask(middle).lit, zl_mask(middle).fill, zl_height(middle));
    answers[9].xyz = zl_lights[0].position;
    answers[10].xyz = vec3(zl_distance_fog(4.0, room.fog_start, room.fog_end, zl_view.far),
                           air.transmittance.x, air.color.x);
    answers[11].xyz = textureLod(zl_zone_cubes, vec4(UP, zl_zones[0].cube_layer), 0.0).rgb;
}
