// What copies a host's shadow map into one of ours, where greater depth is nearer the light.

layout(push_constant) uniform ImportShadowConstants {
    mat4 ours_from_hosts; // between the two clip spaces
    vec2 corner;          // of the host's map in its image, in texels
    vec2 size;
    float cleared_depth;  // the host's
    float outline_depth;  // the host's depth at which its map's outline is placed in ours
    float depth_steps;    // that our map can hold, or 0 if it holds floats
    float padding;
} copy;
