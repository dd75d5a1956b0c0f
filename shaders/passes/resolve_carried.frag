#version 460

#define ZL_TEXEL_READS
#include "../common/carried_view.glsl"
#include "../common/own_gbuffer.glsl"

layout(location = 0) out vec4 target;

void main() {
    carry_view();
    target = resolve_pixel(ivec2(gl_FragCoord.xy) - resolve.encoding.origin);
}
