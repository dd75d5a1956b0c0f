// glTF's metallic-roughness model, with KHR_materials_specular.
#ifndef ZL_BRDF_GLSL
#define ZL_BRDF_GLSL

#include <zonelight/surface.glsl>

// Smoother than this, a punctual light's highlight falls between pixels.
const float ZL_SMOOTHEST = 0.045;

// What every light shares of one surface.
struct ZlBrdf {
    vec3 normal;
    vec3 to_eye;
    vec3 diffuse;
    vec3 f0;
    float f90;
    vec2 coat; // the non-metal's head-on and grazing reflectance, which its diffuse loses
    float alpha_squared;
    float n_dot_v;
    float eye_masking;
    float translucency;
};

ZlBrdf zl_brdf(ZlSurface surface, vec3 to_eye) {
    vec3 f0 = min(0.04 * surface.specular_color, 1.0) * surface.specular;
    float alpha = max(surface.roughness, ZL_SMOOTHEST);
    alpha *= alpha;

    ZlBrdf brdf;
    brdf.normal = surface.normal;
    brdf.to_eye = to_eye;
    brdf.diffuse = surface.albedo * (1.0 - surface.metallic);
    brdf.f0 = mix(f0, surface.albedo, surface.metallic);
    brdf.f90 = mix(surface.specular, 1.0, surface.metallic);
    brdf.coat = vec2(max(f0.r, max(f0.g, f0.b)), surface.specular);
    brdf.alpha_squared = alpha * alpha;
    brdf.n_dot_v = clamp(dot(surface.normal, to_eye), 1e-4, 1.0);
    brdf.eye_masking = sqrt(mix(brdf.n_dot_v * brdf.n_dot_v, 1.0, brdf.alpha_squared));
    brdf.translucency = surface.translucency;
    return brdf;
}

// The radiance to the eye, for 1 lux from `to_light`.
vec3 zl_reflect(ZlBrdf brdf, vec3 to_light) {
    float facing = dot(brdf.normal, to_light), n_dot_l = max(facing, 0.0);
    // The half vector is never built: its two cosines follow from the length of the sum.
    float l_dot_v = dot(to_light, brdf.to_eye);
    float inverse_length = inversesqrt(max(2.0 + 2.0 * l_dot_v, 1e-8));
    float n_dot_h = min((facing + brdf.n_dot_v) * inverse_length, 1.0);
    float grazing = clamp(1.0 - (1.0 + l_dot_v) * inverse_length, 0.0, 1.0);
    float schlick = (grazing * grazing) * (grazing * grazing) * grazing;

    // GGX, with Smith's height-correlated masking.
    float spread = mix(1.0, brdf.alpha_squared, n_dot_h * n_dot_h);
    float light_masking = sqrt(mix(n_dot_l * n_dot_l, 1.0, brdf.alpha_squared));
    float masking = n_dot_l * brdf.eye_masking + brdf.n_dot_v * light_masking;
    float lobe = 0.5 * brdf.alpha_squared * n_dot_l / (spread * spread * masking);

    float diffuse = n_dot_l * (1.0 - mix(brdf.coat.x, brdf.coat.y, schlick));
    diffuse += brdf.translucency * (n_dot_l - facing);
    return (brdf.diffuse * diffuse + mix(brdf.f0, vec3(brdf.f90), schlick) * lobe) * (1.0 / ZL_PI);
}

// The specular lobe's share of an even environment is f0 * x + f90 * y. Karis's fit.
vec2 zl_environment_terms(float roughness, float n_dot_v) {
    vec4 r = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(r.x * r.x, exp2(-9.28 * n_dot_v)) * r.x + r.y;
    return clamp(vec2(-1.04, 1.04) * grazing + r.zw, 0.0, 1.0);
}

#endif
