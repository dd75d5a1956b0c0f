#version 460
// Stretches a picture over a larger target.

#include "../common/pooled.glsl"

layout(set = 0, binding = 0) uniform sampler2D picture;

layout(push_constant) uniform UpscaleConstants {
    vec2 scale; // the picture's texels to a pixel
    vec2 last;  // its last texel
} upscale;

layout(location = 0) out vec4 target;

void main() {
    target = filter_within(picture, gl_FragCoord.xy * upscale.scale, upscale.last);
}
