// What the resolve reads besides the G-buffer.
#extension GL_EXT_samplerless_texture_functions : require

#include <zonelight/detail/ray.glsl>
#include <zonelight/gbuffer.glsl>
#include <zonelight/detail/resolve/color.glsl>
#include <zonelight/detail/resolve/counters.glsl>

const uint OPTION_DEBUG_VIEW = 1u << 5;
const uint OPTION_EXTRAS = 1u << 6;
const uint OPTION_HOST_LIT = 1u << 7;
const uint OPTION_LIT_AIR = 1u << 8;
const uint OPTION_OCCLUSION = 1u << 9;
const uint OPTION_HOST_SKY = 1u << 10;
const uint OPTION_HOST_SHADOWING = 1u << 11; // the G-buffer has sun visibility or occlusion
const uint OPTION_AIR_ALONE = 1u << 12;
const uint OPTION_TRANSMITTANCE = 1u << 13; // it is stored for each colour

const uint NORMAL_UNSIGNED = 1u << 0;
const uint NORMAL_OCTAHEDRAL = 1u << 1;
const uint NORMAL_MISSING = 1u << 2;
const uint NORMAL_NEGATED = 1u << 3; // after its rotation, which makes that a reflection

// One of four components, or this for a channel that the host does not have.
const uint NO_CHANNEL = 4u;

layout(push_constant) uniform ResolveConstants {
    OutputEncoding encoding;
    ivec2 source_origin; // of the view's rectangle in the G-buffer
    uint debug_view;
    uint normal_encoding;
    uvec4 channels; // of roughness, metallic, specular and the object index
    vec3 constants; // the first three, where they have no channel
    float emissive_scale;
    vec4 normal_rotation; // a quaternion, to the world's axes
    uint options;         // those above that are wanted, of those compiled in
    float occlusion_spacing;
    uvec2 shadowing_channels; // of sun visibility and occlusion
    vec2 shadowing_constants;
    uint padding[2];
} resolve;

layout(set = 1, binding = 0) buffer CountersBlock { Counters counters; };
layout(set = 1, binding = 1) uniform sampler2D depth_buffer;
layout(set = 1, binding = 2) uniform utexture2D lit_air;
layout(set = 1, binding = 3) uniform utexture2D occlusion;
