#version 460

#include "../common/host_gbuffer.glsl"
#include "../common/resolve_fragment.glsl"
