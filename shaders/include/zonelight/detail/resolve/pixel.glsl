// The one full-screen pass: zones, lights, the mask, fog, haze and ground fog.
//
// The includer supplies the G-buffer, as read_depth(), read_surface(), read_lit() and read_sky(),
// and takes the air's transmittance through wants_air_alone() and store_transmittance().
#define ZL_UNLIT_AIR
#include <zonelight/detail/air.glsl>
#include <zonelight/detail/background.glsl>
#include <zonelight/detail/resolve/debug_view.glsl>
#include <zonelight/detail/resolve/occlusion.glsl>

uint lights_reaching(ZlSurface surface, ZlRay ray, uint light_mask) {
    ZlList list = zl_light_list(ray);
    uint count = 0u;
    for (uint index = 0u; index < list.count; index++) {
        ZlLight light = zl_read_light(zl_list_item(list, index));
        vec3 from_light = surface.offset - zl_offset(light.position);
        float metres = length(from_light);
        bool shares =
            (light.light_mask & light_mask) != 0u && (light.view_mask & zl_view.view_mask) != 0u;
        count += uint(shares && metres < light.range
                      && dot(from_light, light.direction) >= light.cos_outer * metres);
    }
    return count;
}

bool shows_debug_view() {
    return WITH(DEBUG_VIEW) && resolve.debug_view != VIEW_FINAL;
}

vec3 debug_color(ZlSurface surface, ZlRay ray, ZlShadingContext context, bool background) {
    float covered = float(!background);
    float relief = covered * (0.55 - 0.45 * dot(surface.normal, ray.direction));
    float near = max(zl_view.near, 1e-5 * zl_view.far);
    float depth = dot(surface.offset, zl_view.forward);
    ZlLayers layers = context.place.layers;
    switch (resolve.debug_view) {
    case VIEW_ZONES:
        return relief
             * (mat4x3(zone_color(zl_or_fallback(layers.zones.x)),
                       zone_color(zl_or_fallback(layers.zones.y)),
                       zone_color(zl_or_fallback(layers.zones.z)),
                       zone_color(zl_or_fallback(layers.zones.w)))
                * layers.weights);
    case VIEW_MASK: return vec3(covered * context.mask.shown);
    case VIEW_FOG: return vec3(zl_seen_through_fog(context));
    case VIEW_AMBIENT:
        return (context.ambient + context.irradiance) * context.unoccluded * zl_view.exposure;
    case VIEW_ALBEDO: return covered * surface.albedo;
    case VIEW_NORMALS: return covered * from_srgb(surface.normal * 0.5 + 0.5);
    case VIEW_DEPTH:
        return covered
             * from_srgb(vec3(1.0 - log(max(depth / near, 1.0)) / log(zl_view.far / near + 1.0)));
    default:
        return relief
             * max(count_color(lights_reaching(surface, ray, context.place.light_mask)), 0.02);
    }
}

// Finishes the views that show the air.
vec3 debug_color_in_air(vec3 color, ZlAirPath path) {
    switch (resolve.debug_view) {
    case VIEW_FOG: return 1.0 - color * min(path.air.transmittance + path.ground_fog, 1.0);
    case VIEW_GROUND_FOG: return vec3(path.ground_fog);
    case VIEW_LIT_AIR: return path.scattered;
    default: return color;
    }
}

// What a ray ends on. Nothing else of the surface holds registers while the air is crossed.
struct Backdrop {
    vec3 color;
    float concealed;
    vec3 behind; // what shows where it is concealed
    float seen;  // the share of its own light that fog leaves
};

Backdrop shade_backdrop(ivec2 pixel, ZlRay ray, float depth, bool background) {
    float metres = depth * ray.metres_per_depth;
    ZlSurface surface =
        zl_surface(ZL_NO_OBJECT, zl_background_point(ray), vec3(0.0, 1.0, 0.0), vec3(0.0));
    if (!background) surface = read_surface(pixel, ray.origin + ray.direction * metres, ray);
    ZlShadingContext context = zl_empty_context();
    if (!background) zl_add_zones_light(context, surface, ray);
    zl_add_mask(context, surface, ray, background);
    vec3 color = vec3(0.0);
    if (background) {
        vec3 sky;
        bool host_sky = read_sky(pixel, sky);
        zl_set_background(context, ray, surface.offset, host_sky);
        if (host_sky) color = sky * zl_seen_through_fog(context);
    } else {
#ifndef ZL_TEXEL_READS
        // Read again, so that its material held no registers until now.
        surface = read_surface(pixel, surface.offset, ray);
#endif
        if (WANTS(resolve, OCCLUSION)) {
            context.unoccluded =
                upsample_occlusion(occlusion, resolve.occlusion_spacing, pixel, depth);
        }
        ZlLit lit;
        if (read_lit(pixel, lit.masked)) lit.unmasked = lit.masked;
        else lit = zl_lit(surface, ray, context);
        zl_add_zones_fog(context, surface, ray);
        color = zl_through_fog(lit, context);
    }

    if (wants_air_alone()) color = vec3(0.0);
    color += zl_fog_color(context, ray);
    float concealed = background ? 0.0 : context.concealed;
    Backdrop backdrop = Backdrop(color, concealed, vec3(0.0), zl_seen_through_fog(context));
    if (ZL_ALSO_USES(CONCEAL)) backdrop.behind = zl_dark_background(context, ray);
    if (shows_debug_view()) backdrop.color = debug_color(surface, ray, context, background);
    return backdrop;
}

// `pixel` counts from the view's top left.
vec4 resolve_pixel(ivec2 pixel) {
    ZlRay ray = zl_pixel_ray(vec2(pixel) + 0.5);
    ray.tile += zl_view.bins.tight_start;
    float z = read_depth(pixel);
    bool background = z == zl_view.cleared_depth;
    float depth = background ? zl_view.far : zl_view_depth(z);
    Backdrop backdrop = shade_backdrop(pixel, ray, depth, background);

    // A ray that may go on needs the lists that are not cut to the depth buffer.
    if (ZL_ALSO_USES(CONCEAL)) ray.tile -= zl_view.bins.tight_start;
    ZlAirPath path = zl_air(ray, depth * ray.metres_per_depth, backdrop.concealed, false);
    // It is stored exposed, so that it fits the format.
    if (WANTS(resolve, LIT_AIR))
        path.scattered = zl_unpack_rgb9e5(texelFetch(lit_air, pixel, 0).r);
    if (ZL_USES(AIR_ZONES) && path.dropped) atomicAdd(counters.haze_dropped, 1u);
    vec3 color = backdrop.color * path.air.transmittance + path.air.color;
    if (ZL_ALSO_USES(CONCEAL)) color += backdrop.behind * path.beyond;
    color = clamp(color * zl_view.exposure + path.scattered, 0.0, ZL_BRIGHTEST);
    if (wants_air_alone()) {
        vec3 transmittance = backdrop.seen * path.air.transmittance;
        store_transmittance(pixel, transmittance);
        return vec4(color, dot(transmittance, vec3(1.0 / 3.0)));
    }
    color = tonemap(color, resolve.encoding);
    if (shows_debug_view()) color = debug_color_in_air(backdrop.color, path);
    return encode(color, vec2(pixel), resolve.encoding);
}
