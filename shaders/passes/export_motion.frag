#version 460
// Pixels from each one to where its surface was in the previous picture, with no jitter in either.

#include "../common/export.glsl"
#include "../common/objects.glsl"

layout(set = 2, binding = 0) readonly buffer Transforms { Transform transforms[]; };
layout(set = 2, binding = 1) readonly buffer Motions { Motion motions[]; };
layout(set = 2, binding = 2) uniform sampler2D displacements;

layout(location = 0) out vec4 target;

// Where a surface was, as an offset from the present eye.
vec3 previous_offset(vec3 offset, uint object) {
    if (exports.is_displaced != 0u) offset += texelFetch(displacements, own_pixel(), 0).xyz;
    if (object >= zl_view.object_count) return offset;
    vec3 from_origin = offset - (translation(transforms[object]) - zl_view.eye);
    Transform change = motions[object].change;
    return offset + linear_part(change) * from_origin + translation(change);
}

void main() {
    vec2 pixel = vec2(own_pixel()) + 0.5;
    ZlRay ray = zl_pixel_ray(pixel);
    float depth = is_background() ? zl_view.far : zl_view_depth(own_depth());
    vec3 offset = ray.origin + ray.direction * (depth * ray.metres_per_depth);
    if (!is_background()) offset = previous_offset(offset, own_surface().object);
    vec4 previous = vec4(offset + exports.eye_travel, 1.0);
    // Under perspective the sky is endlessly far, so only turning moves it.
    bool is_perspective = zl_view.direction_dx != vec3(0.0);
    if (is_background() && is_perspective) previous = vec4(ray.direction, 0.0);

    vec4 clip = exports.previous_clip_from_offset * previous;
    vec2 motion = (clip.xy / max(clip.w, 1e-12) * 0.5 + 0.5) * zl_view.size - (pixel - exports.jitter);
    // What lay behind the previous eye is sent out of the picture.
    vec2 farthest = 2.0 * zl_view.size;
    target = vec4(clip.w > 0.0 ? clamp(motion, -farthest, farthest) : farthest, 0.0, 0.0);
}
