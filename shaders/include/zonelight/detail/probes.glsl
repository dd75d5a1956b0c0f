// The light that a zone's probes give a point. probes.rs is the CPU's side.
//
// A probe holds the light on a surface that faces each of 26 ways, and the planes of the walls near
// it. A point takes the eight probes round it, less those that a wall hides.
#ifndef ZL_PROBES_GLSL
#define ZL_PROBES_GLSL

#include <zonelight/detail/reads.glsl>
#include <zonelight/detail/rgb9e5.glsl>
#include <zonelight/detail/zone_box.glsl>

const uint ZL_PROBE_WORDS = 32u, ZL_FIRST_PLANE_WORD = 28u;
// In cells: how far along its normal a surface is looked up, what a plane's offset spans to either
// side, and over what a probe fades out before a plane whose normal is of unit length.
const float ZL_PROBE_LIFT = 0.05, ZL_PLANE_RANGE = 2.0, ZL_PLANE_FADE = 0.06;

// A point that no probe sees steps this many cells toward the eye, through air that it surely
// shares, and tries again, up to so many times in all.
const float ZL_NOOK_STEP = 0.45;
const int ZL_MOST_NOOK_TRIES = 4;
// Any less weight comes from behind planes.
const float ZL_LEAST_SEEN = 1e-6;

// The three stored directions round a normal: an axis, an edge and a corner.
struct ZlFacing {
    uvec3 words;
    vec3 weights;
};

ZlFacing zl_facing(vec3 normal) {
    vec3 size = abs(normal);
    float most = max(size.x, max(size.y, size.z)), least = min(size.x, min(size.y, size.z));
    float middle = max(min(size.x, size.y), min(max(size.x, size.y), size.z));
    vec3 weights = vec3(most - middle, (middle - least) * sqrt(2.0), least * sqrt(3.0));

    ivec3 steps = mix(ivec3(1, 3, 9), ivec3(-1, -3, -9), lessThan(normal, vec3(0.0)));
    int along_most = size.x == most ? steps.x : size.y == most ? steps.y : steps.z;
    int along_least = size.z == least ? steps.z : size.y == least ? steps.y : steps.x;
    int corner = steps.x + steps.y + steps.z;
    return ZlFacing(uvec3(13 + ivec3(along_most, corner - along_least, corner)),
                    weights / max(weights.x + weights.y + weights.z, 1e-20));
}

// How far a point lies in front of the nearest of a probe's planes, in the width of their fade.
float zl_probe_clearance(uint probe, vec3 aside) {
    ivec4 planes = ivec4(zl_read_probe_row(probe + ZL_FIRST_PLANE_WORD));
    vec4 clear = vec4(planes >> 24) * ZL_PLANE_RANGE - vec4(planes << 24 >> 24) * aside.x
               - vec4(planes << 16 >> 24) * aside.y - vec4(planes << 8 >> 24) * aside.z;
    return min(min(clear.x, clear.y), min(clear.z, clear.w)) / (127.0 * ZL_PLANE_FADE);
}

// 1 where a probe sees a point, and next to nothing behind a plane. That little decides only after
// the last try. It favours the darkest, since a shadow there passes and a leak does not.
float zl_probe_sight(float clear, vec3 light) {
    float seen = clamp(clear, 0.0, 1.0), hidden = 1.0 - min(clear, 0.0);
    return seen + 1e-15 / (hidden * hidden * (light.r + light.g + light.b + 1e-6));
}

// Of the grid that starts at `first_word`, at a place in cells: times its weight, and that weight.
vec4 zl_grid_light(uint first_word, vec3 last, vec3 place, ZlFacing facing) {
    vec3 first = min(floor(place), last - 1.0);
    vec3 strides = vec3(1.0, last.x + 1.0, (last.x + 1.0) * (last.y + 1.0));
    vec4 sum = vec4(0.0);
    int bits = 0;
    while (bits < 8) {
        vec3 corner = first + vec3(bits & 1, bits >> 1 & 1, bits >> 2);
        uint probe = first_word + ZL_PROBE_WORDS * uint(int(dot(corner, strides)));
        vec3 aside = place - corner, nearness = 1.0 - abs(aside);
        uvec3 words = probe + facing.words;
        mat3 lights = mat3(zl_unpack_rgb9e5(zl_read_probe_word(words.x)),
                           zl_unpack_rgb9e5(zl_read_probe_word(words.y)),
                           zl_unpack_rgb9e5(zl_read_probe_word(words.z)));
        vec3 light = lights * facing.weights;
        float sight = zl_probe_sight(zl_probe_clearance(probe, aside), light);
        sum += vec4(light, 1.0) * (nearness.x * nearness.y * nearness.z * sight);
        ZL_AGAIN_IF(++bits < 8);
    }
    return sum;
}

vec3 zl_probe_light(ZlZone zone, vec3 offset, vec3 normal) {
    normal = zl_zone_turn(zone, normal);
    ZlFacing facing = zl_facing(normal);
    vec3 local = zl_zone_local(zone, zl_view.eye, offset);
    vec3 place = (local - zone.probe_origin) * zone.probes_per_metre + normal * ZL_PROBE_LIFT;
    bool is_orthographic = zl_view.direction_dy == vec3(0.0);
    vec3 to_eye = is_orthographic ? zl_view.forward * -dot(offset, zl_view.forward) : -offset;
    to_eye = zl_zone_turn(zone, to_eye) * zone.probes_per_metre;
    vec3 step = to_eye * min(ZL_NOOK_STEP * inversesqrt(dot(to_eye, to_eye) + 1e-12), 0.3);

    vec2 shares = vec2(1.0, 0.0);
    if (ZL_ALSO_USES(SECOND_PROBES)) shares = vec2(1.0 - zone.probe_fade, zone.probe_fade);
    if ((zone.flags & ZL_ZONE_PROBES) == 0u) shares = vec2(0.0);
    vec3 light = vec3(0.0);
    int tries = 0;
    while (shares != vec2(0.0)) {
        bool is_first = shares.x > 0.0;
        uint first_word = is_first ? zone.first_probe_word : zone.second_probe_word;
        vec3 inside = clamp(place, vec3(0.0), zone.last_probe);
        vec4 found = zl_grid_light(first_word, zone.last_probe, inside, facing);
        if (found.a < ZL_LEAST_SEEN && ++tries < ZL_MOST_NOOK_TRIES) {
            place += step;
        } else {
            light += found.rgb * ((is_first ? shares.x : shares.y) / max(found.a, 1e-30));
            shares = vec2(0.0, is_first ? shares.y : 0.0);
        }
        ZL_AGAIN_IF(shares != vec2(0.0));
    }
    return light;
}

#endif
