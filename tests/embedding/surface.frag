#version 460
// A host's surface: into the G-buffer, or BLENDED. With LOOKUPS it shows what it reads instead,
// and with SELF_LIT its light is its albedo.

#include <zonelight/forward.glsl>
#include <zonelight/gbuffer.glsl>

layout(location = 0) in vec3 offset;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in vec4 color_roughness;
layout(location = 3) flat in vec4 emissive_metallic;
layout(location = 4) flat in uint object;

#ifdef BLENDED
layout(location = 0) out vec4 target;
#else
layout(location = 0) out uvec4 gbuffer;
layout(location = 1) out uvec2 extras;
#endif

void main() {
    ZlSurface surface = zl_surface(object, offset, normalize(normal), color_roughness.rgb);
    surface.roughness = color_roughness.a;
    surface.metallic = emissive_metallic.a;
    surface.emissive = emissive_metallic.rgb;
#ifdef LOOKUPS
    uint zone = zl_zone_of(object, offset, surface.normal);
    surface.emissive = vec3(zl_zone_cube(zone, surface.normal, 0.0).r, zl_zone_volume(zone, offset).r, zl_mask(offset).lit);
#endif
#ifdef SELF_LIT
    surface.albedo = zl_light(surface);
#endif
#ifdef BLENDED
    target = zl_forward(surface, 0.5);
#else
    zl_pack_gbuffer(surface, gbuffer, extras);
#endif
}
