// Where a box lies in the picture, and which cells of the depth pyramid it touches.
#include "depth_pyramid.glsl"

struct ScreenBounds {
    vec2 low; // pixels
    vec2 high;
    float nearest; // a view depth
};

// `center` is an offset from the eye. A box that reaches the near plane covers the picture.
ScreenBounds screen_bounds(vec3 center, mat3 half_edges) {
    mat4 matrix = zl_view.clip_from_offset;
    vec3 middle = (matrix * vec4(center, 1.0)).xyw;
    mat3 edges = mat3(matrix[0].xyw, matrix[1].xyw, matrix[2].xyw) * half_edges;
    vec2 low = vec2(1e30), high = vec2(-1e30);
#define CORNER(a, b, c) { \
        vec3 corner = middle + edges * vec3(a, b, c); \
        vec2 place = corner.xy / max(corner.z, 1e-20); \
        low = min(low, place); \
        high = max(high, place); \
    }
    CORNER(-1, -1, -1) CORNER(1, -1, -1) CORNER(-1, 1, -1) CORNER(1, 1, -1)
    CORNER(-1, -1, 1) CORNER(1, -1, 1) CORNER(-1, 1, 1) CORNER(1, 1, 1)
#undef CORNER
    float nearest = dot(center, zl_view.forward) - zl_radius_along(half_edges, zl_view.forward);
    if (nearest <= zl_view.near) return ScreenBounds(vec2(0.0), zl_view.size, nearest);
    return ScreenBounds((clamp(low, -1.0, 1.0) * 0.5 + 0.5) * zl_view.size,
                        (clamp(high, -1.0, 1.0) * 0.5 + 0.5) * zl_view.size, nearest);
}

ScreenBounds join(ScreenBounds a, ScreenBounds b) {
    return ScreenBounds(min(a.low, b.low), max(a.high, b.high), min(a.nearest, b.nearest));
}

// A rectangle of one level's cells.
struct Cells {
    int level;
    int first; // the index of its top left cell
    int stride;
    ivec2 corner;
    ivec2 count;
};

// Those of the finest level at which the bounds are at most `most` cells across.
Cells cells_under(ScreenBounds bounds, float most) {
    // A pixel's margin, for the rasterizer's rounding.
    vec2 low = max(bounds.low - 1.0, 0.0), high = min(bounds.high + 1.0, zl_view.size - 1.0);
    float pixels = max(high.x - low.x, high.y - low.y) / most;
    int level = int(pixels > 4.0) + int(pixels > 16.0) + int(pixels > 64.0);
    ivec2 corner = ivec2(low) >> cell_shift(level);
    ivec2 count = (ivec2(high) >> cell_shift(level)) - corner + 1;
    int stride = cell_count(level).x;
    return Cells(level, first_cell(level) + corner.y * stride + corner.x, stride, corner, count);
}

float farthest_in(usamplerBuffer pyramid, Cells cells, ivec2 cell) {
    return uintBitsToFloat(texelFetch(pyramid, cells.first + cell.y * cells.stride + cell.x).x);
}
