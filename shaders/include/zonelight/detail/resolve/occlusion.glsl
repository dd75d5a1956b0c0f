// Ambient occlusion as its passes store it: a word for each node of a grid. `spacing` is the pixels
// from one node to the next.
#ifndef OCCLUSION_GLSL
#define OCCLUSION_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include <zonelight/detail/ray.glsl>

// Depths are alike within the width of so many cells.
const float LIKE_DEPTH_CELLS = 2.0;

struct OcclusionNode {
    float depth;
    float unoccluded;
};

// The share takes the place of the depth's last ten bits.
uint pack_occlusion(OcclusionNode node) {
    return floatBitsToUint(node.depth) & ~1023u | uint(node.unoccluded * 1023.0 + 0.5);
}

ivec2 last_occlusion_node(float spacing) {
    return ivec2((zl_view.size - 0.5) / spacing);
}

OcclusionNode read_occlusion(utexture2D nodes, float spacing, ivec2 node) {
    uint word = texelFetch(nodes, clamp(node, ivec2(0), last_occlusion_node(spacing)), 0).r;
    return OcclusionNode(uintBitsToFloat(word & ~1023u), float(int(word & 1023u)) / 1023.0);
}

// The second term is what packing loses.
float like_depth(float spacing, float depth) {
    return LIKE_DEPTH_CELLS * spacing * zl_pixel_metres(depth) + depth / 2048.0;
}

// From the four nodes round a pixel, as far as they lie at its depth. If none does, it is open.
float upsample_occlusion(utexture2D nodes, float spacing, ivec2 pixel, float depth) {
    float per_tolerance = 1.0 / like_depth(spacing, depth);
    // Nudged, so that a pixel on a node can still take another.
    vec2 place = vec2(pixel) / spacing + 0.01, between = fract(place);
    vec2 sum = vec2(1e-5);
    for (int bits = 0; bits < 4; bits++) {
        ivec2 corner = ivec2(bits & 1, bits >> 1);
        OcclusionNode node = read_occlusion(nodes, spacing, ivec2(place) + corner);
        vec2 nearness = mix(1.0 - between, between, vec2(corner));
        float apart = (node.depth - depth) * per_tolerance, unlike = 1.0 + apart * apart;
        sum += vec2(node.unoccluded, 1.0) * (nearness.x * nearness.y / (unlike * unlike));
    }
    return sum.x / sum.y;
}

#endif
