#version 460

#define VERTEX
#include "../common/carried_view.glsl"
#include "../common/fullscreen.glsl"

void main() {
    carry_view();
    gl_Position = fullscreen_corner();
}
