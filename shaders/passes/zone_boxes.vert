#version 460
// The zones' wireframes, with an instance for each line.

#include <zonelight/bindings.glsl>

#include <zonelight/detail/resolve/debug_view.glsl>

layout(location = 0) in vec3 from; // offsets
layout(location = 1) in vec3 to;
layout(location = 2) in uint zone;

layout(location = 0) flat out vec3 color;

void main() {
    color = 0.35 + 0.65 * zone_color(zone);
    gl_Position = zl_view.clip_from_offset * vec4(gl_VertexIndex == 0 ? from : to, 1.0);
}
