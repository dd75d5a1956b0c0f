#version 460

#define PAGED_MAPS
#define EXTRAS
#include "../common/gbuffer_fragment.glsl"
