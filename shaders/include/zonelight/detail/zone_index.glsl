// Finds the zones at a point, in the hashed grids that the CPU keeps.
//
// The includer declares zl_read_zone(), zl_read_index(), zl_read_bucket() and zl_read_entry().
#ifndef ZL_ZONE_INDEX_GLSL
#define ZL_ZONE_INDEX_GLSL

#include <zonelight/features.glsl>
#include <zonelight/zone.glsl>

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

// The best zone with any weight at the point, among those ranked below `after`.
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
            vec3 local = zl_zone_local(zone, anchor, offset);
            bool holds = zl_zone_holds(zone, local);
            float weight = ZL_USES(BLEND) ? zl_zone_weight(zone, local) : float(holds);
            bool better = zl_outranks(zone.rank, best.rank);
            bool unseen = !ZL_USES(BLEND) || zl_outranks(after, zone.rank);
            bool hit = better && unseen && weight > 0.0 && (zone.zone_mask & zone_mask) != 0u;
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
    ZlHit hit = ZlHit(ZL_DEFAULT_ZONE, uvec3(0u), 1.0, zl_read_index().levels == 0u);
    layers = ZlLayers(uvec4(0u), vec4(float(hit.holds), 0.0, 0.0, 0.0));
    uvec4 layer = uvec4(1u, 0u, 0u, 0u);
    float left = 1.0;
    while (!hit.holds) {
        hit = zl_next_hit(anchor, offset, zone_mask, hit.rank);
        float taken = layer.w != 0u ? left : left * hit.weight;
        layers.zones += layer * hit.zone;
        layers.weights += vec4(layer) * taken;
        left -= taken;
        layer = uvec4(0u, layer.xyz);
        ZL_AGAIN_IF(ZL_USES(BLEND) && !hit.holds);
    }
    return hit.zone;
}

#endif
