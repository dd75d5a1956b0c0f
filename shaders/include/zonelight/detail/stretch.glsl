// Cuts a ray into stretches, along each of which the same zones give the air.
//
// A tile lists its air zones best first, and a scan of that list stops at the first that holds the
// stretch. Among many zones, the scan also keeps a stack of those that it passed and the ray has
// yet to enter, each nearer than the one below. The next scan takes up from the zone that ended the
// stretch, and needs only the top of that stack from before it. So nested zones cost a few tests
// each, however many there are.
#ifndef ZL_STRETCH_GLSL
#define ZL_STRETCH_GLSL

#include <zonelight/detail/crossing.glsl>
#include <zonelight/detail/ray.glsl>

// Hazes that may be fading at one point. Any more count as whole, and as dropped.
const uint ZL_MOST_FADING = 8u;
// The stack has a bit for each of this many places in the list. A scan takes up there at the
// latest.
const uint ZL_STACK_PLACES = 128u;

const bool ZL_STACKS_ZONES = (ZL_MORE_FEATURES & ZL_MORE_MANY_AIR_ZONES) != 0u;

struct ZlStretch {
    float end;
    uint zone;    // whose haze fills it, under any that fade
    uvec4 fading; // zone numbers of 16 bits, best first, and then zeros
    uint fading_count;
    bool sheltered;
};

struct ZlWalk {
    ZlList list;
    uvec4 stack;
    uint resume; // the place in the list that the next scan takes up from
    bool dropped;
};

ZlWalk zl_begin_walk(ZlRay ray) {
    return ZlWalk(zl_air_list(ray), uvec4(0u), 0u, false);
}

// `value`, moved up `bits` in a number of 128.
uvec4 zl_shifted(uint value, uint bits) {
    return uvec4(equal(uvec4(bits >> 5), uvec4(0u, 1u, 2u, 3u))) * (value << (bits & 31u));
}

// Takes the best of a stretch's fading zones off them. With none left, it gives the default zone.
uint zl_take_fading(inout uvec4 fading) {
    uint best = fading.x & 0xFFFFu;
    fading = fading >> 16 | uvec4(fading.yzw, 0u) << 16;
    return best;
}

// Pops all that the scan will pass again, and gives the place to test first.
uint zl_first_place(inout ZlWalk walk) {
    const ivec4 FIRST_BITS = ivec4(0, 32, 64, 96);
    uvec4 kept_words = uvec4(greaterThanEqual(ivec4(walk.resume), FIRST_BITS + 32)) * ~0u;
    walk.stack &= kept_words | zl_shifted(1u, walk.resume) - min(zl_shifted(1u, walk.resume), 1u);
    ivec4 tops = mix(findMSB(walk.stack) + FIRST_BITS, ivec4(-1), equal(walk.stack, uvec4(0u)));
    return min(uint(max(max(tops.x, tops.y), max(tops.z, tops.w))), walk.resume);
}

// What a zone is to a ray at one point, and for how long.
struct ZlEncounter {
    bool inside; // it has some weight there
    bool fading; // that may be under 1
    float until;
};

ZlEncounter zl_encounter(ZlZone zone, ZlRay ray, float start, bool as_haze) {
    vec3 origin = zl_zone_local(zone, zl_view.eye, ray.origin);
    vec3 direction = zl_zone_turn(zone, ray.direction);
    bool soft = ZL_ALSO_USES(HAZE_BLEND) && as_haze && (zone.flags & ZL_ZONE_HAZE_BLEND) != 0u;
    ZlFade fade = zl_haze_fade(zone);

    bool grows = soft && !fade.inward;
    vec2 span = zl_shape_span(zone, origin, direction, start, grows ? fade.at_min : vec3(0.0),
                              grows ? fade.at_max : vec3(0.0));
    ZlEncounter met = ZlEncounter(span.x <= start && span.y > start, false, ZL_ENDLESS);
    if (span.y > start) met.until = met.inside ? span.y : span.x;

    if (soft && met.inside) {
        vec2 core = zl_shape_span(zone, origin, direction, start, grows ? vec3(0.0) : -fade.at_min,
                                  grows ? vec3(0.0) : -fade.at_max);
        met.fading = core.x > start || core.y <= start;
        if (core.y > start) met.until = min(met.until, met.fading ? core.x : core.y);
    }
    return met;
}

ZlStretch zl_next_stretch(inout ZlWalk walk, ZlRay ray, float start, float end) {
    ZlStretch stretch = ZlStretch(end, ZL_DEFAULT_ZONE, uvec4(0u), 0u, false);
    uint place = ZL_STACKS_ZONES ? zl_first_place(walk) : 0u;
    uint first_inside = ZL_STACK_PLACES, ender = 0u;
    while (ZL_USES(AIR_ZONES) && place < walk.list.count) {
        uint item = zl_list_item(walk.list, place);
        uint number = zl_air_zones[item];
        bool shelters = item < zl_view.bins.shelter_count;
        ZlEncounter met = zl_encounter(zl_read_zone(number), ray, start, !shelters);

        if (met.until < stretch.end) {
            stretch.end = met.until;
            ender = place;
            if (ZL_STACKS_ZONES && !met.inside) walk.stack |= zl_shifted(1u, place);
        }
        if (met.inside) {
            first_inside = min(first_inside, place);
            bool has_room = stretch.fading_count < ZL_MOST_FADING;
            walk.dropped = walk.dropped || met.fading && !has_room;
            if (shelters) stretch.sheltered = true;
            else if (!met.fading || !has_room) stretch.zone = number;
            else stretch.fading |= zl_shifted(number, 16u * stretch.fading_count++);
        }
        place = ZL_STACKS_ZONES ? max(place + 1u, walk.resume) : place + 1u;
        // Zones that rank below the one that fills this stretch cannot end it.
        ZL_AGAIN_IF(place < walk.list.count && stretch.zone == ZL_DEFAULT_ZONE);
    }
    walk.resume = min(first_inside, ender);
    return stretch;
}

#endif
