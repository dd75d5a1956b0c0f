#version 460

#include "../common/own_gbuffer.glsl"
#include "../common/resolve_compute.glsl"
