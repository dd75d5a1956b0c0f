#version 460
// Finds how much of its hemisphere nearby surfaces hide from a pixel, from depth alone.
//
// It finds the horizon to both sides in two slices through the eye's ray, and integrates the
// cosine under each exactly, after Jimenez and others. Each node of a 3 x 3 block takes other
// slices and steps, so the blur that follows leaves no noise.

#include <zonelight/detail/resolve/occlusion.glsl>

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant) uniform OcclusionConstants {
    ivec2 depth_origin;
    float radius;
    float spacing;
} occlusion;

layout(set = 1, binding = 0) uniform sampler2D depth_buffer;
layout(set = 1, binding = 1, r32ui) uniform writeonly uimage2D target;

#define DEPTH_ORIGIN occlusion.depth_origin
#include "../common/view_depth.glsl"

const int STEPS = 3;
// The share of the radius past it, over which a surface ceases to block. That makes up for the
// horizon that so few steps miss within it.
const float FADE = 0.45;
// The sine of the least rise above the surface that counts. Rounding to pixels makes less.
const float LEAST_RISE = 0.03;

vec3 offset_at(ivec2 pixel) {
    vec2 center = vec2(pixel) + 0.5;
    vec3 origin = zl_view.origin + mat2x3(zl_view.origin_dx, zl_view.origin_dy) * center;
    vec3 ahead = zl_view.direction + mat2x3(zl_view.direction_dx, zl_view.direction_dy) * center;
    return origin + ahead * end_depth(read_depth(pixel));
}

// To the neighbour on whichever side is nearer, since the other may lie across an edge.
vec3 along_surface(ivec2 pixel, vec3 point, ivec2 step) {
    ivec2 last = ivec2(zl_view.size) - 1;
    vec3 ahead = offset_at(min(pixel + step, last)) - point;
    vec3 behind = point - offset_at(max(pixel - step, 0));
    bool has_ahead = all(lessThanEqual(pixel + step, last));
    bool has_behind = all(greaterThanEqual(pixel, step));
    return !has_behind || has_ahead && dot(ahead, ahead) < dot(behind, behind) ? ahead : behind;
}

// Pixels that a metre along each of two directions spans, at a point.
mat2 on_screen(vec3 point, mat2x3 directions) {
    vec4 clip = zl_view.clip_from_offset * vec4(point, 1.0);
    mat2x4 changes = mat3x4(zl_view.clip_from_offset) * directions;
    mat2 turned = mat2(changes) - outerProduct(clip.xy / clip.w, vec2(changes[0].w, changes[1].w));
    return matrixCompMult(turned, outerProduct(0.5 * zl_view.size / clip.w, vec2(1.0)));
}

struct Site {
    vec2 pixel;
    vec3 point;
    vec3 normal;
    vec3 to_eye;
};

// The cosine-weighted light between the way to the eye and a horizon, in half of a slice. `normal`
// is along that way, and across it.
float light_above(vec2 normal, float cosine) {
    cosine = clamp(cosine, -1.0, 1.0);
    float sine = sqrt(1.0 - cosine * cosine);
    return 0.5 * (normal.x * sine * sine + normal.y * (acos(cosine) - sine * cosine));
}

// In the half of a slice that lies toward `across`. The radius spans `reach` pixels that way.
float blocked_light(Site site, vec3 across, vec2 reach, float phase) {
    vec2 normal = site.normal * mat2x3(site.to_eye, across);
    float open_horizon = -normal.y * inversesqrt(dot(normal, normal) + 1e-12);
    float pixels = max(length(reach), 1e-6);
    vec2 heading = reach / pixels;
    pixels = min(pixels, zl_view.size.y);

    float horizon = open_horizon;
    for (int step = 0; step < STEPS; step++) {
        float share = (float(step) + phase) / float(STEPS);
        vec2 place = site.pixel + heading * (1.0 + pixels * share * sqrt(share));
        vec2 shown = clamp(place, vec2(0.5), zl_view.size - 0.5);
        vec3 away = offset_at(ivec2(shown)) - site.point;
        float squared = dot(away, away) + 1e-12, inverse = inversesqrt(squared);
        float near = 1.0 + (1.0 - squared * inverse / occlusion.radius) / FADE;
        float risen = dot(away, site.normal) * inverse / LEAST_RISE - 1.0;
        float blocks = shown == place ? clamp(min(near, risen), 0.0, 1.0) : 0.0;
        horizon = max(horizon, mix(open_horizon, dot(away, site.to_eye) * inverse, blocks));
    }
    return light_above(normal, open_horizon) - light_above(normal, horizon);
}

void main() {
    ivec2 node = ivec2(gl_GlobalInvocationID.xy), pixel = node * int(occlusion.spacing);
    if (any(greaterThan(node, last_occlusion_node(occlusion.spacing)))) return;
    vec3 point = offset_at(pixel), to_eye = -zl_pixel_ray(vec2(pixel) + 0.5).direction;
    vec3 normal = cross(along_surface(pixel, point, ivec2(0, 1)),
                        along_surface(pixel, point, ivec2(1, 0)));
    normal = dot(normal, normal) > 1e-30 ? normalize(faceforward(normal, -to_eye, normal)) : to_eye;
    Site site = Site(vec2(pixel) + 0.5, point, normal, to_eye);

    vec3 right = normalize(cross(zl_view.origin_dy + zl_view.direction_dy, to_eye));
    int place = node.x % 3 + 3 * (node.y % 3);
    float angle = (float(place) + 0.5) / 9.0 * 0.5 * ZL_PI, cosine = cos(angle), sine = sin(angle);
    mat2x3 slices = mat2x3(right, cross(to_eye, right)) * mat2(cosine, sine, -sine, cosine);
    mat2 reaches = on_screen(point, slices) * occlusion.radius;
    vec4 phases = fract((float(place * 4 % 9) + 0.5) / 9.0 + vec4(0.0, 0.5, 0.25, 0.75));
    float blocked = blocked_light(site, slices[0], reaches[0], phases.x)
                  + blocked_light(site, -slices[0], -reaches[0], phases.y)
                  + blocked_light(site, slices[1], reaches[1], phases.z)
                  + blocked_light(site, -slices[1], -reaches[1], phases.w);

    float unoccluded = clamp(1.0 - 0.5 * blocked, 0.0, 1.0);
    float depth = end_depth(read_depth(pixel));
    imageStore(target, node, uvec4(pack_occlusion(OcclusionNode(depth, unoccluded))));
}
