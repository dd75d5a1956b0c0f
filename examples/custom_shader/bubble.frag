#version 460
// A soap bubble that mirrors its zone's cube, shaded and fogged by one call.

#include <zonelight/forward.glsl>

layout(location = 0) in vec3 offset;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in vec4 color_roughness;
layout(location = 3) flat in vec4 emissive_metallic;
layout(location = 4) flat in uint object;

layout(location = 0) out vec4 target;

void main() {
    ZlSurface surface = zl_surface(object, offset, normalize(normal), color_roughness.rgb);
    surface.roughness = color_roughness.a;

    vec3 sight = normalize(offset);
    float grazing = 1.0 - abs(dot(sight, surface.normal));
    vec3 film = 1.0 + 0.5 * cos(9.0 * grazing + 3.0 * surface.normal.y + vec3(0.0, 2.1, 4.2));
    uint zone = zl_zone_of(object, offset, surface.normal);
    vec3 mirrored = reflect(sight, surface.normal);
    surface.emissive = 2.0 * film * zl_zone_cube(zone, mirrored, surface.roughness).rgb;

    target = zl_forward(surface, mix(0.25, 0.95, grazing * grazing));
}
