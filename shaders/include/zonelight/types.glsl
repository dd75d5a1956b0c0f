// The data that zonelight's buffers hold. Nothing here is bound to a descriptor.
//
// An "offset" is a point in metres from the eye, along the world's axes. All shading works in
// offsets, so that precision follows distance from the camera and not from the origin.
#ifndef ZL_TYPES_GLSL
#define ZL_TYPES_GLSL

// Rises whenever a shared struct, flag or binding changes. It is SHADER_VERSION in Rust.
#define ZL_VERSION 6

const float ZL_PI = 3.14159265;

// A zone's number is one more than its handle's index.
const uint ZL_DEFAULT_ZONE = 0u;
// The object index of a surface that has none. It is zoned by pixel, with all mask bits set.
const uint ZL_NO_OBJECT = 0x1FFFFFu;

const uint ZL_ZONING_CENTER = 0u;
const uint ZL_ZONING_TOUCH = 1u;
const uint ZL_ZONING_PIXEL = 2u;

const uint ZL_ZONE_GRADIENT = 1u << 0;
const uint ZL_ZONE_HEIGHT_FOG = 1u << 1;
const uint ZL_ZONE_SHELTERED = 1u << 2;
const uint ZL_ZONE_CUBE = 1u << 3;
const uint ZL_ZONE_VOLUME = 1u << 4;
const uint ZL_ZONE_TEXTURE_LIGHTING = 1u << 5;
const uint ZL_ZONE_PARALLAX = 1u << 6;
const uint ZL_ZONE_SKY = 1u << 7;
const uint ZL_ZONE_SPHERE = 1u << 8; // with none of these four, a box
const uint ZL_ZONE_CYLINDER = 1u << 9;
const uint ZL_ZONE_PRISM = 1u << 10;
const uint ZL_ZONE_HULL = 1u << 11;
const uint ZL_ZONE_BLEND_FACES = 1u << 12;
const uint ZL_ZONE_BLEND_INWARD = 1u << 13;
const uint ZL_ZONE_HAZE_BLEND = 1u << 14;
const uint ZL_ZONE_HAZE_BLEND_FACES = 1u << 15;
const uint ZL_ZONE_HAZE_TEXTURE = 1u << 16;
const uint ZL_ZONE_PROBES = 1u << 17;
const uint ZL_ZONE_CAPTURED = 1u << 18;

struct ZlZone {
    vec3 ambient;
    float fog_start;
    vec3 fog_color;
    float fog_end;
    uvec3 rank;         // compared word by word; less is better
    uint zone_mask;     // 0 for a zone that is disabled or removed
    vec3 origin;        // in the world
    uint flags;
    vec3 axis_x;        // the three axes have unit length
    float blend;
    vec3 axis_y;
    uint light_mask;
    vec3 axis_z;
    uint shadow_mask;
    vec3 box_min;       // metres along the axes, with the faces' tolerance
    float mask_strength;
    vec3 box_max;
    float sun_scatter;
    vec3 ambient_ground;
    float height_fog_level; // world y
    vec3 haze_color;
    float height_fog_scale; // per world metre
    vec3 haze_density;
    float height_fog_ramp;
    vec3 volume_origin; // texels of the atlas
    uint neighbours;    // a gradient's: at min z in the low half, at max z in the high half
    vec3 volume_size;
    float cube_layer;
    vec3 blend_min;     // metres, at the faces toward -x, -y and -z
    float tolerance;    // metres past a prism's or a hull's faces that count as inside
    vec3 blend_max;
    uint fog_zone;      // whose fog it shows: its own number, unless it inherits
    vec3 haze_blend_min;
    float haze_falloff;
    vec3 haze_blend_max;
    float haze_level;   // world y
    vec3 haze_scatter;
    float haze_anisotropy;
    vec3 haze_volume_origin;
    float billow_amount;
    vec3 haze_volume_size;
    float billow_size;
    vec3 billow_phase;  // at the world's origin, in periods
    float haze_margin;  // metres past the box that its haze may reach
    uint first_facet;   // in zl_facets
    uint face_count;
    uint corner_count;
    uint reserved_uint_0; // all zero; a new property renames one of its type, and nothing moves
    vec3 texture_gain;  // intensity times tint
    uint texture_turn;  // its cosine and sine, as packSnorm2x16 writes them
    vec3 cube_origin;   // metres along the axes, from which parallax takes its cube to be seen
    float reserved_float_0;
    vec3 probe_origin;  // metres along the axes to its first probe
    uint first_probe_word; // in zl_probes
    vec3 probes_per_metre;
    uint second_probe_word;
    vec3 last_probe;    // along each axis, counting from 0
    float probe_fade;
};

// A run of the index's entries: zone numbers, best first.
struct ZlBucket {
    uint first;
    uint count;
    uint capacity;
    uint epoch; // the last update that changed a zone which reaches it
};

struct ZlIndexHeader {
    uint levels; // a bit for each grid that holds a zone
    uint bucket_mask;
    uint changed_levels;
    uint epoch;
};

// What a host writes to have an object of its own classified: an oriented box in the world.
struct ZlBounds {
    vec3 center;
    uint zoning;
    vec3 half_x; // from the centre to a face
    uint zone_mask;
    vec3 half_y;
    uint light_mask;
    vec3 half_z;
    uint shadow_mask;
};

// What the classify pass found for one object.
struct ZlClassification {
    uint zone;
    uint light_mask;  // the object's and the zone's, ANDed
    uint shadow_mask;
    uint zoning;
    uint own_light_mask;
    uint own_shadow_mask;
    uint own_zone_mask;
    uint reserved;
    uvec2 layer_zones;   // the four zones that blend, 16 bits each
    uvec2 layer_weights; // as packUnorm2x16 writes them
};

// A point or spot light.
struct ZlLight {
    vec3 position;
    float inverse_range_squared;
    vec3 radiance; // colour times intensity
    uint light_mask;
    vec3 direction; // zero for a point light
    float cone_scale;
    float cone_offset;
    float cos_outer;
    float range;
    uint view_mask;    // 0 for an empty slot
    uint shadow_layer; // its first map; see HostDraws::allows_small_shadow_maps
    uint shadow_faces; // 0, 1 or 6
    float shadow_tangent;
    float scatter;
};

// A directional light.
struct ZlSun {
    vec3 to_sun;
    uint light_mask;
    vec3 radiance;
    float fill; // 1 if the mask dims it as fill, else 0
    vec3 bounce;
    int shadow; // its index in zl_sun_cascades, or -1
};

struct ZlSunShadow {
    vec4 right; // w is the view depth that the cascades' lengths are measured from
    vec4 up;    // w is clip depth for each clip unit across
    mat4 cascades; // a column each: the eye in its clip space, and clip units per metre
};

// A picture laid over the world from above.
struct ZlPlanar {
    vec2 eye_place;  // the eye's position, in texels from the first one's centre
    vec2 texels_per_metre;
    vec2 last_place; // the last texel's
    vec2 shift;  // where the first texel lies in the image, which wraps
    vec2 extent; // of the image
    float base;  // value = base + scale * red
    float scale;
    float vacant_red; // replaces a red of exactly 0
    uint nearest;
    uint first_cell;   // of its survey
    float cell_texels; // 0 if it has no survey: it then changes by at most 1 a metre
};

const uint ZL_MASK_BOUNDARY = 1u << 0;
const uint ZL_MASK_FOG_COLOR = 1u << 1;
const uint ZL_MASK_FOG_START = 1u << 2;
const uint ZL_MASK_FOG_END = 1u << 3;
const uint ZL_MASK_WALLS = 1u << 4;
const uint ZL_MASK_CONCEALS = 1u << 5;

struct ZlMask {
    float sun;
    float lit_sun;
    float fill;
    float blend_width;
    vec3 band_color;
    float band_width;
    vec3 rim_color;
    float rim_width;
    vec3 fog_color;
    float band_opacity;
    float fog_start;
    float fog_end;
    float fill_light;
    uint flags;
    float local_height;
    float local_fade;
    float explored_brightness;
    float explored_width;
};

struct ZlGroundFog {
    vec3 color;
    float density;
    float height;
    float softness;
    float depth;
    float glow; // times the mask's fill light intensity
    vec4 billow_phase; // of its two layers at the eye, in periods
    float billow_height;
    float billow_size;
    float glow_reach; // metres
    float reserved;
    vec2 bounds; // the least and greatest y that it reaches, from the eye
    vec2 padding;
};

const uint ZL_MAX_STOREYS = 8u;

// One of a view's masks, with all that goes with it. ZlView repeats the first.
struct ZlStorey {
    ZlMask mask;
    ZlGroundFog ground_fog;
    ZlPlanar mask_map;
    ZlPlanar sun_map;
    ZlPlanar ground_map;
    ZlPlanar explored_map;
    vec3 fog_scatter; // the ground fog's
    float fog_anisotropy;
    vec3 padding;
    float ground_level;
};

// The y, from the eye, between which each of a view's masks holds.
struct ZlStoreyHeights {
    vec4 lows[ZL_MAX_STOREYS / 4u];
    vec4 highs[ZL_MAX_STOREYS / 4u];
    uvec3 padding;
    uint background; // the last storey, which has no heights
};

// What the air needs to take light, besides the zones' own keys.
struct ZlLitAir {
    float coarseness;  // scales the steps between shadow samples; 1 at medium quality
    float first_depth; // the view depth at which the suns' cascades start
    uint first_bounds; // where the cascades' depth bounds start in zl_tiles
    uint masks_suns;   // 1 if there is a mask
};

// How the screen's tiles list their lights, and their zones that hold haze or shelter.
struct ZlBins {
    uvec2 tiles;
    uint tile_pixels;
    uint stride; // words a tile
    uint light_count;
    uint light_capacity;
    uint air_count;
    uint air_capacity;
    uint shelter_count; // how many air zones are shelters; they come first
    uint tight_start;   // of the second set of lists, which is cut to the depth buffer
    uvec2 groups;       // of 8 x 8 tiles
};

const uint ZL_VIEW_RADIAL_FOG = 1u << 0;
const uint ZL_VIEW_FALLBACK_CAMERA = 1u << 1;

const uint ZL_MAX_SUNS = 64u;
const uint ZL_MAX_SUN_SHADOWS = 4u;

// At view depth d, a pixel's point is at the offset origin + d * direction. Both are given at the
// picture's top left corner, with their change for a pixel along x and along y.
struct ZlView {
    uvec4 unread; // old lavapipe compiles a shader again for each new first word that it reads
    mat4 clip_from_offset;
    vec3 eye;
    float near;
    vec3 forward;
    float far;
    vec3 origin;
    float exposure;
    vec3 origin_dx;
    float cleared_depth;
    vec3 origin_dy;
    uint flags;
    vec3 direction;
    uint view_mask;
    vec3 direction_dx;
    uint camera_zone;
    vec3 direction_dy;
    uint object_count;
    vec4 depth_terms;
    uvec4 eye_zones;
    vec4 eye_weights;
    vec4 override_weights; // the eye's, for those of its zones that override
    vec3 background;       // without the sky's share
    float background_scatter;
    vec2 size; // pixels
    float sky_weight;
    uint sun_count;
    vec4 cascade_ends;
    vec2 shadow_sides; // texels of a cascade, and of a local map
    float ground_level; // the ground's `height`, from the eye
    float lod_error;    // pixels by which a level of detail may stray from its mesh
    ZlBins bins;
    ZlMask mask;
    ZlGroundFog ground_fog;
    ZlPlanar mask_map;
    ZlPlanar sun_map;
    ZlPlanar ground_map; // gives y from the eye
    ZlPlanar explored_map;
    ZlSunShadow sun_shadow; // the first of each, which need no index
    ZlSun sun;
    ZlLitAir lit_air;
};

// What only some views use.
struct ZlViewExtras {
    vec4 oblique_plane;    // air starts on its positive side; zero unless the near plane is oblique
    vec3 zones_background; // the background without the default zone's share
    float default_weight;  // that share, which a host's sky takes
    vec3 padding;
    float cascade_fade; // the last share of each cascade's depth, over which it fades out
};

#endif
