// The resolve's entry point as a compute shader.
layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 2, binding = 0, rgba16f) uniform writeonly image2D target;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(vec2(pixel), zl_view.size))) imageStore(target, pixel, resolve_pixel(pixel));
}
