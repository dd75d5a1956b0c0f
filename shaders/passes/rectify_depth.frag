#version 460
// Under an oblique near plane, the depth that a value stands for differs from pixel to pixel. This
// rewrites the buffer as if the plane were square to the view, which is how every pass reads it.

#include <zonelight/detail/ray.glsl>

layout(set = 1, binding = 0) uniform sampler2D depth_buffer;

layout(push_constant) uniform RectifyDepthConstants { ivec2 origin; } constants;

layout(location = 0) out float target;

void main() {
    float z = texelFetch(depth_buffer, ivec2(gl_FragCoord.xy), 0).r;
    ZlRay ray = zl_pixel_ray(gl_FragCoord.xy - vec2(constants.origin));
    // The ray's clip z and w, at the eye and for each metre of view depth.
    vec2 start = (zl_view.clip_from_offset * vec4(ray.origin, 1.0)).zw;
    vec2 step = (zl_view.clip_from_offset * vec4(ray.direction * ray.metres_per_depth, 0.0)).zw;
    float depth = (z * start.y - start.x) / (step.x - z * step.y);

    vec4 terms = zl_view.depth_terms;
    float square_on = (terms.y - depth * terms.w) / (depth * terms.z - terms.x);
    // Held off both ends, so that no surface reads as the background.
    square_on = clamp(square_on, 1e-20, 1.0 - 1e-7);
    target = z == zl_view.cleared_depth || isnan(square_on) ? zl_view.cleared_depth : square_on;
}
