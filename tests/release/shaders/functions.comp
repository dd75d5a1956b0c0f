#version 460
// Calls every function of the public includes.

#include <zonelight/bindings.glsl>
#include <zonelight/features.glsl>
#include <zonelight/fog.glsl>
#include <zonelight/forward.glsl>
#include <zonelight/gbuffer.glsl>
#include <zonelight/ground_fog.glsl>
#include <zonelight/haze.glsl>
#include <zonelight/light_mask.glsl>
#include <zonelight/lookup.glsl>
#include <zonelight/surface.glsl>
#include <zonelight/types.glsl>
#include <zonelight/zone.glsl>

layout(local_size_x = 1) in;

void main() {
    bool b = ZL_USES(MASK) && ZL_FEATURES != 0u;
    uint u = ZL_NO_OBJECT;
    float f = ZL_PI + ZL_PIXEL_ZONING_STEP + ZL_ROUGHEST_LEVEL;
    vec2 v2 = vec2(1.0);
    vec3 v3 = vec3(1.0);
    vec4 v4 = vec4(1.0);

    ZlSurface surface = zl_surface(u, v3, zl_unit(v3, v3), v3);
    v3 = zl_light(surface);
    mat2x3 seen = zl_light_and_air(surface);
    v4 = zl_forward(surface, f) + zl_forward_additive(surface, f);

    uvec4 texel;
    uvec2 extras;
    zl_pack_gbuffer(surface, texel, extras);
    surface = zl_unpack_gbuffer(texel, v3);
    zl_unpack_extras(texel, extras, surface);
    v3 = zl_unpack_normal(zl_pack_normal(v3)) + zl_unpack_light(zl_pack_light(v3));
    v3 = zl_from_octahedral(v2);

    v3 = zl_offset(v3);
    ZlPlace place = zl_place(u, v3, v3);
    u = zl_or_fallback(zl_zone_of(u, v3, v3)) + place.zone + place.light_mask;
    v4 = zl_zone_cube(u, v3, f) + zl_zone_volume(u, v3);
    v3 = zl_zone_irradiance(u, v3);
    f = zl_height(v3);

    ZlZone zone = zl_zones[u];
    v3 = zl_zone_turn(zone, v3) + zl_zone_local(zone, v3, v3);
    v3 = zl_zone_past(zone, v3) + zl_zone_fraction(zone, v3);
    b = zl_zone_holds(zone, v3) && zl_outranks(zone.rank, zone.rank);
    f = zl_zone_weight(zone, v3);
    v2 = zl_zone_crossing(zone, v3, v3);

    f = zl_distance_fog(f, f, f, f) + zl_height_fog(f, f, f, f);
    v3 = zl_sun_glow(zl_suns[0], v3);
    ZlAir air = zl_add_haze(ZlAir(v3, v3), v3, v3, f);
    air = ZL_CLEAR_AIR;

    ZlMaskSample mask = b ? zl_mask(v3) : zl_mask_in_pixel(v3, mat2(1.0));
    mask = ZL_NO_MASK;
    f = zl_smoothstep(f, f, f) + zl_lit_share(zl_view.mask, f, f);
    v3 = zl_mask_finish(zl_view.mask, mask, v3, v3);

    ZlGroundFog fog = zl_view.ground_fog;
    v2 = zl_ground_fog_edges(fog, f, zl_billow(fog, v2));
    f = zl_ground_fog_profile(fog, v2, v2) + zl_mean_ramp(f, f, zl_ground_fog_edges_overlap(fog));

    v4 = textureLod(zl_zone_cubes, v4, f) + textureLod(zl_zone_volumes, v3, f);
    v4 = textureLod(zl_sky, v3, f) + textureLod(zl_mask_map, v2, f) + textureLod(zl_sun_map, v2, f);
    v4 = textureLod(zl_ground_map, v2, f) + textureLod(zl_explored_map, v2, f);
    f = textureGrad(zl_sun_shadows, v4, v2, v2) + textureGrad(zl_local_shadows, v4, v2, v2);
    v3 = zl_lights[zl_classifications[u].zone].radiance + zl_sun_cascades[0].right.xyz;
}
