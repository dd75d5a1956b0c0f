// What a blended surface lets through, after material.glsl and forward.glsl.
//
// The blend has one alpha, which takes the colour that passes best. For coloured glass, tint.frag
// has by then multiplied the picture by each colour's share of that.

// The share of the pixel that the surface is there for.
float presence(float alpha, float cutoff) {
    bool fades = !WITH(GLASS) || (MATERIAL.flags & MATERIAL_FADES) != 0u;
    return fades ? alpha : step(cutoff, alpha);
}

// Gives the share of each colour that comes through from behind, and takes it from the albedo.
vec3 transmit(inout ZlSurface surface) {
    if (!WITH(GLASS)) return vec3(0.0);
    float mapped = clamp(read_map(MAP(specular_map), OPTION_SPECULAR_MAP).r, 0.0, 1.0);
    float share = unpackHalf2x16(MATERIAL.last_cut_level_and_transmission).y
                * ((MATERIAL.flags & MATERIAL_TRANSMISSION_MAP) != 0u ? mapped : 1.0)
                * (1.0 - surface.metallic);
    ZlBrdf brdf = zl_brdf(surface, -zl_ray_to(surface.offset).direction);
    float reflected = dot(brdf.coat, zl_environment_terms(surface.roughness, brdf.n_dot_v));
    vec3 passed = surface.albedo * (share * max(1.0 - reflected, 0.0));
    surface.albedo *= 1.0 - share;
    return passed;
}

float greatest(vec3 color) {
    return max(color.r, max(color.g, color.b));
}
