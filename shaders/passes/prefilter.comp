#version 460
// Blurs a cube into one level of the zones' array: for a roughness, or into irradiance.

#include <zonelight/types.glsl>

const float LARGEST_HALF = 65504.0;

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0) uniform samplerCube source;
layout(set = 0, binding = 1, rgba16f) uniform writeonly image2DArray level;

// Light that was taken out of `source`, being too concentrated to sample.
struct Highlight {
    vec4 direction;
    vec4 flux; // radiance times steradians
};

layout(set = 0, binding = 2) readonly buffer Highlights { Highlight highlights[]; };

layout(push_constant) uniform PrefilterConstants {
    uint first_layer;
    uint samples;    // one copies the cube
    float roughness; // negative for irradiance
    uint highlights;
} prefilter;

// Vulkan's cube faces, from -1 to 1 across each.
vec3 face_direction(uint face, vec2 at) {
    vec3 directions[6] = {vec3(1, -at.y, -at.x), vec3(-1, -at.y, at.x), vec3(at.x, 1, at.y),
                          vec3(at.x, -1, -at.y), vec3(at.x, -at.y, 1), vec3(-at.x, -at.y, -1)};
    return normalize(directions[face]);
}

// About +z, with its probability a steradian in w.
vec4 sample_direction(uint index) {
    float u = (float(index) + 0.5) / float(prefilter.samples),
          angle = 2.0 * ZL_PI * fract(float(index) * 0.618034);
    vec2 around = vec2(cos(angle), sin(angle));
    if (prefilter.roughness < 0.0)
        return vec4(around * sqrt(u), sqrt(1.0 - u), sqrt(1.0 - u) / ZL_PI);

    // GGX half vectors, with the eye on the normal.
    float alpha_squared = pow(prefilter.roughness, 4.0);
    float cos_squared = (1.0 - u) / (1.0 - u + alpha_squared * u),
          spread = mix(1.0, alpha_squared, cos_squared);
    vec2 aside = around * 2.0 * sqrt(cos_squared * (1.0 - cos_squared));
    return vec4(aside, 2.0 * cos_squared - 1.0, alpha_squared / (4.0 * ZL_PI * spread * spread));
}

// The weight that the samples give a direction at this cosine from +z, a sample and a steradian.
float weight_toward(float cosine) {
    if (prefilter.roughness < 0.0) return max(cosine, 0.0) / ZL_PI;
    float alpha_squared = pow(prefilter.roughness, 4.0);
    float spread = mix(1.0, alpha_squared, 0.5 + 0.5 * cosine);
    return max(cosine, 0.0) * alpha_squared / (4.0 * ZL_PI * spread * spread);
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    float side = float(imageSize(level).x), source_side = float(textureSize(source, 0).x);
    if (any(greaterThanEqual(vec2(texel.xy), vec2(side)))) return;
    vec3 normal = face_direction(uint(texel.z), (vec2(texel.xy) + 0.5) / side * 2.0 - 1.0);
    vec3 right = normalize(cross(normal, abs(normal.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    mat3 axes = mat3(right, cross(normal, right), normal);

    float finest = max(log2(source_side / side), 0.0), total = 1e-6;
    vec4 sum = total * textureLod(source, normal, finest);
    for (uint index = 0u; index < prefilter.samples && prefilter.samples > 1u; index++) {
        vec4 way = sample_direction(index);
        // Each sample reads the mip whose texels are as wide as the gap to the next sample.
        float texels =
            6.0 * source_side * source_side / (4.0 * ZL_PI * float(prefilter.samples) * way.w);
        float weight = prefilter.roughness < 0.0 ? 1.0 : max(way.z, 0.0);
        sum += weight * textureLod(source, axes * way.xyz, max(0.5 * log2(texels) + 0.5, finest));
        total += weight;
    }
    for (uint index = 0u; index < prefilter.highlights; index++) {
        Highlight light = highlights[index];
        float cosine = min(dot(normal, light.direction.xyz), 1.0);
        sum += light.flux * weight_toward(cosine) * float(prefilter.samples);
    }
    ivec3 target = ivec3(texel.xy, prefilter.first_layer + texel.z);
    imageStore(level, target, min(sum / total, LARGEST_HALF));
}
