// zonelight's descriptor set. Define ZL_SET first to bind it anywhere but at set 0.
#ifndef ZL_BINDINGS_GLSL
#define ZL_BINDINGS_GLSL

#include <zonelight/features.glsl>
#include <zonelight/types.glsl>

#ifndef ZL_SET
#define ZL_SET 0
#endif

layout(set = ZL_SET, binding = 0) uniform ZlViewBlock {
    ZlView zl_view;
    ZlSunShadow zl_sun_cascades[ZL_MAX_SUN_SHADOWS];
    ZlSun zl_suns[ZL_MAX_SUNS];
    vec4 zl_sun_scatter[ZL_MAX_SUNS / 4u];
    uvec4 zl_reserved[1]; // zero
    ZlViewExtras zl_view_extras;
    ZlStoreyHeights zl_storey_heights;
    ZlStorey zl_storeys[ZL_MAX_STOREYS + 1u]; // only those that a point can take are bound
};
// By zone number.
layout(set = ZL_SET, binding = 1) readonly buffer ZlZones { ZlZone zl_zones[]; };
layout(set = ZL_SET, binding = 2) readonly buffer ZlBuckets {
    ZlIndexHeader zl_index;
    ZlBucket zl_buckets[];
};
layout(set = ZL_SET, binding = 3) readonly buffer ZlEntries { uint zl_entries[]; };
// By object index.
layout(set = ZL_SET, binding = 4) readonly buffer ZlClassifications {
    ZlClassification zl_classifications[];
};
#ifndef ZL_OWN_SHADER
// Every zone's cube. Its levels are prefiltered for roughness, but the last holds irradiance.
layout(set = ZL_SET, binding = 5) uniform samplerCubeArray zl_zone_cubes;
// Every zone's 3D texture, side by side.
layout(set = ZL_SET, binding = 6) uniform sampler3D zl_zone_volumes;
layout(set = ZL_SET, binding = 7) uniform samplerCube zl_sky;
#else
#include <zonelight/detail/own_bindings.glsl>
#endif
// Where a view has several masks, each of these four may be an atlas.
layout(set = ZL_SET, binding = 8) uniform sampler2D zl_mask_map;
layout(set = ZL_SET, binding = 9) uniform sampler2D zl_sun_map;
layout(set = ZL_SET, binding = 10) uniform sampler2D zl_ground_map;
layout(set = ZL_SET, binding = 11) uniform sampler2D zl_explored_map;
// For each cell of each map: the least and greatest red, and its steepest step along x and z.
layout(set = ZL_SET, binding = 12) readonly buffer ZlSurvey {
    vec4 zl_horizon; // the mask's mean shown share and sun share, all round at the far plane
    vec4 zl_cells[];
};
layout(set = ZL_SET, binding = 13) readonly buffer ZlLights { ZlLight zl_lights[]; };
// Zone numbers: the sheltered ones, and then those with haze, best first.
layout(set = ZL_SET, binding = 14) readonly buffer ZlAirZones { uint zl_air_zones[]; };
// Each tile's lists, and then the cascades' depth bounds.
layout(set = ZL_SET, binding = 15) readonly buffer ZlTiles { uint zl_tiles[]; };
layout(set = ZL_SET, binding = 16) uniform sampler2DArrayShadow zl_sun_shadows;
layout(set = ZL_SET, binding = 17) uniform sampler2DArrayShadow zl_local_shadows;
// A prism's walls, as the x and z of both ends. A hull's planes, and then its corners.
layout(set = ZL_SET, binding = 18) readonly buffer ZlFacets { vec4 zl_facets[]; };
// Every zone's baked probes; read them through zl_zone_probes.
layout(set = ZL_SET, binding = 19) readonly buffer ZlProbes { uint zl_probes[]; };

#endif
