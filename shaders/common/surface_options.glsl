// What a batch's mesh and material use. The maps come first, in the order of their bindings.
#include <zonelight/detail/resolve/variant.glsl>

const uint OPTION_COLOR_MAP = 1u << 0;
const uint OPTION_EMISSIVE_MAP = 1u << 1;
const uint OPTION_SPECULAR_COLOR_MAP = 1u << 2;
const uint OPTION_LIGHT_MAP = 1u << 3;
const uint OPTION_METALLIC_ROUGHNESS_MAP = 1u << 4;
const uint OPTION_SPECULAR_MAP = 1u << 5;
const uint OPTION_NORMAL_MAP = 1u << 6;
const uint OPTION_OCCLUSION_MAP = 1u << 7;
const uint OPTION_ALPHA_MASK = 1u << 8;
const uint OPTION_SKIN = 1u << 9;
const uint OPTION_PREMULTIPLIED = 1u << 10;
// The maps differ in their UV set or transform.
const uint OPTION_MAPS_APART = 1u << 11;
const uint OPTION_MORPH = 1u << 12;
const uint OPTION_SPECULAR_GLOSSINESS = 1u << 13;
const uint OPTION_GLASS = 1u << 14;
const uint OPTION_MIP_BIAS = 1u << 15; // the view's

const uint ANY_MAP = 0xFFu;
