#version 460
#include <zonelight/types.glsl>

#include "gbuffer.glsl"
#include "sky.glsl"

layout(location = 0) in vec3 direction;

void main() {
    albedo_metallic = vec4(0.0);
    normal_roughness = vec4(0.0);
    light = vec4(sky_color(normalize(direction)), 0.0);
    object_index = ZL_NO_OBJECT;
}
