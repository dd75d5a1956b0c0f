// Reads a material and its maps into a surface, after surface.vert.
#include <zonelight/surface.glsl>

#include "base_color.glsl"

layout(location = 4) in vec3 offset;
layout(location = 5) in vec3 normal;
layout(location = 6) in vec4 tangent;

layout(set = 2, binding = 1) DECLARE_MAP(emissive_map);
layout(set = 2, binding = 2) DECLARE_MAP(specular_color_map);
layout(set = 2, binding = 3) DECLARE_MAP(light_map);
layout(set = 2, binding = 4) DECLARE_MAP(metallic_roughness_map);
layout(set = 2, binding = 5) DECLARE_MAP(specular_map);
layout(set = 2, binding = 6) DECLARE_MAP(normal_map);
layout(set = 2, binding = 7) DECLARE_MAP(occlusion_map);

vec3 mapped_normal(vec3 front, vec3 across, vec3 down) {
    vec2 uv = map_uv(OPTION_NORMAL_MAP), uv_across = dFdx(uv), uv_down = dFdy(uv);
    vec3 texel = sample_map(MAP(normal_map), uv).xyz * 2.0 - 1.0;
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

// Takes the surface's albedo as a diffuse colour. A non-metal gives that and the reflectance
// exactly, up to the most that the G-buffer holds for one. What is left over makes it metallic.
void convert_specular_glossiness(inout ZlSurface surface, vec3 reflectance, float glossiness) {
    const float MOST_NON_METAL = 0.16;
    float strongest = max(reflectance.r, max(reflectance.g, reflectance.b));
    float coat = min(strongest, MOST_NON_METAL);
    vec3 coat_color = reflectance * (MOST_NON_METAL / max(strongest, MOST_NON_METAL));
    vec3 diffuse = surface.albedo * ((1.0 - strongest) / (1.0 - coat));
    float excess = strongest - coat;
    // The floor keeps a black surface from turning to metal in one step.
    surface.metallic = excess / max(excess + max(diffuse.r, max(diffuse.g, diffuse.b)), 0.02);
    surface.albedo = min(diffuse + reflectance - coat_color * (1.0 - surface.metallic), 1.0);
    surface.specular = 1.0;
    surface.specular_color = coat_color / 0.04;
    surface.roughness = 1.0 - glossiness;
}

ZlSurface material_surface(vec3 color) {
    ZlSurface surface = zl_surface(object_and_material.x, offset, shading_normal(), color);
    vec4 metallic_roughness =
        clamp(read_map(MAP(metallic_roughness_map), OPTION_METALLIC_ROUGHNESS_MAP), 0.0, 1.0);
    surface.roughness = MATERIAL.roughness * metallic_roughness.g;
    surface.metallic = MATERIAL.metallic * metallic_roughness.b;
    float strength = clamp(read_map(MAP(specular_map), OPTION_SPECULAR_MAP).a, 0.0, 1.0);
    bool is_lent = WITH(SPECULAR_MAP) && (MATERIAL.flags & MATERIAL_TRANSMISSION_MAP) != 0u;
    surface.specular = MATERIAL.specular * (is_lent ? 1.0 : strength);
    vec4 tint = max(read_map(MAP(specular_color_map), OPTION_SPECULAR_COLOR_MAP), 0.0);
    surface.specular_color = MATERIAL.specular_color * tint.rgb;
    if (WITH(SPECULAR_GLOSSINESS) && (MATERIAL.flags & MATERIAL_SPECULAR_GLOSSINESS) != 0u) {
        float glossiness = (1.0 - MATERIAL.roughness) * min(tint.a, 1.0);
        convert_specular_glossiness(surface, min(surface.specular_color, 1.0), glossiness);
    }
    surface.emissive =
        MATERIAL.emissive * max(read_map(MAP(emissive_map), OPTION_EMISSIVE_MAP).rgb, 0.0);
    float unoccluded = clamp(read_map(MAP(occlusion_map), OPTION_OCCLUSION_MAP).r, 0.0, 1.0);
    surface.occlusion = mix(1.0, unoccluded, MATERIAL.occlusion_strength);
    surface.translucency = MATERIAL.translucency;
    surface.has_light_map = (MATERIAL.flags & MATERIAL_LIGHT_MAP) != 0u;
    surface.light_map = max(read_map(MAP(light_map), OPTION_LIGHT_MAP).rgb, 0.0);
    if ((MATERIAL.flags & MATERIAL_UNLIT) != 0u) {
        surface.emissive = color;
        surface.albedo = vec3(0.0);
        surface.metallic = surface.specular = 0.0;
    }
    return surface;
}
