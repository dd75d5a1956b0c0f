// What the passes that hand a part of the G-buffer to a host share.
#include <zonelight/detail/ray.glsl>
#include <zonelight/gbuffer.glsl>

layout(push_constant) uniform ExportConstants {
    mat4 previous_clip_from_offset; // with no jitter, and from the previous eye
    vec3 eye_travel;                // metres from that eye to this one
    uint is_displaced;              // some pose has changed
    ivec2 origin;                   // of the view's rectangle in the target
    vec2 jitter;                    // pixels
    vec3 padding;
    uint is_unsigned;               // the target holds 0 to 1
} exports;

layout(set = 1, binding = 0) uniform sampler2D depth_buffer;
layout(set = 1, binding = 1) uniform usampler2D gbuffer;

ivec2 own_pixel() {
    return ivec2(gl_FragCoord.xy) - exports.origin;
}

float own_depth() {
    return texelFetch(depth_buffer, own_pixel(), 0).r;
}

bool is_background() {
    return own_depth() == zl_view.cleared_depth;
}

// Nothing is written to the G-buffer in the background.
ZlSurface own_surface() {
    return zl_unpack_gbuffer(texelFetch(gbuffer, own_pixel(), 0), vec3(0.0));
}
