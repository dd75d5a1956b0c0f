#version 460
#include <zonelight/gbuffer.glsl>

layout(location = 0) in vec3 offset;
layout(location = 0) out uvec4 gbuffer;
layout(location = 1) out uvec2 extras;

void main() {
    ZlSurface surface = zl_surface(ZL_NO_OBJECT, offset, vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 0.0));
    surface.specular = 0.0;
    surface.emissive = vec3(0.0, 0.25, 0.0);
    zl_pack_gbuffer(surface, gbuffer, extras);
}
