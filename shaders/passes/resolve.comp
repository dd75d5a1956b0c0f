#version 460

#include "../common/own_gbuffer.glsl"
#include <zonelight/detail/resolve/compute.glsl>
