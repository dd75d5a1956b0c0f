#version 460
// Writes one level of the cascades' depth bounds, by which a ray through lit air skips ahead.

#include <zonelight/detail/depth_bounds.glsl>

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0) uniform sampler2DArray cascades;
layout(set = 0, binding = 1) buffer Tiles { uint tiles[]; };

layout(push_constant) uniform DepthBoundsConstants {
    uint first_word;
    int level;
} bounds;

// It reads 2 x 2 texels in each sixteenth of the block, so it may miss a speck narrower than a
// surface's shadow filter.
vec2 of_map(ivec2 block, uint layer) {
    vec4 least = vec4(1.0), most = vec4(0.0);
    for (int part = 0; part < 16; part++) {
        vec2 within = (vec2(part & 3, part >> 2) + 0.5) / 4.0;
        vec2 place = (vec2(block) + within) / float(ZL_BOUNDS_SIDE);
        vec4 depths = textureGather(cascades, vec3(place, layer));
        least = min(least, depths);
        most = max(most, depths);
    }
    return vec2(min(min(least.x, least.y), min(least.z, least.w)),
                max(max(most.x, most.y), max(most.z, most.w)));
}

vec2 of_finer_level(ivec2 block, uint layer) {
    int finer = bounds.level - 1;
    vec2 found = vec2(1.0, 0.0);
    for (int part = 0; part < 16; part++) {
        ivec2 its_block = block + (ivec2(part & 3, part >> 2) << 2 * finer);
        uint word = bounds.first_word + zl_bounds_word(layer, finer, its_block);
        vec2 its = unpackUnorm2x16(tiles[word]);
        found = vec2(min(found.x, its.x), max(found.y, its.y));
    }
    return found;
}

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy) << 2 * bounds.level;
    uint layer = gl_GlobalInvocationID.z;
    vec2 found = bounds.level == 0 ? of_map(block, layer) : of_finer_level(block, layer);
    tiles[bounds.first_word + zl_bounds_word(layer, bounds.level, block)] = packUnorm2x16(found);
}
