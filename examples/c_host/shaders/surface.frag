#version 460
#include "gbuffer.glsl"

layout(location = 0) in vec3 normal;
layout(location = 1) flat in vec4 color_roughness;
layout(location = 2) flat in vec4 emissive_metallic;
layout(location = 3) flat in uint object;

void main() {
    albedo_metallic = vec4(color_roughness.rgb, emissive_metallic.a);
    normal_roughness = vec4(normalize(normal), color_roughness.a);
    light = vec4(emissive_metallic.rgb, 0.0);
    object_index = object;
}
