#version 460

#define EXTRAS
#include "../common/gbuffer_fragment.glsl"
