// What a ray shows where it meets no surface.
#ifndef ZL_BACKGROUND_GLSL
#define ZL_BACKGROUND_GLSL

#include <zonelight/detail/shade.glsl>

// The slope above the horizon over which the sky fades from the mask's value to its mean.
const float ZL_HORIZON_FADE = 0.04;

// The background is shaded as fully fogged ground, at the ground's level or the far plane.
vec3 zl_background_point(ZlRay ray) {
    float far = zl_view.far * ray.metres_per_depth;
    float level = zl_storey_ground_level(zl_background_storey());
    float down = (level - ray.origin.y) / min(ray.direction.y, -1e-20);
    return ray.origin + ray.direction * (down > 0.0 ? min(down, far) : far);
}

// With `host_sky`, the default zone's share is left clear, for that sky to be seen through.
void zl_set_background(inout ZlShadingContext context, ZlRay ray, vec3 point, bool host_sky) {
    ZlFog fog = ZlFog(0.0, zl_view.background, zl_view.background_scatter);
    if (host_sky) {
        fog.seen = zl_view_extras.default_weight;
        fog.color = zl_view_extras.zones_background;
    } else if (ZL_USES(SKY)) {
        fog.color += zl_view.sky_weight * zl_sky_color(ray.direction, 0.0);
    }
    context.fog = context.dark_fog = fog;
    if (!ZL_USES(MASK)) return;

    ZlMask mask = zl_storey_mask(zl_background_storey());
    if ((mask.flags & ZL_MASK_FOG_COLOR) != 0u)
        context.dark_fog = ZlFog(0.0, mask.fog_color, fog.scatter);
    float height = point.y - zl_storey_ground_level(zl_background_storey());
    float rise = max(ray.direction.y, min(height / zl_view.far, 0.5 * ZL_HORIZON_FADE));
    float above = smoothstep(0.0, ZL_HORIZON_FADE, rise);
    context.mask.shown = mix(context.mask.shown, zl_read_horizon().x, above);
    context.mask.sun = mix(context.mask.sun, zl_read_horizon().y, above);
}

// What shows in place of a concealed surface: the background, as it is over dark land.
vec3 zl_dark_background(ZlShadingContext context, ZlRay ray) {
    context.mask.shown = 0.0;
    context.mask.sun = zl_storey_mask(zl_background_storey()).sun;
    context.mask_strength = 1.0;
    zl_set_background(context, ray, zl_background_point(ray), false);
    return zl_fog_color(context, ray);
}

#endif
