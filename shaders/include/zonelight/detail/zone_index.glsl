// Finds the zones at a point, in the hashed grids that the CPU keeps.
//
// The includer declares zl_read_zone(), zl_read_index(), zl_read_bucket(), zl_read_entry() and
// zl_read_facet().
#ifndef ZL_ZONE_INDEX_GLSL
#define ZL_ZONE_INDEX_GLSL

#include <zonelight/detail/shape.glsl>

// Best first. The weights sum to 1.
struct ZlLayers {
    uvec4 zones;
    vec4 weights;
};

ZlLayers zl_one_layer(uint zone) {
    return ZlLayers(uvec4(zone, 0u, 0u, 0u), vec4(1.0, 0.0, 0.0, 0.0));
}

ZlLayers zl_unpack_layers(uvec2 zones, uvec2 weights) {
    return ZlLayers(zones.xxyy >> uvec4(0u, 16u, 0u, 16u) & 0xFFFFu,
                    vec4(unpackUnorm2x16(weights.x), unpackUnorm2x16(weights.y)));
}

// Level 0 has cells of 0.25 m, and each next level four times that.
ivec3 zl_cell(vec3 world, int level) {
    return ivec3(floor(clamp(world, -5e8, 5e8) * intBitsToFloat((129 - 2 * level) << 23)));
}

uint zl_bucket(int level, ivec3 cell) {
    uvec3 terms = uvec3(cell) * uvec3(0x8DA6B343u, 0xD8163841u, 0xCB1AB31Fu);
    uint sum = terms.x + terms.y + terms.z + uint(level) * 0x0165667Bu;
    uint mixed = (sum ^ sum >> 15) * 0x2C1B3C6Du;
    return (mixed ^ mixed >> 16) & zl_read_index().bucket_mask;
}

struct ZlHit {
    uint zone;
    uvec3 rank;
    float weight;
    bool holds;
};

const ZlHit ZL_NO_HIT = ZlHit(ZL_DEFAULT_ZONE, uvec3(~0u), 1.0, true);

// The best zone that holds the point or has any weight there, among those ranked below `after`.
ZlHit zl_next_hit(vec3 anchor, vec3 offset, uint zone_mask, uvec3 after) {
    ZlHit best = ZL_NO_HIT;
    uint levels = zl_read_index().levels;
    while (levels != 0u) {
        int level = findLSB(levels);
        levels &= levels - 1u;
        ZlBucket bucket = zl_read_bucket(zl_bucket(level, zl_cell(anchor + offset, level)));
        uint entry = bucket.first, end = bucket.first + bucket.count;
        while (entry < end) {
            uint number = zl_read_entry(entry++);
            ZlZone zone = zl_read_zone(number);
            ZlPresence presence = zl_shape_presence(zone, zl_zone_local(zone, anchor, offset));
            bool holds = presence.holds;
            float weight = ZL_USES(BLEND) ? presence.weight : float(holds);
            bool present = weight > 0.0 || ZL_ALSO_USES(BLEND_INWARD) && holds;
            bool better = zl_outranks(zone.rank, best.rank);
            bool unseen = !ZL_USES(BLEND) || zl_outranks(after, zone.rank);
            bool hit = better && unseen && present && (zone.zone_mask & zone_mask) != 0u;
            if (hit) best = ZlHit(number, zone.rank, weight, holds);
            // Lists run best first, so nothing later can beat either this or `best`.
            ZL_AGAIN_IF(better && !hit && entry < end);
        }
        ZL_AGAIN_IF(levels != 0u);
    }
    return best;
}

// The best zone that holds the world point anchor + offset, and the layers that blend there.
uint zl_find_zones(vec3 anchor, vec3 offset, uint zone_mask, out ZlLayers layers) {
    bool done = zl_read_index().levels == 0u;
    layers = ZlLayers(uvec4(0u), vec4(float(done), 0.0, 0.0, 0.0));
    uvec4 layer = uvec4(1u, 0u, 0u, 0u);
    uvec3 rank = uvec3(0u);
    uint holder = ZL_DEFAULT_ZONE;
    float left = 1.0;
    while (!done) {
        ZlHit hit = zl_next_hit(anchor, offset, zone_mask, rank);
        rank = hit.rank;
        if (hit.weight > 0.0 || !ZL_ALSO_USES(BLEND_INWARD)) {
            float taken = layer.w != 0u ? left : left * hit.weight;
            layers.zones += layer * hit.zone;
            layers.weights += vec4(layer) * taken;
            left -= taken;
            layer = uvec4(0u, layer.xyz);
        }
        // A zone that blends inward may hold the point, and still leave weight for those below.
        bool may_leave_some = ZL_USES(BLEND) && ZL_ALSO_USES(BLEND_INWARD);
        if (!may_leave_some || holder == ZL_DEFAULT_ZONE && hit.holds) holder = hit.zone;
        done = may_leave_some
                 ? hit.zone == ZL_DEFAULT_ZONE || holder != ZL_DEFAULT_ZONE && left <= 0.0
                 : hit.holds;
        ZL_AGAIN_IF(ZL_USES(BLEND) && !done);
    }
    return holder;
}

#endif
