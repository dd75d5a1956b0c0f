// Reads a view's depths. The includer declares `depth_buffer`, and defines DEPTH_ORIGIN as the
// corner of the view's rectangle in it.
#include <zonelight/detail/ray.glsl>

// A host's buffer may hold anything.
float read_depth(ivec2 pixel) {
    float z = texelFetch(depth_buffer, pixel + DEPTH_ORIGIN, 0).r;
    return isnan(z) ? 0.0 : clamp(z, -1e12, 1e12);
}

// The view depth at which a ray ends.
float end_depth(float z) {
    return z == zl_view.cleared_depth ? zl_view.far : min(zl_view_depth(z), zl_view.far);
}
