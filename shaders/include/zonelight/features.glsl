// What a scene uses. Code for anything else is compiled out.
//
// Left alone, every feature is on, which is always right. For speed, specialize the constant with
// the features that the view reports.
#ifndef ZL_FEATURES_GLSL
#define ZL_FEATURES_GLSL

layout(constant_id = 2000) const uint ZL_FEATURES = 0xFFFFFFFFu;

// Nothing reads this. It stays for shaders that name it.
const bool ZL_OLD_LAVAPIPE = false;

#define ZL_USES(feature) ((ZL_FEATURES & (ZL_FEATURE_##feature)) != 0u)

// Ends the body of a `while` loop of the same condition. Old lavapipe runs a body once
// too often if the test is only at the top, and loses the results of lanes that leave early if it
// is only at the bottom.
#define ZL_AGAIN_IF(condition) if (!(condition)) break

const uint ZL_FEATURE_PIXEL_ZONING = 1u << 0;
const uint ZL_FEATURE_BLEND = 1u << 1;
const uint ZL_FEATURE_EYE_ZONES = 1u << 2; // override, or the camera as fallback
const uint ZL_FEATURE_GRADIENT = 1u << 3;
const uint ZL_FEATURE_HEMISPHERE = 1u << 4;
const uint ZL_FEATURE_HEIGHT_FOG = 1u << 5;
const uint ZL_FEATURE_SUN_SCATTER = 1u << 6;
const uint ZL_FEATURE_HAZE = 1u << 7;
const uint ZL_FEATURE_AIR_ZONES = 1u << 8; // boxes of haze or shelter
const uint ZL_FEATURE_VOLUMES = 1u << 9;
const uint ZL_FEATURE_CUBES = 1u << 10;
const uint ZL_FEATURE_SKY = 1u << 11;
const uint ZL_FEATURE_SUN = 1u << 12;
const uint ZL_FEATURE_MORE_SUNS = 1u << 13;
const uint ZL_FEATURE_SUN_SHADOWS = 1u << 14;
const uint ZL_FEATURE_LOCAL_LIGHTS = 1u << 15;
const uint ZL_FEATURE_SPOTS = 1u << 16;
const uint ZL_FEATURE_LOCAL_SHADOWS = 1u << 17;
const uint ZL_FEATURE_LIGHT_MASKS = 1u << 18; // some mask has a bit cleared
const uint ZL_FEATURE_MASK = 1u << 19;
const uint ZL_FEATURE_MASK_ZONES = 1u << 20; // shelter, or mask_strength
const uint ZL_FEATURE_FILL_LIGHT = 1u << 21;
const uint ZL_FEATURE_SUN_MAP = 1u << 22;
const uint ZL_FEATURE_EXPLORED = 1u << 23;
const uint ZL_FEATURE_GROUND_MAP = 1u << 24;
const uint ZL_FEATURE_GROUND_FOG = 1u << 25;
const uint ZL_FEATURE_MASK_SURVEY = 1u << 26; // a mask that may be steep: walls, or a texture
const uint ZL_FEATURE_BILLOW = 1u << 27;
const uint ZL_FEATURE_GLOW = 1u << 28;
const uint ZL_FEATURE_GROUND_FOG_ZONES = 1u << 29; // the ground fog's own fog differs by zone
const uint ZL_FEATURE_LIT_AIR = 1u << 30;
const uint ZL_FEATURE_MORE = 1u << 31; // any of those that ZL_ALSO_USES() asks about

// The renderer's own shaders tell these apart. A host's have them all, or none.
layout(constant_id = 2002) const uint ZL_MORE_FEATURES = 0xFFFFFFFFu;

const uint ZL_MORE_IN_USE = ZL_MORE_FEATURES * (ZL_FEATURES / ZL_FEATURE_MORE);
#define ZL_ALSO_USES(feature) ((ZL_MORE_IN_USE & (ZL_MORE_##feature)) != 0u)

const uint ZL_MORE_ROUND_ZONES = 1u << 0;
const uint ZL_MORE_PRISMS = 1u << 1;
const uint ZL_MORE_HULLS = 1u << 2;
const uint ZL_MORE_BLEND_FACES = 1u << 3; // of a zone, or of its haze
const uint ZL_MORE_BLEND_INWARD = 1u << 4;
const uint ZL_MORE_INHERITED_FOG = 1u << 5;
const uint ZL_MORE_HAZE_BLEND = 1u << 6;
const uint ZL_MORE_HAZE_FALLOFF = 1u << 7;
const uint ZL_MORE_HAZE_TEXTURE = 1u << 8;
const uint ZL_MORE_HAZE_BILLOW = 1u << 9;
const uint ZL_MORE_MANY_AIR_ZONES = 1u << 10; // only chooses the quicker way, so it needs no MORE
const uint ZL_MORE_PROBES = 1u << 11;
const uint ZL_MORE_SECOND_PROBES = 1u << 12;
const uint ZL_MORE_TUNED_TEXTURES = 1u << 13; // an intensity, a tint or a turn
const uint ZL_MORE_STOREYS = 1u << 14;        // a mask with heights
const uint ZL_MORE_CONCEAL = 1u << 15;
const uint ZL_MORE_SMALL_SHADOWS = 1u << 16; // lamps' maps are sized by their size on screen
const uint ZL_MORE_LODS = 1u << 17;
const uint ZL_MORE_LENT_SHADOWS = 1u << 18; // the cascades are a host's
const uint ZL_MORE_OBLIQUE = 1u << 19;      // the near plane

#endif
