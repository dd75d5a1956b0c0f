// The resolve as a host compiles it, round a zl_decode() of its own.
#ifdef ZL_BINDINGS_GLSL
#error "include this before any other of zonelight's"
#endif
#ifdef ZL_SET
#error "zonelight binds this shader's sets itself, so leave ZL_SET undefined"
#endif

#define ZL_OWN_SHADER
#define ZL_DECODES
// Declares one of the images given with the decoder, by its index from 0 to 3.
#define ZL_PACKED(index) layout(set = 1, binding = 5 + index)

#include <zonelight/detail/resolve/host_gbuffer.glsl>
