#version 460
// Lists the lights and air zones of each tile, from those of its group. A thread takes one tile.

#include "../common/tile_frustum.glsl"
#include "../common/variant.glsl"

// There are tens of thousands to list.
const uint OPTION_CROWD = 1u << 0;

layout(local_size_x = GROUP_TILES, local_size_y = GROUP_TILES) in;

layout(set = 1, binding = 0) readonly buffer Groups { uint groups[]; };
layout(set = 1, binding = 1) uniform sampler2D depth_buffer;
layout(set = 1, binding = 2) writeonly buffer Tiles { uint tiles[]; };

layout(push_constant) uniform BinConstants {
    vec2 depth_origin; // of the view's rectangle in the depth buffer
    uint tight;        // whether to cut the lists to that buffer
} bin;

// The nearest and farthest surface of a tile, and whether any background shows. With no surface,
// the nearest lies beyond the farthest.
vec3 tile_depths(vec2 first, vec2 end) {
    vec2 texel = 1.0 / vec2(textureSize(depth_buffer, 0));
    // As shares of the way from the cleared value to the nearest.
    float nearest = 0.0, farthest = 2.0, least = 2.0;
    vec2 pixel = first;
    while (pixel.y < end.y) {
        // At an odd edge the last pair overlaps the one before it.
        vec2 corner = bin.depth_origin + min(pixel + 1.0, zl_view.size - 1.0);
        vec4 z = abs(textureGather(depth_buffer, corner * texel) - zl_view.cleared_depth);
        vec4 drawn = mix(z, vec4(2.0), equal(z, vec4(0.0)));
        nearest = max(nearest, max(max(z.x, z.y), max(z.z, z.w)));
        farthest = min(farthest, min(min(drawn.x, drawn.y), min(drawn.z, drawn.w)));
        least = min(least, min(min(z.x, z.y), min(z.z, z.w)));
        pixel = pixel.x + 2.0 < end.x ? vec2(pixel.x + 2.0, pixel.y) : vec2(first.x, pixel.y + 2.0);
        ZL_AGAIN_IF(pixel.y < end.y);
    }
    if (nearest == 0.0) return vec3(1.0, 0.0, 1.0);
    vec2 z = abs(zl_view.cleared_depth - vec2(nearest, farthest));
    return vec3(zl_view_depth(z.x) * 0.9999, zl_view_depth(z.y) * 1.0001, float(least == 0.0));
}

// See ZlList for what happens past the capacity.
void write_list(uint start, uint capacity, uint first_word, uint words, TileFrustum frustum,
                bool of_lights) {
    uint count = 0u, stored = 0u;
    for (uint word = 0u; word < words; word++) {
        uint bits = groups[first_word + word];
#define LIST_NEXT() { \
            uint index = 32u * word + uint(findLSB(bits)); \
            bits &= bits - 1u; \
            if (of_lights ? light_reaches(frustum, index) : air_reaches(frustum, index)) { \
                if (count < capacity) tiles[start + ++count] = stored = index; \
                else count = capacity + index - stored; \
            } \
        }
        while (bits != 0u) {
            LIST_NEXT()
            // Lavapipe stops a thread's loops after 65,535 turns in all.
            if (WITH(CROWD) && bits != 0u) LIST_NEXT()
            ZL_AGAIN_IF(bits != 0u);
        }
    }
    tiles[start] = count;
}

void main() {
    ZlBins bins = zl_view.bins;
    uvec2 tile = gl_GlobalInvocationID.xy;
    uvec2 words = group_words();
    if (any(greaterThanEqual(tile, bins.tiles))) return;
    vec2 first = vec2(tile * bins.tile_pixels);
    vec2 end = min(first + float(bins.tile_pixels), zl_view.size);
    vec3 depths = bin.tight != 0u ? tile_depths(first, end) : vec3(0.0, zl_view.far, 1.0);

    uint start = bin.tight * bins.tight_start + (tile.y * bins.tiles.x + tile.x) * bins.stride;
    uint first_word = (gl_WorkGroupID.y * bins.groups.x + gl_WorkGroupID.x) * (words.x + words.y);
    TileFrustum frustum = tile_frustum(first, end, depths.xy);
    write_list(start, bins.light_capacity, first_word, depths.x <= depths.y ? words.x : 0u, frustum,
               true);
    if (!ZL_USES(AIR_ZONES)) return;
    if (depths.z != 0.0) frustum.depths.y = zl_view.far;
    write_list(start + 1u + bins.light_capacity, bins.air_capacity, first_word + words.x, words.y,
               frustum, false);
}
