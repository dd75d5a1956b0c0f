#version 460
// The engine's own G-buffer. Unless it lights its surfaces itself, it needs nothing of zonelight's.

#ifdef LIT
#include <zonelight/forward.glsl>
#endif

layout(location = 0) in vec3 offset;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in vec4 color_roughness;
layout(location = 3) flat in vec4 emissive_metallic;
layout(location = 4) flat in uint object;

layout(location = 0) out vec4 albedo_metallic;
layout(location = 1) out vec4 normal_roughness;
layout(location = 2) out vec4 light;
layout(location = 3) out uint object_index;

vec2 to_octahedral(vec3 vector) {
    vec2 point = vector.xy / (abs(vector.x) + abs(vector.y) + abs(vector.z));
    vec2 folded = (1.0 - abs(point.yx)) * (step(0.0, point) * 2.0 - 1.0);
    return (vector.z < 0.0 ? folded : point) * 0.5 + 0.5;
}

void main() {
    albedo_metallic = vec4(color_roughness.rgb, emissive_metallic.a);
    normal_roughness = vec4(to_octahedral(normal), color_roughness.a, 0.0);
    light = vec4(emissive_metallic.rgb, 0.0);
    object_index = object;
#ifdef LIT
    ZlSurface surface = zl_surface(object, offset, normalize(normal), color_roughness.rgb);
    surface.roughness = color_roughness.a;
    surface.metallic = emissive_metallic.a;
    surface.emissive = emissive_metallic.rgb;
    light.rgb = zl_light(surface);
#endif
}
