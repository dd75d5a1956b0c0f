// What every rendering of the scene's objects pushes.
layout(push_constant) uniform DrawConstants {
    mat4 clip_from_offset;
    vec3 padding;
    float mip_bias; // levels added wherever a material's map is read
} draw;
