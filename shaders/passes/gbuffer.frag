#version 460

#include "../common/gbuffer_fragment.glsl"
