// One call each for a surface's zone, that zone's textures, and the mask.
#ifndef ZL_LOOKUP_GLSL
#define ZL_LOOKUP_GLSL

#include <zonelight/detail/masks.glsl>
#include <zonelight/detail/probes.glsl>
#include <zonelight/detail/reads.glsl>
#include <zonelight/detail/zone_index.glsl>

// Metres along its normal at which a surface is zoned by pixel, and given its mask.
const float ZL_PIXEL_ZONING_STEP = 0.01;
// The cubes' level for a roughness of 1.
const float ZL_ROUGHEST_LEVEL = 3.0;

// Where a surface lies among the zones.
struct ZlPlace {
    uint zone;       // the best that holds it
    uint light_mask; // final
    ZlLayers layers; // the zones that blend there
};

// From a world position. Far from the origin, subtract zl_view.eye before adding anything small.
vec3 zl_offset(vec3 world) {
    return world - zl_view.eye;
}

// `zone`, or the camera's zone if `zone` is the default and the view falls back to the camera's.
uint zl_or_fallback(uint zone) {
    bool falls = ZL_USES(EYE_ZONES) && (zl_view.flags & ZL_VIEW_FALLBACK_CAMERA) != 0u;
    return falls && zone == ZL_DEFAULT_ZONE ? zl_view.camera_zone : zone;
}

ZlPlace zl_place(uint object, vec3 offset, vec3 normal) {
    bool known = object < zl_view.object_count;
    ZlClassification found = zl_read_classification(known ? object : 0u);
    ZlPlace place = ZlPlace(found.zone, found.light_mask, zl_one_layer(found.zone));
    if (ZL_USES(BLEND)) place.layers = zl_unpack_layers(found.layer_zones, found.layer_weights);

    if (ZL_USES(PIXEL_ZONING) && (!known || found.zoning == ZL_ZONING_PIXEL)) {
        vec3 before = offset + normal * ZL_PIXEL_ZONING_STEP;
        place.zone =
            zl_find_zones(zl_view.eye, before, known ? found.own_zone_mask : ~0u, place.layers);
    }
    place.zone = zl_or_fallback(place.zone);
    if (ZL_USES(PIXEL_ZONING) || ZL_USES(EYE_ZONES)) {
        place.light_mask =
            (known ? found.own_light_mask : ~0u) & zl_read_zone(place.zone).light_mask;
    }
    return place;
}

// The number of the zone that a surface lies in, by its object's zoning.
uint zl_zone_of(uint object, vec3 offset, vec3 normal) {
    return zl_place(object, offset, normal).zone;
}

// Whether a zone's shape holds a point.
bool zl_shape_holds(uint number, vec3 offset) {
    ZlZone zone = zl_read_zone(number);
    return zl_shape_presence(zone, zl_zone_local(zone, zl_view.eye, offset)).holds;
}

// A zone's own weight at a point, by its shape and its blend: 1 where it is whole, 0 where gone.
float zl_shape_weight(uint number, vec3 offset) {
    ZlZone zone = zl_read_zone(number);
    return zl_shape_presence(zone, zl_zone_local(zone, zl_view.eye, offset)).weight;
}

// The zone whose fog and height fog a zone shows: itself, unless it inherits them.
ZlZone zl_fog_zone(uint number) {
    return zl_read_zone(ZL_ALSO_USES(INHERITED_FOG) ? zl_read_zone(number).fog_zone : number);
}

// From a world direction to one in a zone's cube, which may be turned.
vec3 zl_into_cube(ZlZone zone, vec3 direction) {
    if (!ZL_ALSO_USES(TUNED_TEXTURES)) return direction;
    vec2 turn = unpackSnorm2x16(zone.texture_turn);
    direction.xz = mat2(turn.x, turn.y, -turn.y, turn.x) * direction.xz;
    return direction;
}

// With the zone's intensity and tint.
vec4 zl_tuned(ZlZone zone, vec4 texel) {
    return ZL_ALSO_USES(TUNED_TEXTURES) ? vec4(texel.rgb * zone.texture_gain, texel.a) : texel;
}

// The sky along a world direction, at a mipmap level.
vec3 zl_sky_color(vec3 direction, float level) {
    ZlZone zone = zl_read_zone(ZL_DEFAULT_ZONE);
    return zl_tuned(zone, textureLod(zl_sky, zl_into_cube(zone, direction), level)).rgb;
}

// What a white matte surface reflects of a zone's probes. Zero if it has none.
vec3 zl_zone_probes(uint zone, vec3 offset, vec3 normal) {
    return ZL_ALSO_USES(PROBES) ? zl_probe_light(zl_read_zone(zone), offset, normal) : vec3(0.0);
}

// A zone's cube along a world direction, blurred for `roughness`. Zero if it has none.
vec4 zl_zone_cube(uint zone, vec3 direction, float roughness) {
    if ((zl_read_zone(zone).flags & ZL_ZONE_CUBE) == 0u) return vec4(0.0);
    // Finer levels take less of the range, as the eye is keenest on slight blur.
    float level =
        sqrt(clamp(roughness, 0.0, 1.0)) * mix(0.35, 1.0, sqrt(clamp(roughness, 0.0, 1.0)));
    ZlZone own = zl_read_zone(zone);
    vec4 coordinates = vec4(zl_into_cube(own, direction), own.cube_layer);
    return zl_tuned(own, textureLod(zl_zone_cubes, coordinates, level * ZL_ROUGHEST_LEVEL));
}

// What a white matte surface that faces `normal` reflects of a zone's cube. Zero if it has none.
vec3 zl_zone_irradiance(uint zone, vec3 normal) {
    if ((zl_read_zone(zone).flags & ZL_ZONE_CUBE) == 0u) return vec3(0.0);
    ZlZone own = zl_read_zone(zone);
    vec4 coordinates = vec4(zl_into_cube(own, normal), own.cube_layer);
    return zl_tuned(own, textureLod(zl_zone_cubes, coordinates, ZL_ROUGHEST_LEVEL + 1.0)).rgb;
}

// The texture at `origin` in the atlas, `fraction` of the way across it.
vec4 zl_atlas_volume(vec3 origin, vec3 size, vec3 fraction) {
    vec3 texel = origin + clamp(fraction * size, vec3(0.5), size - 0.5);
    return textureLod(zl_zone_volumes, texel / vec3(textureSize(zl_zone_volumes, 0)), 0.0);
}

// A zone's 3D texture, which spans its box, at a point. One if it has none.
vec4 zl_zone_volume(uint number, vec3 offset) {
    ZlZone zone = zl_read_zone(number);
    if ((zone.flags & ZL_ZONE_VOLUME) == 0u) return vec4(1.0);
    vec3 fraction = zl_zone_fraction(zone, zl_zone_local(zone, zl_view.eye, offset));
    return zl_tuned(zone, zl_atlas_volume(zone.volume_origin, zone.volume_size, fraction));
}

uint zl_storey_of(vec3 offset, vec3 normal) {
    return zl_storey_at(offset.y + normal.y * ZL_PIXEL_ZONING_STEP);
}

// The keys of the mask that holds a surface. Where a view has one mask, they are zl_view.mask.
ZlMask zl_mask_keys(vec3 offset, vec3 normal) {
    uint storey = zl_storey_of(offset, normal);
    return zl_storey_mask(storey);
}

// Metres above the ground.
float zl_height(vec3 offset) {
    return zl_height_in(zl_storey_at(offset.y), offset);
}

// The mask on a surface. One that lies on a wall's line takes the side that `normal` faces.
// `pixel` holds the x and z that one pixel spans, across and down.
ZlMaskSample zl_mask_on_surface(vec3 offset, vec3 normal, mat2 pixel) {
    return zl_read_mask(zl_storey_of(offset, normal), offset, normal, pixel).at;
}

// The mask at a point that faces no way.
ZlMaskSample zl_mask_in_pixel(vec3 offset, mat2 pixel) {
    return zl_mask_on_surface(offset, vec3(0.0), pixel);
}

// The mask at a point, with its line as sharp as blend_width says.
ZlMaskSample zl_mask(vec3 offset) {
    return zl_mask_in_pixel(offset, mat2(0.0));
}

// Whether something whose centre is at a point hides: in the dark, or only until it is explored.
bool zl_hides(vec3 offset, bool until_explored) {
    ZlMaskReading reading = zl_read_mask(zl_storey_at(offset.y), offset);
    return reading.at.lit < 0.5 && !(until_explored && reading.explored >= 0.5);
}

#endif
