#version 460

#define PAGED_MAPS
#include "../common/gbuffer_fragment.glsl"
