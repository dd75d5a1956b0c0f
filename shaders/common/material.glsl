// Reads a material and its maps into a surface, after surface.vert.
#include <zonelight/surface.glsl>

#include "base_color.glsl"

layout(location = 4) in vec3 offset;
layout(location = 5) in vec3 normal;
layout(location = 6) in vec4 tangent;

layout(set = 2, binding = 1) uniform sampler2D emissive_map;
layout(set = 2, binding = 2) uniform sampler2D specular_color_map;
layout(set = 2, binding = 3) uniform sampler2D light_map;
layout(set = 2, binding = 4) uniform sampler2D metallic_roughness_map;
layout(set = 2, binding = 5) uniform sampler2D specular_map;
layout(set = 2, binding = 6) uniform sampler2D normal_map;
layout(set = 2, binding = 7) uniform sampler2D occlusion_map;

vec3 mapped_normal(vec3 front, vec3 across, vec3 down) {
    vec2 uv = map_uv(OPTION_NORMAL_MAP), uv_across = dFdx(uv), uv_down = dFdy(uv);
    vec3 texel = texture(normal_map, uv).xyz * 2.0 - 1.0;
    // No normal points straight into its surface, so a map with no blue has only two channels.
    if (texel.z < -0.99) texel.z = sqrt(max(1.0 - dot(texel.xy, texel.xy), 0.0));
    texel.xy *= MATERIAL.normal_scale;

    // Without tangents, the ways that u rises and v falls along the surface.
    float turn = sign(uv_across.x * uv_down.y - uv_down.x * uv_across.y);
    vec3 along_u = (across * uv_down.y - down * uv_across.y) * turn;
    vec3 against_v = (across * uv_down.x - down * uv_across.x) * turn;
    bool given = tangent.xyz != vec3(0.0);
    vec3 x = given ? tangent.xyz : along_u;
    x = zl_unit(x - front * dot(front, x), vec3(0.0));
    vec3 y = cross(front, x);
    y *= (given ? tangent.w : dot(y, against_v)) < 0.0 ? -1.0 : 1.0;
    return (MATERIAL.flags & MATERIAL_NORMAL_MAP) != 0u ? zl_unit(mat3(x, y, front) * texel, front)
                                                        : front;
}

vec3 shading_normal() {
    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 across = dFdx(offset), down = dFdy(offset);
    vec3 facet = zl_unit(cross(zl_unit(down, down), zl_unit(across, across)), vec3(0.0, 1.0, 0.0));
    vec3 front = zl_unit(normal, facet * (dot(facet, offset) > 0.0 ? -side : side));
    return (WITH(NORMAL_MAP) ? mapped_normal(front, across, down) : front) * side;
}

ZlSurface material_surface(vec3 color) {
    ZlSurface surface = zl_surface(object_and_material.x, offset, shading_normal(), color);
    vec4 metallic_roughness =
        clamp(read_map(metallic_roughness_map, OPTION_METALLIC_ROUGHNESS_MAP), 0.0, 1.0);
    surface.roughness = MATERIAL.roughness * metallic_roughness.g;
    surface.metallic = MATERIAL.metallic * metallic_roughness.b;
    surface.specular =
        MATERIAL.specular * clamp(read_map(specular_map, OPTION_SPECULAR_MAP).a, 0.0, 1.0);
    surface.specular_color = MATERIAL.specular_color
                           * max(read_map(specular_color_map, OPTION_SPECULAR_COLOR_MAP).rgb, 0.0);
    surface.emissive =
        MATERIAL.emissive * max(read_map(emissive_map, OPTION_EMISSIVE_MAP).rgb, 0.0);
    surface.occlusion = mix(1.0, clamp(read_map(occlusion_map, OPTION_OCCLUSION_MAP).r, 0.0, 1.0),
                            MATERIAL.occlusion_strength);
    surface.translucency = MATERIAL.translucency;
    surface.has_light_map = (MATERIAL.flags & MATERIAL_LIGHT_MAP) != 0u;
    surface.light_map = max(read_map(light_map, OPTION_LIGHT_MAP).rgb, 0.0);
    if ((MATERIAL.flags & MATERIAL_UNLIT) != 0u) {
        surface.emissive = color;
        surface.albedo = vec3(0.0);
        surface.metallic = surface.specular = 0.0;
    }
    return surface;
}
