// Blends morph targets into a vertex. pose.glsl includes it, and lends it its buffers: a mesh's
// offsets follow its influences, and a pose's morphs lie before its first joint.

// What the targets add to a vertex.
struct Morphing {
    vec3 position;
    vec3 normal;
    vec3 tangent;
};

vec3 unpack_halves(uvec2 halves) {
    return vec3(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y).x);
}

Morphing morph(usamplerBuffer poses, Drawable drawable) {
    Morphing sum = Morphing(vec3(0.0), vec3(0.0), vec3(0.0));
    int vertex = gl_VertexIndex + drawable.influence_offset;
    int row = 3 * int(drawable.first_joint);
    bool more = true;
    while (more) {
        row -= 3;
        // Where its two runs of offsets start, its weight, and how many morphs lie before it.
        uvec4 entry = texelFetch(poses, row);
        float weight = uintBitsToFloat(entry.z);
        uvec4 turns = texelFetch(influences, vertex + int(entry.y));
        sum.position += weight * uintBitsToFloat(texelFetch(influences, vertex + int(entry.x)).xyz);
        sum.normal += weight * unpack_halves(turns.xy);
        sum.tangent += weight * unpack_halves(turns.zw);
        more = entry.w > 0u;
    }
    return sum;
}
