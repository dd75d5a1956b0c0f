// Carries the view from a full-screen triangle's vertices to its pixels, as flat inputs.
//
// Lavapipe before Mesa 24 gathers every uniform lane by lane in a fragment shader, which was a
// quarter of the resolve's time; a flat input is one broadcast. Include this first: from here on,
// zl_view is a private copy that carry_view() fills.
#include <zonelight/bindings.glsl>

#define ZL_QUICK_VIEW

const int CARRIED_ROWS = 30;

#ifdef VERTEX
layout(location = 0) flat out uvec4 carried[CARRIED_ROWS];
#else
layout(location = 0) flat in uvec4 carried[CARRIED_ROWS];
#endif

ZlView view_copy;
// Words so far. It folds to a constant at each use.
int carried_words = 0;

void carry(inout uint word) {
    int index = carried_words++;
    if (index >= 4 * CARRIED_ROWS) return;
#ifdef VERTEX
    carried[index >> 2][index & 3] = word;
#else
    word = carried[index >> 2][index & 3];
#endif
}

void carry(inout float value) {
    uint word = floatBitsToUint(value);
    carry(word);
    value = uintBitsToFloat(word);
}

void carry(inout vec2 value) { carry(value.x); carry(value.y); }
void carry(inout vec3 value) { carry(value.x); carry(value.y); carry(value.z); }
void carry(inout vec4 value) { carry(value.x); carry(value.y); carry(value.z); carry(value.w); }

void carry(inout ZlPlanar map) {
    carry(map.eye_place);
    carry(map.texels_per_metre);
    carry(map.last_place);
    carry(map.shift);
    carry(map.extent);
    carry(map.base);
    carry(map.scale);
    carry(map.nearest);
}

// What every scene reads comes first. Whatever finds no room is read as a uniform.
void carry_view() {
    view_copy = zl_view;
#define zl_view view_copy
    carry(zl_view.direction);
    carry(zl_view.direction_dx);
    carry(zl_view.direction_dy);
    carry(zl_view.origin);
    carry(zl_view.origin_dx);
    carry(zl_view.origin_dy);
    carry(zl_view.eye);
    carry(zl_view.forward);
    carry(zl_view.depth_terms);
    carry(zl_view.background);
    carry(zl_view.far);
    carry(zl_view.cleared_depth);
    carry(zl_view.exposure);
    carry(zl_view.flags);
    carry(zl_view.object_count);
    if (ZL_USES(LOCAL_LIGHTS) || ZL_USES(AIR_ZONES)) {
        carry(zl_view.size);
        carry(zl_view.bins.tiles.x);
        carry(zl_view.bins.tile_pixels);
        carry(zl_view.bins.stride);
        carry(zl_view.bins.tight_start);
        carry(zl_view.bins.light_capacity);
    }
    if (ZL_USES(SUN) && !ZL_USES(MORE_SUNS)) {
        carry(zl_view.sun.to_sun);
        carry(zl_view.sun.radiance);
        carry(zl_view.sun.bounce);
        carry(zl_view.sun.fill);
    }
    if (ZL_USES(MASK)) {
        carry(zl_view.mask_map);
        carry(zl_view.ground_level);
        carry(zl_view.mask.flags);
        carry(zl_view.mask.sun);
        carry(zl_view.mask.lit_sun);
        carry(zl_view.mask.fill);
        carry(zl_view.mask.blend_width);
        carry(zl_view.mask.fill_light);
        carry(zl_view.mask.band_color);
        carry(zl_view.mask.band_width);
        carry(zl_view.mask.band_opacity);
        carry(zl_view.mask.rim_color);
        carry(zl_view.mask.rim_width);
        carry(zl_view.mask.fog_color);
        carry(zl_view.mask.fog_start);
        carry(zl_view.mask.fog_end);
        carry(zl_view.mask.local_height);
        carry(zl_view.mask.local_fade);
    }
    if (ZL_USES(GROUND_FOG)) {
        carry(zl_view.ground_fog.color);
        carry(zl_view.ground_fog.density);
        carry(zl_view.ground_fog.height);
        carry(zl_view.ground_fog.softness);
        carry(zl_view.ground_fog.depth);
        carry(zl_view.ground_fog.bounds);
    }
    if (ZL_USES(SUN_MAP)) carry(zl_view.sun_map);
    if (ZL_USES(GROUND_MAP)) carry(zl_view.ground_map);
    if (ZL_USES(SUN_SHADOWS) && !ZL_USES(MORE_SUNS)) {
        carry(zl_view.sun_shadow.right);
        carry(zl_view.sun_shadow.up);
        carry(zl_view.cascade_ends);
        carry(zl_view.sun_shadow.cascades[0]);
        carry(zl_view.sun_shadow.cascades[1]);
        carry(zl_view.sun_shadow.cascades[2]);
        carry(zl_view.sun_shadow.cascades[3]);
        carry(zl_view.shadow_sides);
    }
}
