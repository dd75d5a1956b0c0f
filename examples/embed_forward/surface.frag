#version 460
// The engine's own shading, which is Lambert's, under zonelight's mask and behind its air.

#include <zonelight/air.glsl>
#include <zonelight/forward.glsl>

layout(location = 0) in vec3 offset;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in vec4 color_roughness;
layout(location = 3) flat in vec4 emissive_metallic;
layout(location = 4) flat in uint object;

layout(location = 0) out vec4 target;

vec3 lambert(ZlSurface surface, vec3 to_light, vec3 illuminance) {
    return surface.albedo / ZL_PI * max(dot(surface.normal, to_light), 0.0) * illuminance;
}

// An engine has a list of lights already. This one borrows zonelight's.
vec3 from_lamps(ZlSurface surface) {
    vec3 sum = vec3(0.0);
    for (int index = 0; index < zl_lights.length(); index++) {
        ZlLight lamp = zl_lights[index];
        if (lamp.view_mask == 0u) continue;
        vec3 to_lamp = zl_offset(lamp.position) - surface.offset;
        float squared = dot(to_lamp, to_lamp);
        float reach = min(squared * lamp.inverse_range_squared, 1.0);
        sum += lambert(surface, normalize(to_lamp), lamp.radiance * (1.0 - reach * reach) / squared);
    }
    return sum;
}

void main() {
    ZlSurface surface = zl_surface(object, offset, normalize(normal), color_roughness.rgb);
    surface.emissive = emissive_metallic.rgb;

    // The mask dims each kind of light by its own share, so they are kept apart.
    vec3 sun = lambert(surface, zl_view.sun.to_sun, zl_view.sun.radiance);
    vec3 light = zl_mask_light(surface, sun, zl_zones_light(surface), from_lamps(surface));

    ZlAir air = zl_air_before(surface, true);
    target = vec4(air.color + air.transmittance * light * zl_view.exposure, 1.0);
}
