// A pixel's ray, and the lists of its tile.
#ifndef ZL_RAY_GLSL
#define ZL_RAY_GLSL

#include <zonelight/detail/reads.glsl>

struct ZlRay {
    vec3 origin;    // an offset; zero unless the view is orthographic
    vec3 direction; // of unit length
    float metres_per_depth;
    uint tile; // where its lists start in zl_tiles
};

// `pixel` counts from the view's top left corner, so the first one's centre is at a half.
ZlRay zl_pixel_ray(vec2 pixel) {
    vec3 direction =
        zl_view.direction + zl_view.direction_dx * pixel.x + zl_view.direction_dy * pixel.y;
    vec3 origin = zl_view.origin + zl_view.origin_dx * pixel.x + zl_view.origin_dy * pixel.y;
    float metres = length(direction);
    ivec2 tile = ivec2(clamp(pixel, vec2(0.0), zl_view.size - 0.5)
                       * (1.0 / float(zl_view.bins.tile_pixels)));
    uint lists = (uint(tile.y) * zl_view.bins.tiles.x + uint(tile.x)) * zl_view.bins.stride;
    return ZlRay(origin, direction * (1.0 / metres), metres, lists);
}

ZlRay zl_ray_to(vec3 offset) {
    vec4 clip = zl_view.clip_from_offset * vec4(offset, 1.0);
    return zl_pixel_ray((clip.xy / max(clip.w, 1e-12) * 0.5 + 0.5) * zl_view.size);
}

float zl_metres_to(ZlRay ray, vec3 offset) {
    return max(dot(offset, zl_view.forward), 0.0) * ray.metres_per_depth;
}

// The height of a pixel at a view depth.
float zl_pixel_metres(float depth) {
    return length(zl_view.origin_dy + zl_view.direction_dy * depth);
}

// From a depth buffer's value.
float zl_view_depth(float z) {
    vec4 terms = zl_view.depth_terms;
    return min(abs((z * terms.x + terms.y) / (z * terms.z + terms.w)), 1e12);
}

// What fog measures.
float zl_fog_depth(vec3 offset) {
    return (zl_view.flags & ZL_VIEW_RADIAL_FOG) != 0u ? length(offset)
                                                      : dot(offset, zl_view.forward);
}

// The x and z that a pixel spans, across and down, on the plane of a surface.
mat2 zl_pixel_span(ZlRay ray, vec3 offset, vec3 normal) {
    float depth = dot(offset, zl_view.forward), facing = dot(normal, ray.direction);
    // Held off zero, or a silhouette would span the whole world.
    vec3 along = ray.direction / (facing > 0.0 ? max(facing, 0.05) : min(facing, -0.05));
    vec3 across = zl_view.origin_dx + zl_view.direction_dx * depth;
    vec3 down = zl_view.origin_dy + zl_view.direction_dy * depth;
    return mat2(across.xz - along.xz * dot(normal, across), down.xz - along.xz * dot(normal, down));
}

// A tile's list is a count and then indices, rising. If they do not all fit, the count runs on
// through every index after the last that does, so an overfull tile is slower but still right.
struct ZlList {
    uint start;
    uint count;
    uint capacity;
};

ZlList zl_list(uint start, uint capacity) {
    return ZlList(start + 1u, capacity > 0u ? zl_read_tile_word(start) : 0u, capacity);
}

ZlList zl_light_list(ZlRay ray) {
    return zl_list(ray.tile, zl_view.bins.light_capacity);
}

ZlList zl_air_list(ZlRay ray) {
    return zl_list(ray.tile + 1u + zl_view.bins.light_capacity, zl_view.bins.air_capacity);
}

uint zl_list_item(ZlList list, uint index) {
    uint stored = min(index, list.capacity - 1u);
    return zl_read_tile_word(list.start + stored) + (index - stored);
}

#endif
