// The whole resolve as a compute shader, for a host's packed G-buffer. After this, declare the
// images with ZL_PACKED(), and define:
//
//   void zl_decode(ivec2 texel, inout ZlSurface surface)
#include <zonelight/detail/resolve/decoding.glsl>
#include <zonelight/detail/resolve/compute.glsl>
