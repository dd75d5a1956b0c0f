// How each of a material's maps lies on a mesh. The first block of eight leaves a UV as it is.

// Two rows a map: a matrix, and then a translation and a UV set.
layout(set = 1, binding = 4) uniform usamplerBuffer placings;

// `uvs` are the two UV sets.
vec2 placed_uv(vec4 uvs, uint block, int map) {
    int row = 16 * int(block) + 2 * map;
    mat2 matrix = mat2(uintBitsToFloat(texelFetch(placings, row)));
    uvec4 rest = texelFetch(placings, row + 1);
    return matrix * (rest.z == 0u ? uvs.xy : uvs.zw) + uintBitsToFloat(rest.xy);
}
