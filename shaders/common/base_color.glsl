// Reads a material's colour and alpha.
#include "objects.glsl"
#include "surface_options.glsl"

layout(location = 0) flat in uvec2 object_and_material;
layout(location = 1) in vec4 map_uvs[4]; // two maps each
layout(location = 5) in vec4 vertex_color;

layout(set = 1, binding = 0) readonly buffer Materials { Material materials[]; };
// A map that the material lacks is white.
layout(set = 2, binding = 0) uniform sampler2D color_map;

#define MATERIAL materials[object_and_material.y]

vec2 map_uv(uint option) {
    int map = findLSB(option);
    return map % 2 == 0 ? map_uvs[map / 2].xy : map_uvs[map / 2].zw;
}

vec4 read_map(sampler2D map, uint option) {
    return (OPTIONS & option) != 0u ? texture(map, map_uv(option)) : vec4(1.0);
}

vec4 base_color() {
    return vec4(MATERIAL.color, MATERIAL.alpha) * vertex_color
         * clamp(read_map(color_map, OPTION_COLOR_MAP), 0.0, 1.0);
}

// Discard only once every map is read: it leaves a pixel's neighbours without derivatives.
bool is_cut_out(float alpha) {
    return WITH(ALPHA_MASK) && alpha < MATERIAL.alpha_cutoff;
}
