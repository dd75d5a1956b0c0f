// The resolve's entry point as a fragment shader.
layout(location = 0) out vec4 target;

void main() {
    target = resolve_pixel(ivec2(gl_FragCoord.xy) - resolve.encoding.origin);
}
