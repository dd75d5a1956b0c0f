#version 460

#include "../common/fullscreen.glsl"

void main() {
    gl_Position = fullscreen_corner();
}
