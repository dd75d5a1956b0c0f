#version 460
// Glows green by the number of its zone, which it can know only through zonelight's set.
#include <zonelight/gbuffer.glsl>
#include <zonelight/lookup.glsl>

layout(location = 0) in vec3 offset;

layout(location = 0) out uvec4 gbuffer;
layout(location = 1) out uvec2 extras;

void main() {
    ZlSurface surface = zl_surface(ZL_NO_OBJECT, offset, vec3(0.0, 0.0, 1.0), vec3(0.0));
    surface.specular = 0.0;
    surface.emissive.g = float(zl_zone_of(ZL_NO_OBJECT, offset, surface.normal));
    zl_pack_gbuffer(surface, gbuffer, extras);
}
