// Shades a surface under its zones, the lights and the mask, up to and including distance fog.
#ifndef ZL_SHADE_GLSL
#define ZL_SHADE_GLSL

#include <zonelight/detail/layers.glsl>
#include <zonelight/detail/lights.glsl>

// The most that a half float target is asked to hold.
const float ZL_BRIGHTEST = 65000.0;

// All that the zones and the mask bring to one surface.
struct ZlShadingContext {
    ZlPlace place;
    vec3 ambient;
    vec3 irradiance; // from cubes
    vec3 reflection;
    float unoccluded; // the share of fill light that nearby surfaces let through
    ZlFog fog;
    ZlFog dark_fog;
    uint storey;
    ZlMaskSample mask;
    float mask_strength;
    float concealed;
};

// A surface's light, with the mask and without it.
struct ZlLit {
    vec3 masked;
    vec3 unmasked;
};

bool zl_has_all(uint flags, uint wanted) {
    return (flags & wanted) == wanted;
}

bool zl_zone_is(ZlZone zone, uint flags) {
    return zl_has_all(zone.flags, flags);
}

vec3 zl_ambient(uint number, uint flags, ZlSurface surface) {
    vec3 ambient = zl_read_zone(number).ambient;
    if (ZL_USES(HEMISPHERE))
        ambient = mix(zl_read_zone(number).ambient_ground, ambient, 0.5 + 0.5 * surface.normal.y);
    if (ZL_USES(GRADIENT) && zl_has_all(flags, ZL_ZONE_GRADIENT)) {
        ZlZone zone = zl_read_zone(number);
        float along = zl_zone_fraction(zone, zl_zone_local(zone, zl_view.eye, surface.offset)).z;
        ambient = mix(zl_read_zone(zone.neighbours & 0xFFFFu).ambient,
                      zl_read_zone(zone.neighbours >> 16).ambient, along);
    }
    if (ZL_USES(VOLUMES) && zl_has_all(flags, ZL_ZONE_TEXTURE_LIGHTING)) {
        ambient *= max(zl_zone_volume(number, surface.offset).rgb, 0.0);
    }
    return ambient;
}

// The direction in which a surface reads the zone's cube.
vec3 zl_reflection_direction(ZlZone zone, ZlSurface surface, ZlRay ray) {
    vec3 mirrored = reflect(ray.direction, surface.normal);
    if (!zl_zone_is(zone, ZL_ZONE_PARALLAX)) return mirrored;
    vec3 local = zl_zone_local(zone, zl_view.eye, surface.offset);
    return zl_unit(zl_zone_parallax(zone, local, mirrored), mirrored);
}

// Each branch reads the zone for itself, so that no field holds a register for longer.
void zl_add_zone_light(inout ZlShadingContext sum, uint number, float weight, ZlSurface surface,
                       ZlRay ray) {
    uint flags = zl_read_zone(number).flags;
    sum.ambient += weight * zl_ambient(number, flags, surface);
    vec3 bounced = zl_zone_probes(number, surface.offset, surface.normal);
    bool reflects = ZL_USES(CUBES) && zl_has_all(flags, ZL_ZONE_CUBE | ZL_ZONE_TEXTURE_LIGHTING);
    // With no cube, bounced light stands in for reflections too, as the ambient does.
    if (ZL_ALSO_USES(PROBES) && !reflects) sum.ambient += weight * bounced;
    if (reflects) {
        vec3 direction = zl_reflection_direction(zl_read_zone(number), surface, ray);
        // A captured cube holds the same light as the probes.
        bool repeats = ZL_ALSO_USES(PROBES) && zl_has_all(flags, ZL_ZONE_PROBES | ZL_ZONE_CAPTURED);
        if (!repeats) bounced += zl_zone_irradiance(number, surface.normal);
        sum.irradiance += weight * bounced;
        sum.reflection += weight * zl_zone_cube(number, direction, surface.roughness).rgb;
    }
}

void zl_add_zone_fog(inout ZlShadingContext sum, uint number, float weight, ZlSurface surface,
                     ZlRay ray) {
    ZlZone zone = zl_fog_zone(number);
    float depth = zl_fog_depth(surface.offset);
    float band = 1.0;
    if (ZL_USES(HEIGHT_FOG) && zl_zone_is(zone, ZL_ZONE_HEIGHT_FOG)) {
        float above = (zl_view.eye.y - zone.height_fog_level) + surface.offset.y;
        band = zl_height_fog(depth, above, zone.height_fog_scale, zone.height_fog_ramp);
    }
    float seen = zl_distance_fog(depth, zone.fog_start, zone.fog_end, zl_view.far);
    zl_add_fog(sum.fog, zone, zl_zone_fog_color(zone, ray.direction, seen), seen, band, weight);
    if (ZL_USES(MASK)) {
        ZlMask mask = zl_storey_mask(sum.storey);
        seen = zl_dark_seen(mask, zone, depth);
        vec3 color = zl_dark_fog_color(mask, zone, ray.direction, seen);
        zl_add_fog(sum.dark_fog, zone, color, seen, band, weight);
    }
}

// A context is filled in three steps. Each is put off until it is needed, to save registers.
ZlShadingContext zl_empty_context() {
    ZlShadingContext context;
    context.place = ZlPlace(ZL_DEFAULT_ZONE, 0u, zl_one_layer(ZL_DEFAULT_ZONE));
    context.ambient = context.irradiance = context.reflection = vec3(0.0);
    context.unoccluded = 1.0;
    context.fog = context.dark_fog = ZL_NO_LAYERS;
    return context;
}

void zl_add_zones_light(inout ZlShadingContext context, ZlSurface surface, ZlRay ray) {
    context.place = zl_place(surface.object, surface.offset, surface.normal);
    ZlStack stack = zl_stack(context.place.layers);
    while (zl_has_layer(stack)) {
        uint zone;
        float weight;
        bool more = zl_take_layer(stack, zone, weight);
        zl_add_zone_light(context, zone, weight, surface, ray);
        ZL_AGAIN_IF(more);
    }
}

void zl_add_mask(inout ZlShadingContext context, ZlSurface surface, ZlRay ray, bool background) {
    context.storey =
        background ? zl_background_storey() : zl_storey_of(surface.offset, surface.normal);
    mat2 pixel = zl_pixel_span(ray, surface.offset, surface.normal);
    ZlMaskReading reading = zl_read_mask(context.storey, surface.offset, surface.normal, pixel);
    context.mask = reading.at;
    context.concealed = reading.concealed;
    context.mask_strength = float(ZL_USES(MASK));
    if (ZL_USES(MASK) && ZL_USES(MASK_ZONES) && !background) {
        ZlZone zone = zl_read_zone(context.place.zone);
        context.mask_strength = zone.mask_strength;
        if (zl_zone_is(zone, ZL_ZONE_SHELTERED)) context.mask.local = 1.0;
    }
}

void zl_add_zones_fog(inout ZlShadingContext context, ZlSurface surface, ZlRay ray) {
    ZlStack stack = zl_stack(context.place.layers);
    while (zl_has_layer(stack)) {
        uint zone;
        float weight;
        bool more = zl_take_layer(stack, zone, weight);
        zl_add_zone_fog(context, zone, weight, surface, ray);
        ZL_AGAIN_IF(more);
    }
}

ZlShadingContext zl_shading_context(ZlSurface surface, ZlRay ray) {
    ZlShadingContext context = zl_empty_context();
    zl_add_zones_light(context, surface, ray);
    zl_add_mask(context, surface, ray, false);
    zl_add_zones_fog(context, surface, ray);
    return context;
}

vec3 zl_zone_light(ZlSurface surface, ZlBrdf brdf, ZlShadingContext context) {
    vec3 diffuse = surface.albedo * context.ambient, specular = vec3(0.0);
    if (ZL_USES(CUBES)) {
        vec2 terms = zl_environment_terms(surface.roughness, brdf.n_dot_v);
        diffuse += brdf.diffuse * context.irradiance * max(1.0 - dot(brdf.coat, terms), 0.0);
        specular = context.reflection * min(brdf.f0 * terms.x + brdf.f90 * terms.y, 1.0);
    }
    // A light map has its occlusion baked in.
    diffuse =
        surface.has_light_map ? surface.albedo * surface.light_map : diffuse * surface.occlusion;
    return diffuse + specular * surface.occlusion;
}

// From the light that a surface reflects of each kind that the mask dims apart.
ZlLit zl_under_mask(ZlSurface surface, ZlShadingContext context, vec3 sun, vec3 fill, vec3 local) {
    ZlMaskSample mask = context.mask;
    vec3 masked = sun * mask.sun + fill * mask.fill + local * mask.local;
    if (ZL_USES(MASK))
        masked = zl_mask_finish(zl_storey_mask(context.storey), mask, surface.albedo, masked);
    return ZlLit(masked + surface.emissive, sun + fill + local + surface.emissive);
}

ZlLit zl_lit(ZlSurface surface, ZlRay ray, ZlShadingContext context) {
    ZlBrdf brdf = zl_brdf(surface, -ray.direction);
    vec3 sun = vec3(0.0);
    vec3 fill = zl_zone_light(surface, brdf, context);
    zl_add_suns(brdf, surface.offset, context.place.light_mask, surface.sun_visibility, sun, fill);
    fill *= context.unoccluded;
    bool put_out = ZL_USES(MASK) && context.mask.local == 0.0 && context.mask_strength == 1.0;
    vec3 local =
        put_out ? vec3(0.0) : zl_local_lights(brdf, surface.offset, context.place.light_mask, ray);
    return zl_under_mask(surface, context, sun, fill, local);
}

// What distance and height fog leave of a surface's light.
vec3 zl_through_fog(ZlLit lit, ZlShadingContext context) {
    vec3 unmasked = lit.unmasked * context.fog.seen;
    if (!ZL_USES(MASK)) return unmasked;
    vec3 masked = lit.masked * mix(context.dark_fog.seen, context.fog.seen, context.mask.shown);
    return ZL_USES(MASK_ZONES) ? mix(unmasked, masked, context.mask_strength) : masked;
}

// The share that they leave of light which is the same with the mask and without.
float zl_seen_through_fog(ZlShadingContext context) {
    return zl_through_fog(ZlLit(vec3(1.0), vec3(1.0)), context).g;
}

// The one colour of which fog leaves the same as it does of `lit`. The mask's fog may differ from
// the zone's, so each of the two counts by what its own fog leaves of it.
vec3 zl_as_one_light(ZlLit lit, ZlShadingContext context) {
    float seen = ZL_USES(MASK_ZONES) ? zl_seen_through_fog(context) : 0.0;
    return seen > 1e-6 ? zl_through_fog(lit, context) / seen
                       : mix(lit.unmasked, lit.masked, context.mask_strength);
}

// The light that distance and height fog add.
vec3 zl_fog_color(ZlShadingContext context, ZlRay ray) {
    ZlFog fog = context.fog, dark = context.dark_fog;
    vec3 glow = zl_suns_glow(ray.direction);
    vec3 unmasked = fog.color + fog.scatter * glow;
    if (!ZL_USES(MASK)) return unmasked;
    float shown = context.mask.shown;
    vec3 masked = mix(dark.color, fog.color, shown)
                + mix(dark.scatter, fog.scatter, shown) * context.mask.sun * glow;
    return ZL_USES(MASK_ZONES) ? mix(unmasked, masked, context.mask_strength) : masked;
}

#endif
