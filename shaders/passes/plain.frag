#version 460

#include "../common/plain_fragment.glsl"
