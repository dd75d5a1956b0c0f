// Lists the lights and air zones of one tile, from those of its group.
#include "tile_frustum.glsl"

layout(set = 1, binding = 0) readonly buffer Groups { uint groups[]; };
layout(set = 1, binding = 1) uniform sampler2D depth_buffer;
layout(set = 1, binding = 2) writeonly buffer Tiles { uint tiles[]; };

layout(push_constant) uniform BinConstants {
    vec2 depth_origin; // of the view's rectangle in the depth buffer
    uint tight;        // whether to cut the lists to that buffer
} bin;

// Farther than any share of the way from the cleared depth to the nearest.
const float NO_DEPTH = 2.0;

// Of a tile's pixels, as such shares.
struct DepthShares {
    float nearest;
    float farthest; // of those that show a surface
    float least;    // 0 if any shows the background
};

const DepthShares NO_PIXELS = DepthShares(0.0, NO_DEPTH, NO_DEPTH);

// Takes in the four pixels round a corner. At the view's edge, they overlap those before them.
void gather_depths(inout DepthShares shares, vec2 corner) {
    vec2 texel = bin.depth_origin + min(corner, zl_view.size - 1.0);
    vec2 uv = texel * (1.0 / vec2(textureSize(depth_buffer, 0)));
    vec4 z = abs(textureGather(depth_buffer, uv) - zl_view.cleared_depth);
    vec4 drawn = mix(z, vec4(NO_DEPTH), equal(z, vec4(0.0)));
    shares.nearest = max(shares.nearest, max(max(z.x, z.y), max(z.z, z.w)));
    shares.farthest = min(shares.farthest, min(min(drawn.x, drawn.y), min(drawn.z, drawn.w)));
    shares.least = min(shares.least, min(min(z.x, z.y), min(z.z, z.w)));
}

// The includer supplies these two. See ZlList for what happens past a list's capacity.
DepthShares tile_depths(vec2 first, vec2 end);
void write_list(uint start, uint capacity, uint first_word, uint words, TileFrustum frustum,
                bool of_lights);

void bin_tile(uvec2 tile) {
    ZlBins bins = zl_view.bins;
    vec2 first = vec2(tile * bins.tile_pixels);
    vec2 end = min(first + float(bins.tile_pixels), zl_view.size);
    vec2 depths = vec2(0.0, zl_view.far);
    bool shows_surfaces = true, shows_background = true;
    if (bin.tight != 0u) {
        DepthShares shares = tile_depths(first, end);
        shows_surfaces = shares.nearest > 0.0;
        shows_background = shares.least == 0.0;
        vec2 z = abs(zl_view.cleared_depth - vec2(shares.nearest, shares.farthest));
        depths = shows_surfaces ? vec2(zl_view_depth(z.x) * 0.9999, zl_view_depth(z.y) * 1.0001)
                                : vec2(1.0, 0.0);
    }

    uvec2 group = tile / GROUP_TILES, words = group_words();
    uint start = bin.tight * bins.tight_start + (tile.y * bins.tiles.x + tile.x) * bins.stride;
    uint first_word = (group.y * bins.groups.x + group.x) * (words.x + words.y);
    TileFrustum frustum = tile_frustum(first, end, depths);
    write_list(start, bins.light_capacity, first_word, shows_surfaces ? words.x : 0u, frustum, true);
    if (!ZL_USES(AIR_ZONES)) return;
    if (shows_background) frustum.depths.y = zl_view.far;
    write_list(start + 1u + bins.light_capacity, bins.air_capacity, first_word + words.x, words.y,
               frustum, false);
}
