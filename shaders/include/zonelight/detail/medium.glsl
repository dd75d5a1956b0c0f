// The haze along one step of a stretch, taken as even, and how long that step may be.
//
// Fades and falloff are averaged over a step in closed form. Steps follow the haze's own features,
// and not the quality or the pixel, so there is no noise to crawl.
#ifndef ZL_MEDIUM_GLSL
#define ZL_MEDIUM_GLSL

#include <zonelight/detail/billow.glsl>
#include <zonelight/detail/stretch.glsl>
#include <zonelight/lookup.glsl>

const uint ZL_MORE_SOFT_HAZE =
    ZL_MORE_HAZE_BLEND | ZL_MORE_HAZE_FALLOFF | ZL_MORE_HAZE_TEXTURE | ZL_MORE_HAZE_BILLOW;

// Steps across a fade, and the most that a stretch takes for one.
const float ZL_STEPS_A_FADE = 4.0, ZL_MOST_FADE_STEPS = 24.0;
const float ZL_STEPS_A_TEXEL = 2.0, ZL_MOST_TEXTURE_STEPS = 128.0;
// Billows a step at first, and how much that grows for each billow that the ray has crossed.
const float ZL_BILLOW_STEP = 0.2, ZL_BILLOW_STEP_GROWTH = 0.04;
// Factors of e by which density may fall in a step, and how that grows for each that it has fallen.
const float ZL_FALLOFF_STEP = 0.25, ZL_FALLOFF_STEP_GROWTH = 0.2;

// Up to three kinds of air that scatter light at one place, a component or column each: two hazes,
// and the ground fog.
struct ZlScatterers {
    mat3 strength; // density times scatter
    vec3 anisotropy;
    uvec3 light_mask;
    vec3 mask_strength;
};

struct ZlMedium {
    vec3 color;
    vec3 density;
    ZlScatterers scatterers;
};

// The mean of exp(-x) as x runs from 0 to `end`.
float zl_mean_decay(float end) {
    return end < 0.1 ? 1.0 - end * (0.5 - end / 6.0) : (1.0 - exp(-end)) / end;
}

// Its mean between two offsets.
float zl_mean_falloff(ZlZone zone, vec3 from, vec3 to) {
    float eye = zl_view.eye.y - zone.haze_level;
    float low = eye + min(from.y, to.y), high = eye + max(from.y, to.y);
    float share_below = clamp(-low / max(high - low, 1e-20), 0.0, 1.0);
    vec2 decays = zone.haze_falloff * max(vec2(low, high), 0.0);
    return mix(exp(-decays.x) * zl_mean_decay(decays.y - decays.x), 1.0, share_below);
}

float zl_mean_eased_product(vec3 from, vec3 to) {
    return zl_mean_ramp(from.x, to.x, true) * zl_mean_ramp(from.y, to.y, true)
         * zl_mean_ramp(from.z, to.z, true);
}

// A haze's mean weight between two points in its zone's space.
float zl_mean_weight(ZlZone zone, vec3 from, vec3 to) {
    ZlFade fade = zl_haze_fade(zone);
    mat2x3 first = zl_through_fades(zone, fade, from, zl_shape_past(zone, from));
    mat2x3 last = zl_through_fades(zone, fade, to, zl_shape_past(zone, to));
    float weight = zl_mean_eased_product(first[0], last[0]);
    return fade.by_face ? weight * zl_mean_eased_product(first[1], last[1]) : weight;
}

bool zl_has_haze_texture(ZlZone zone) {
    return ZL_ALSO_USES(HAZE_TEXTURE) && (zone.flags & ZL_ZONE_HAZE_TEXTURE) != 0u;
}

// What its falloff, texture and billows multiply a haze by, between two offsets.
float zl_mean_thickness(ZlZone zone, vec3 from, vec3 to) {
    vec3 middle = 0.5 * (from + to);
    float thickness = ZL_ALSO_USES(HAZE_FALLOFF) ? zl_mean_falloff(zone, from, to) : 1.0;
    if (zl_has_haze_texture(zone)) {
        vec3 fraction = zl_zone_fraction(zone, zl_zone_local(zone, zl_view.eye, middle));
        thickness *=
            max(zl_atlas_volume(zone.haze_volume_origin, zone.haze_volume_size, fraction).r, 0.0);
    }
    if (ZL_ALSO_USES(HAZE_BILLOW) && zone.billow_amount > 0.0) {
        float periods = 1.0 / (zone.billow_size * ZL_BILLOW_PERIOD);
        vec3 phase = zone.billow_phase + fract(zl_view.eye * periods) + middle * periods;
        thickness *= 1.0 + zone.billow_amount * zl_haze_billow(phase, (to - from) * periods);
    }
    return thickness;
}

// Hazes that take light alike share a place. Past the second kind, they share the second's.
void zl_add_scatterer(inout ZlScatterers kinds, ZlZone zone, vec3 density) {
    vec3 strength = density * zone.haze_scatter;
    if (strength == vec3(0.0)) return;
    bool like_first = zone.haze_anisotropy == kinds.anisotropy.x
                   && zone.light_mask == kinds.light_mask.x
                   && zone.mask_strength == kinds.mask_strength.x;
    if (!ZL_ALSO_USES(HAZE_BLEND) || kinds.strength[0] == vec3(0.0) || like_first) {
        kinds.strength[0] += strength;
        kinds.anisotropy.x = zone.haze_anisotropy;
        kinds.light_mask.x = zone.light_mask;
        kinds.mask_strength.x = zone.mask_strength;
    } else {
        kinds.strength[1] += strength;
        float share = dot(strength, vec3(1.0)) / dot(kinds.strength[1], vec3(1.0));
        kinds.anisotropy.y = mix(kinds.anisotropy.y, zone.haze_anisotropy, share);
        kinds.light_mask.y |= zone.light_mask;
        kinds.mask_strength.y = mix(kinds.mask_strength.y, zone.mask_strength, share);
    }
}

// Going down the ranks, each haze takes its weight of what is left.
ZlMedium zl_mean_medium(ZlStretch stretch, ZlRay ray, float start, float end) {
    ZlScatterers none = ZlScatterers(mat3(0.0), vec3(0.0), uvec3(0u), vec3(0.0));
    ZlMedium sum = ZlMedium(vec3(0.0), vec3(0.0), none);
    vec3 from = ray.origin + ray.direction * start, to = ray.origin + ray.direction * end;
    float left = 1.0;
    uint layers = stretch.fading_count + 1u;
    while (ZL_USES(HAZE) && layers > 0u) {
        uint number = zl_take_fading(stretch.fading);
        bool fades = ZL_ALSO_USES(HAZE_BLEND) && number != ZL_DEFAULT_ZONE;
        ZlZone zone = zl_read_zone(fades ? number : stretch.zone);
        float taken = left;
        if (fades) {
            taken *= zl_mean_weight(zone, zl_zone_local(zone, zl_view.eye, from),
                                    zl_zone_local(zone, zl_view.eye, to));
        }
        left = max(left - taken, 0.0);

        vec3 density = zone.haze_density * (taken * zl_mean_thickness(zone, from, to));
        sum.density += density;
        sum.color = ZL_ALSO_USES(HAZE_BLEND)
                      ? mix(sum.color, zone.haze_color, density / max(sum.density, 1e-30))
                      : zone.haze_color;
        zl_add_scatterer(sum.scatterers, zone, density);
        ZL_AGAIN_IF(ZL_ALSO_USES(HAZE_BLEND) && --layers > 0u);
    }
    return sum;
}

// What a ray has to go by, to choose a step through soft haze.
struct ZlPace {
    float stretch_metres;
    float billows; // that it has crossed
    bool ordered;  // it matters where in a step the haze lies
    bool lit;
};

float zl_falloff_stride(ZlZone zone, ZlRay ray, float start) {
    float above = (zl_view.eye.y - zone.haze_level) + ray.origin.y + ray.direction.y * start;
    float decays = above * zone.haze_falloff;
    if (decays <= 0.0 && ray.direction.y <= 0.0) return ZL_ENDLESS;
    float allowed = ZL_FALLOFF_STEP + max(-decays, ZL_FALLOFF_STEP_GROWTH * decays);
    return allowed / max(zone.haze_falloff * abs(ray.direction.y), 1e-12);
}

float zl_fade_stride(ZlFade fade) {
    vec3 narrowest = min(mix(fade.at_min, vec3(ZL_ENDLESS), equal(fade.at_min, vec3(0.0))),
                         mix(fade.at_max, vec3(ZL_ENDLESS), equal(fade.at_max, vec3(0.0))));
    return min(narrowest.x, min(narrowest.y, narrowest.z)) / ZL_STEPS_A_FADE;
}

float zl_texture_stride(ZlZone zone, ZlRay ray) {
    vec3 texels_per_metre = zone.haze_volume_size / (zone.box_max - zone.box_min);
    return 1.0 / (ZL_STEPS_A_TEXEL * length(zl_zone_turn(zone, ray.direction) * texels_per_metre));
}

// The metres from `start` that may be taken as even. `billow_size` is the least there.
float zl_haze_stride(ZlStretch stretch, ZlRay ray, float start, ZlPace pace,
                     out float billow_size) {
    float stride = ZL_ENDLESS;
    billow_size = ZL_ENDLESS;
    uint layers = stretch.fading_count + 1u;
    while (ZL_ALSO_USES(SOFT_HAZE) && layers > 0u) {
        uint number = zl_take_fading(stretch.fading);
        bool fades = ZL_ALSO_USES(HAZE_BLEND) && number != ZL_DEFAULT_ZONE;
        ZlZone zone = zl_read_zone(fades ? number : stretch.zone);
        if (fades) {
            float least = pace.stretch_metres / ZL_MOST_FADE_STEPS;
            stride = min(stride, max(zl_fade_stride(zl_haze_fade(zone)), least));
        }
        if (zl_has_haze_texture(zone)) {
            float least = pace.stretch_metres / ZL_MOST_TEXTURE_STEPS;
            stride = min(stride, max(zl_texture_stride(zone, ray), least));
        }
        bool billows = ZL_ALSO_USES(HAZE_BILLOW) && zone.billow_amount > 0.0;
        if (billows) billow_size = min(billow_size, zone.billow_size);
        bool ordered = pace.ordered || billows || pace.lit && zone.haze_scatter != vec3(0.0);
        if (ZL_ALSO_USES(HAZE_FALLOFF) && zone.haze_falloff > 0.0 && ordered)
            stride = min(stride, zl_falloff_stride(zone, ray, start));
        ZL_AGAIN_IF(ZL_ALSO_USES(HAZE_BLEND) && --layers > 0u);
    }
    return min(stride, billow_size * (ZL_BILLOW_STEP + ZL_BILLOW_STEP_GROWTH * pace.billows));
}

#endif
