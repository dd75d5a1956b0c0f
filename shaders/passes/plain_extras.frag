#version 460

#define EXTRAS
#include "../common/plain_fragment.glsl"
