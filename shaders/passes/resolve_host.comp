#version 460

#include <zonelight/detail/resolve/host_gbuffer.glsl>
#include <zonelight/detail/resolve/compute.glsl>
