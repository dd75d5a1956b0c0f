// Sums the suns, and the point and spot lights of a pixel's tile.
#ifndef ZL_LIGHTS_GLSL
#define ZL_LIGHTS_GLSL

#include <zonelight/detail/brdf.glsl>
#include <zonelight/detail/ray.glsl>
#include <zonelight/detail/shadow.glsl>
#include <zonelight/fog.glsl>

// With one sun, the loop and its indirect reads fold away.
#define ZL_FOR_EACH_SUN(index) \
    for (uint index = 0u; index < (ZL_USES(MORE_SUNS) ? zl_view.sun_count : uint(ZL_USES(SUN))); \
         index++)

ZlSun zl_sun(uint index) {
    if (ZL_USES(MORE_SUNS)) return zl_suns[index];
    return zl_view.sun;
}

bool zl_reaches(uint light_mask, uint surface_mask) {
    return !ZL_USES(LIGHT_MASKS) || (light_mask & surface_mask) != 0u;
}

void zl_add_suns(ZlBrdf brdf, vec3 offset, uint light_mask, float visibility, inout vec3 sun_light,
                 inout vec3 fill_light) {
    ZL_FOR_EACH_SUN(index) {
        ZlSun sun = zl_sun(index);
        if (!zl_reaches(sun.light_mask, light_mask)) continue;
        vec3 light = zl_reflect(brdf, sun.to_sun);
        if (visibility >= 0.0 && sun.fill == 0.0) {
            light *= visibility;
        } else if (ZL_USES(SUN_SHADOWS) && sun.shadow >= 0 && light != vec3(0.0)) {
            light *= zl_sun_shadow(sun, offset, brdf.normal);
        }
        light += brdf.diffuse * sun.bounce
               * (max(sun.to_sun.y, 0.0) * (0.5 - 0.5 * brdf.normal.y) / ZL_PI);
        sun_light += light * sun.radiance * (1.0 - sun.fill);
        fill_light += light * sun.radiance * sun.fill;
    }
}

vec3 zl_suns_glow(vec3 direction) {
    vec3 glow = vec3(0.0);
    if (ZL_USES(SUN_SCATTER)) ZL_FOR_EACH_SUN(index) glow += zl_sun_glow(zl_sun(index), direction);
    return glow;
}

// The share that a light's range and cone leave of it, `squared` square metres away.
float zl_window(ZlLight light, float squared, vec3 to_light) {
    float reach = min(squared * light.inverse_range_squared, 1.0);
    float cone =
        clamp(light.cone_offset - dot(to_light, light.direction) * light.cone_scale, 0.0, 1.0);
    return (1.0 - reach * reach) * (ZL_USES(SPOTS) ? cone * cone : 1.0);
}

vec3 zl_local_light(ZlLight light, ZlBrdf brdf, vec3 offset) {
    vec3 from_light = offset - (light.position - zl_view.eye);
    float squared = max(dot(from_light, from_light), 1e-8), inverse = inversesqrt(squared);
    vec3 to_light = from_light * -inverse;
    float strength = zl_window(light, squared, to_light) * inverse * inverse;
    if (ZL_USES(LOCAL_SHADOWS) && light.shadow_faces > 0u && strength > 0.0) {
        strength *= zl_local_shadow(light, from_light, brdf.normal, to_light);
    }
    return zl_reflect(brdf, to_light) * strength * light.radiance;
}

vec3 zl_local_lights(ZlBrdf brdf, vec3 offset, uint light_mask, ZlRay ray) {
    vec3 sum = vec3(0.0);
    if (!ZL_USES(LOCAL_LIGHTS)) return sum;
    ZlList list = zl_light_list(ray);
    uint index = 0u;
    while (index < list.count) {
        ZlLight light = zl_read_light(zl_list_item(list, index));
        // Binning has tested the view mask of all but those that overflow the list.
        bool seen = !ZL_USES(LIGHT_MASKS) || (light.view_mask & zl_view.view_mask) != 0u;
        if (seen && zl_reaches(light.light_mask, light_mask))
            sum += zl_local_light(light, brdf, offset);
        ZL_AGAIN_IF(++index < list.count);
    }
    return sum;
}

#endif
