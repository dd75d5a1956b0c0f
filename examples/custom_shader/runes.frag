#version 460
// Stone with runes that wake in the dark. It writes the renderer's G-buffer, so it is lit, shadowed
// and fogged like anything else.

#include <zonelight/gbuffer.glsl>
#include <zonelight/lookup.glsl>

layout(location = 0) in vec3 offset;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in vec4 color_roughness;
layout(location = 3) flat in vec4 emissive_metallic;
layout(location = 4) flat in uint object;

layout(location = 0) out uvec4 gbuffer;
layout(location = 1) out uvec2 extras;

// 1 in a groove: quarter circles that join up from cell to cell, turned at random.
float carving(vec2 metres) {
    vec2 at = metres * 4.0, cell = floor(at), within = at - cell;
    if (fract(sin(dot(cell, vec2(12.9, 78.2))) * 437.5) < 0.5) within.x = 1.0 - within.x;
    float from_line = abs(min(length(within), length(within - 1.0)) - 0.5);
    return 1.0 - smoothstep(0.03, 0.09, from_line);
}

void main() {
    ZlSurface surface = zl_surface(object, offset, normalize(normal), color_roughness.rgb);
    surface.roughness = color_roughness.a;

    // One call each: the object's zone, that zone's 3D texture, and the mask.
    uint zone = zl_zone_of(object, offset, surface.normal);
    vec3 hue = zl_zone_volume(zone, offset).rgb;
    float dark = 1.0 - zl_mask(offset).lit;

    vec3 world = zl_view.eye + offset;
    float groove = carving(vec2(dot(world.xz, surface.normal.zx * vec2(1.0, -1.0)), world.y));
    groove *= step(abs(surface.normal.y), 0.5);
    surface.albedo *= 1.0 - 0.7 * groove;
    surface.emissive = hue * groove * dark * 2.5;
    zl_pack_gbuffer(surface, gbuffer, extras);
}
