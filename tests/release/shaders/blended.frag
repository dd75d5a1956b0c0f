#version 460
#include <zonelight/forward.glsl>

layout(location = 0) in vec3 offset;
layout(location = 0) out vec4 color;

void main() {
    ZlSurface surface = zl_surface(ZL_NO_OBJECT, offset, vec3(0.0, 0.0, 1.0), vec3(0.0, 0.0, 1.0));
    surface.specular = 0.0;
    color = zl_forward(surface, 0.5);
}
