#version 460
// Blurs ambient occlusion along one axis, over each node's own surface.

#include <zonelight/detail/resolve/occlusion.glsl>

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant) uniform OcclusionBlurConstants {
    ivec2 axis;
    float strength;
    float spacing;
} blur;

layout(set = 1, binding = 0) uniform utexture2D nodes;
layout(set = 1, binding = 1, r32ui) uniform writeonly uimage2D target;

void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThan(place, last_occlusion_node(blur.spacing)))) return;
    OcclusionNode own = read_occlusion(nodes, blur.spacing, place);
    float tolerance = 2.0 * like_depth(blur.spacing, own.depth);

    // A box of three times one of five, so each of the pattern's three places counts alike.
    const float WEIGHTS[4] = {3.0, 3.0, 2.0, 1.0};
    vec2 sum = vec2(own.unoccluded, 1.0) * WEIGHTS[0];
    for (int away = 1; away < 4; away++) {
        OcclusionNode ahead = read_occlusion(nodes, blur.spacing, place + blur.axis * away);
        OcclusionNode behind = read_occlusion(nodes, blur.spacing, place - blur.axis * away);
        // Two that lie in line with it are on its surface, however steeply that is seen.
        vec2 apart = vec2(ahead.depth, behind.depth) - own.depth;
        vec2 off_surface = min(abs(apart), abs(apart.x + apart.y));
        vec2 weights = step(off_surface, vec2(tolerance)) * WEIGHTS[away];
        sum += weights.x * vec2(ahead.unoccluded, 1.0) + weights.y * vec2(behind.unoccluded, 1.0);
    }
    own.unoccluded = clamp(1.0 - blur.strength * (1.0 - sum.x / sum.y), 0.0, 1.0);
    imageStore(target, place, uvec4(pack_occlusion(own)));
}
