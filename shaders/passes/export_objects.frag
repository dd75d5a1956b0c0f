#version 460
// Each pixel's object index.

#include "../common/export.glsl"

layout(location = 0) out uint target;

void main() {
    target = is_background() ? ZL_NO_OBJECT : own_surface().object;
}
