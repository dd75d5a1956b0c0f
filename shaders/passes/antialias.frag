#version 460
// Smooths stair steps within the frame. It finds the edge that a pixel lies on, follows it both
// ways to its ends, and blends across it by the area that the true line would cover.

#include <zonelight/features.glsl>

#include <zonelight/detail/resolve/color.glsl>
#include "../common/pooled.glsl"

layout(set = 0, binding = 0) uniform sampler2D picture;

layout(push_constant) uniform AntialiasConstants {
    OutputEncoding encoding;
    ivec2 last_pixel;
} constants;

layout(location = 0) out vec4 target;

// In perceived brightness: the least step that is an edge, outright and beside a bright pixel.
const float LEAST_CONTRAST = 0.025, LEAST_RELATIVE_CONTRAST = 0.12;
// Pixels along an edge to look for its end. Strides grow, as long edges need little precision.
const float LONGEST_EDGE = 24.0;

float brightness(vec3 color) {
    return sqrt(min(dot(color, vec3(0.3, 0.55, 0.15)), 1.0));
}

float brightness_of(ivec2 pixel, ivec2 last) {
    return brightness(texelFetch(picture, clamp(pixel, ivec2(0), last), 0).rgb);
}

float brightness_at(vec2 position) {
    return brightness(filter_within(picture, position, vec2(constants.last_pixel)).rgb);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) - constants.encoding.origin,
          last = constants.last_pixel;
    vec3 color = texelFetch(picture, pixel, 0).rgb;
    float own = brightness(color);
    vec4 beside =
        vec4(brightness_of(pixel - ivec2(1, 0), last), brightness_of(pixel + ivec2(1, 0), last),
             brightness_of(pixel - ivec2(0, 1), last), brightness_of(pixel + ivec2(0, 1), last));
    vec4 steps = abs(beside - own);
    float contrast = max(max(steps.x, steps.y), max(steps.z, steps.w));

    if (contrast > max(LEAST_CONTRAST, LEAST_RELATIVE_CONTRAST * own)) {
        vec4 corners = vec4(
            brightness_of(pixel + ivec2(-1, -1), last), brightness_of(pixel + ivec2(1, -1), last),
            brightness_of(pixel + ivec2(-1, 1), last), brightness_of(pixel + ivec2(1, 1), last));
        // The edge runs along the axis that bends less.
        float bend_x =
            dot(abs(vec3(corners.x + corners.y, beside.x + beside.y, corners.z + corners.w)
                    - 2.0 * vec3(beside.z, own, beside.w)),
                vec3(1, 2, 1));
        float bend_y =
            dot(abs(vec3(corners.x + corners.z, beside.z + beside.w, corners.y + corners.w)
                    - 2.0 * vec3(beside.x, own, beside.y)),
                vec3(1, 2, 1));
        bool level = bend_y >= bend_x;
        vec2 along = level ? vec2(1, 0) : vec2(0, 1), sides = level ? steps.zw : steps.xy;
        ivec2 across = ivec2(along.yx) * (sides.x > sides.y ? -1 : 1);
        vec3 other = texelFetch(picture, clamp(pixel + across, ivec2(0), last), 0).rgb;

        // On the line between the two rows, one filtered read gives their mean.
        vec2 seam = vec2(pixel) + 0.5 + 0.5 * vec2(across);
        float middle = brightness(0.5 * (color + other)), tolerance = 0.25 * max(sides.x, sides.y);
        vec2 reach = vec2(0.0), change = vec2(0.0), open = vec2(tolerance > 0.0);
        while (open != vec2(0.0)) {
            reach += open * (1.0 + floor(reach / 3.0));
            change = vec2(brightness_at(seam - along * reach.x),
                          brightness_at(seam + along * reach.y)) - middle;
            open = vec2(lessThan(abs(change), vec2(tolerance)))
                 * vec2(lessThan(reach, vec2(LONGEST_EDGE)));
            ZL_AGAIN_IF(open != vec2(0.0));
        }

        // The line cuts into this row only if, at its nearer end, both rows take the other's
        // colour.
        float end = reach.x < reach.y ? change.x : change.y;
        bool cut = abs(end) >= tolerance && (end < 0.0) != (own < middle);
        // At a true corner the next row in ends there too, and there is no stair to smooth.
        vec2 within = seam + along * (reach.x < reach.y ? -reach.x : reach.y) - 1.5 * vec2(across);
        bool ends_too = abs(brightness_at(within) - own) > 2.0 * tolerance;
        cut = cut && !(ends_too && min(sides.x, sides.y) < tolerance);
        float covered = cut ? 0.5 - (min(reach.x, reach.y) - 0.5) / (reach.x + reach.y - 1.0) : 0.0;
        // A speck or a diagonal has no run to follow, and is softened by how far it stands out
        // beyond the third that a straight edge does.
        float around = (2.0 * dot(beside, vec4(1.0)) + dot(corners, vec4(1.0))) / 12.0;
        float alone = min(abs(around - own) / contrast, 1.0);
        color = mix(color, other, max(covered, min(1.5 * alone - 0.5, 0.5)));
    }
    target = encode(color, vec2(pixel), constants.encoding);
}
