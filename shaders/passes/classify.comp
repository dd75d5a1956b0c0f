#version 460
// Finds each object's zone and final masks.

#define ZL_ROUNDS_AS_THE_CPU
#include <zonelight/types.glsl>

#include <zonelight/detail/resolve/counters.glsl>
#include "../common/objects.glsl"
#include "../common/thread.glsl"
#include <zonelight/detail/resolve/variant.glsl>

// Which objects: those in `list`, or a range, of which a sweep takes only those near a change.
const uint OPTION_LISTED = 1u << 0;
const uint OPTION_SWEEP = 1u << 1;
const uint OPTION_HOST_BOUNDS = 1u << 2;
const uint OPTION_TOUCH = 1u << 3;
const uint OPTION_GROUPS = 1u << 4;

layout(set = 0, binding = 0) readonly buffer ZlZones { ZlZone zl_zones[]; };
layout(set = 0, binding = 1) readonly buffer ZlBuckets {
    ZlIndexHeader zl_index;
    ZlBucket zl_buckets[];
};
layout(set = 0, binding = 2) readonly buffer ZlEntries { uint zl_entries[]; };
layout(set = 0, binding = 3) readonly buffer Transforms { Transform transforms[]; };
layout(set = 0, binding = 4) readonly buffer Objects { Object objects[]; };
layout(set = 0, binding = 5) readonly buffer HostBounds { ZlBounds host_bounds[]; };
layout(set = 0, binding = 6) readonly buffer List { uint list[]; };
layout(set = 0, binding = 7) writeonly buffer Classifications {
    ZlClassification classifications[];
};
layout(set = 0, binding = 8) buffer CountersBlock { Counters counters; };
layout(set = 0, binding = 9) readonly buffer Groups { Group groups[]; };
layout(set = 0, binding = 10) readonly buffer ZlFacets { vec4 zl_facets[]; };

layout(push_constant) uniform ClassifyConstants {
    vec3 disturbed_min; // bounds of every zone that changed
    uint first;
    vec3 disturbed_max;
    uint count;
    uint options;
    uint zone_count; // with the default zone
} classify;

#define zl_read_zone(number) zl_zones[number]
ZlIndexHeader zl_read_index() { return zl_index; }
ZlBucket zl_read_bucket(uint bucket) { return zl_buckets[bucket]; }
uint zl_read_entry(uint entry) { return zl_entries[entry]; }
vec4 zl_read_facet(uint row) { return zl_facets[row]; }

#include <zonelight/detail/zone_index.glsl>

#include "../common/overlap.glsl"

#define WANTS(option) (WITH(option) && (classify.options & (OPTION_##option)) != 0u)

// Past this many cells, looking at every zone once is quicker.
const float MOST_CELLS = 512.0;

// Each thread's box. In registers, it would be held through every test of a shape.
shared ZlObb boxes[gl_WorkGroupSize.x];

// The default zone ranks below all others.
void try_touch(uint number, uint zone_mask, inout uint best) {
    if ((zl_zones[number].zone_mask & zone_mask) == 0u) return;
    if (best != ZL_DEFAULT_ZONE && !zl_outranks(zl_zones[number].rank, zl_zones[best].rank)) return;
    if (touches(number, boxes[gl_LocalInvocationIndex])) best = number;
}

uint best_touched(ZlObb box, vec3 low, vec3 high, uint zone_mask) {
    boxes[gl_LocalInvocationIndex] = box;
    // Or the compiler would keep it in registers after all.
    memoryBarrierShared();
    float cells = 0.0;
    for (uint levels = zl_index.levels; levels != 0u; levels &= levels - 1u) {
        vec3 span =
            vec3(zl_cell(high, findLSB(levels))) - vec3(zl_cell(low, findLSB(levels))) + 1.0;
        cells += span.x * span.y * span.z;
    }
    uint best = ZL_DEFAULT_ZONE;
    if (cells > min(MOST_CELLS, float(classify.zone_count))) {
        for (uint number = 1u; number < classify.zone_count; number++)
            try_touch(number, zone_mask, best);
        return best;
    }
    for (uint levels = zl_index.levels; levels != 0u; levels &= levels - 1u) {
        int level = findLSB(levels);
        ivec3 first = zl_cell(low, level), span = zl_cell(high, level) - first + 1;
        for (int cell = 0; cell < span.x * span.y * span.z; cell++) {
            ivec3 within = ivec3(cell % span.x, cell / span.x % span.y, cell / (span.x * span.y));
            ZlBucket bucket = zl_buckets[zl_bucket(level, first + within)];
            for (uint entry = 0u; entry < bucket.count; entry++)
                try_touch(zl_entries[bucket.first + entry], zone_mask, best);
        }
    }
    return best;
}

// A changed zone stamps every cell that it left or entered.
bool is_stamped(vec3 world) {
    bool stamped = false;
    for (uint levels = zl_index.changed_levels; levels != 0u; levels &= levels - 1u) {
        int level = findLSB(levels);
        stamped =
            stamped || zl_buckets[zl_bucket(level, zl_cell(world, level))].epoch == zl_index.epoch;
    }
    return stamped;
}

void main() {
    if (thread_index() >= classify.count) return;
    uint index = WANTS(LISTED) ? list[thread_index()] : classify.first + thread_index();

    Object object;
    ZlObb box;
    if (WANTS(HOST_BOUNDS)) {
        ZlBounds bounds = host_bounds[index];
        object = Object(vec3(0.0), bounds.zoning, vec3(0.0), bounds.zone_mask, bounds.light_mask,
                        bounds.shadow_mask, 0u, 0u);
        box = ZlObb(bounds.center, vec3(0.0), mat3(bounds.half_x, bounds.half_y, bounds.half_z));
    } else {
        object = objects[index];
        box = obb_of(transforms[index], object);
        if (WITH(GROUPS) && group_of(object) != 0u) box = obb_of(groups[group_of(object) - 1u]);
    }
    vec3 center = box.anchor + box.offset;
    vec3 reach = abs(box.half_edges[0]) + abs(box.half_edges[1]) + abs(box.half_edges[2]);
    vec3 low = center - reach, high = center + reach;
    bool by_touch = WITH(TOUCH) && zoning_of(object) == ZL_ZONING_TOUCH;

    if (WANTS(SWEEP)) {
        bool near = all(lessThanEqual(low, classify.disturbed_max))
                 && all(greaterThanEqual(high, classify.disturbed_min));
        if (object.pin == 0u && !(near && (by_touch || is_stamped(center)))) return;
        atomicAdd(counters.swept, 1u);
    }

    // A removed or disabled zone has a serial of 0, which no pin has.
    bool pinned = object.pin != 0u && zl_zones[object.pin].rank.z == object.pin_serial;
    uint zone = object.pin;
    ZlLayers layers;
    if (pinned || by_touch) {
        if (!pinned) zone = best_touched(box, low, high, object.zone_mask);
        layers = zl_one_layer(zone);
    } else {
        zone = zl_find_zones(box.anchor, box.offset, object.zone_mask, layers);
    }

    classifications[index] = ZlClassification(
        zone,
        object.light_mask & zl_zones[zone].light_mask,
        object.shadow_mask & zl_zones[zone].shadow_mask,
        pinned ? ZL_ZONING_CENTER : zoning_of(object),
        object.light_mask,
        object.shadow_mask,
        object.zone_mask,
        0u,
        layers.zones.xz | layers.zones.yw << 16,
        uvec2(packUnorm2x16(layers.weights.xy), packUnorm2x16(layers.weights.zw)));
}
