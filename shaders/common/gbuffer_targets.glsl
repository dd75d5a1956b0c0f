// A shader may not write an attachment that is missing, so one with EXTRAS is a file of its own.
#include <zonelight/gbuffer.glsl>

layout(location = 0) out uvec4 gbuffer;
#ifdef EXTRAS
layout(location = 1) out uvec2 extras;
#else
uvec2 extras;
#endif
