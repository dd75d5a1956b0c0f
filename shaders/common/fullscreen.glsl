// A corner of the one triangle that covers the viewport.
vec4 fullscreen_corner() {
    return vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.0, 1.0);
}
