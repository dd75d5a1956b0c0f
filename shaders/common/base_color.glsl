// Reads a material's colour and alpha.
#include "draw_constants.glsl"
#include "objects.glsl"
#include "placings.glsl"
#include "surface_options.glsl"

layout(location = 0) flat in uvec2 object_and_material;
layout(location = 1) in vec4 uvs;
layout(location = 2) flat in uint placing_block;
layout(location = 3) in vec4 vertex_color;

layout(set = 1, binding = 0) readonly buffer Materials { Material materials[]; };

#define MATERIAL materials[object_and_material.y]

#ifdef PAGED_MAPS
// The set holds many combinations of maps. All of one draw reads the same one.
#define DECLARE_MAP(name) uniform sampler2D name[512]
#define MAP(name) name[MATERIAL.flags >> PLACE_IN_PAGE_SHIFT]
#else
#define DECLARE_MAP(name) uniform sampler2D name
#define MAP(name) name
#endif

// A map that the material lacks is white.
layout(set = 2, binding = 0) DECLARE_MAP(color_map);

vec2 map_uv(uint option) {
    return WITH(MAPS_APART) ? placed_uv(uvs, placing_block, findLSB(option)) : uvs.xy;
}

float mip_bias() {
    return WITH(MIP_BIAS) ? draw.mip_bias : 0.0;
}

vec4 sample_map(sampler2D map, vec2 uv) {
    return WITH(MIP_BIAS) ? texture(map, uv, draw.mip_bias) : texture(map, uv);
}

vec4 read_map(sampler2D map, uint option) {
    return (OPTIONS & option) != 0u ? sample_map(map, map_uv(option)) : vec4(1.0);
}

// The colour map's level of detail. Anisotropic filtering reads a finer level than it averages
// over, so the second is the level whose texel has the pixel's area, if that is coarser.
vec2 color_map_levels(vec2 uv) {
    vec2 size = vec2(textureSize(MAP(color_map), 0));
    float texels = abs(determinant(mat2(dFdx(uv) * size, dFdy(uv) * size)));
    float level = textureQueryLod(MAP(color_map), uv).y;
    return clamp(vec2(level, max(level, 0.5 * log2(max(texels, 1.0)))) + mip_bias(), 0.0, 32.0);
}

float cutoff_share(int level) {
    return unpackHalf2x16(MATERIAL.cutoff_shares[level >> 1])[level & 1];
}

// The colour, and the alpha under which it is cut out. Averaging draws alpha toward its mean, so
// each level has a cutoff of its own that leaves as much standing as the first level's does.
vec4 base_color(out float cutoff) {
    vec2 uv = map_uv(OPTION_COLOR_MAP);
    vec4 texel = vec4(1.0);
    cutoff = WITH(ALPHA_MASK) ? MATERIAL.alpha_cutoff : 0.0;
    if (WITH(COLOR_MAP) && WITH(ALPHA_MASK)) {
        vec2 levels = color_map_levels(uv);
        float last_cut_level = unpackHalf2x16(MATERIAL.last_cut_level_and_transmission).x;
        texel = texture(MAP(color_map), uv, mip_bias() + min(last_cut_level - levels.x, 0.0));
        float level = min(levels.y, min(last_cut_level, 14.0));
        cutoff *= mix(cutoff_share(int(level)), cutoff_share(int(level) + 1), fract(level));
    } else if (WITH(COLOR_MAP)) {
        texel = sample_map(MAP(color_map), uv);
    }
    if (WITH(COLOR_MAP) && WITH(PREMULTIPLIED) && (MATERIAL.flags & MATERIAL_PREMULTIPLIED) != 0u)
        texel.rgb /= max(texel.a, 1e-6);
    return vec4(MATERIAL.color, MATERIAL.alpha) * vertex_color * clamp(texel, 0.0, 1.0);
}
