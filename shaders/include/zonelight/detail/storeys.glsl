// Which of a view's masks holds a point. A storey is a mask's number in its view.
#ifndef ZL_STOREYS_GLSL
#define ZL_STOREYS_GLSL

#include <zonelight/bindings.glsl>

// Declares a function that reads a member of a storey. A shader whose zl_view is quicker to read
// defines ZL_QUICK_VIEW first: the view repeats the first storey, the only one without heights.
#ifdef ZL_QUICK_VIEW
#define ZL_STOREY_READER(type, member) \
    type zl_storey_##member(uint storey) { \
        if (ZL_ALSO_USES(STOREYS)) return zl_storeys[storey].member; \
        return zl_view.member; \
    }
#else
#define ZL_STOREY_READER(type, member) \
    type zl_storey_##member(uint storey) { return zl_storeys[storey].member; }
#endif

ZL_STOREY_READER(ZlMask, mask)
ZL_STOREY_READER(ZlGroundFog, ground_fog)
ZL_STOREY_READER(ZlPlanar, mask_map)
ZL_STOREY_READER(ZlPlanar, sun_map)
ZL_STOREY_READER(ZlPlanar, ground_map)
ZL_STOREY_READER(ZlPlanar, explored_map)
ZL_STOREY_READER(float, ground_level)
#undef ZL_STOREY_READER

// 1 where low <= y < high, and else 0.
vec4 zl_between(float y, vec4 lows, vec4 highs) {
    return step(lows, vec4(y)) * (1.0 - step(highs, vec4(y)));
}

// The storey that holds `y` metres from the eye. Where no mask does, it is one that dims nothing.
uint zl_storey_at(float y) {
    if (!ZL_ALSO_USES(STOREYS)) return 0u;
    vec4 first = zl_between(y, zl_storey_heights.lows[0], zl_storey_heights.highs[0]);
    vec4 second = zl_between(y, zl_storey_heights.lows[1], zl_storey_heights.highs[1]);
    uint bits = uint(dot(first + 16.0 * second, vec4(1.0, 2.0, 4.0, 8.0)));
    return uint(findLSB(bits | 1u << ZL_MAX_STOREYS));
}

uint zl_background_storey() {
    return ZL_ALSO_USES(STOREYS) ? zl_storey_heights.background : 0u;
}

// Where a ray from `y` that climbs `rise` a metre next passes one of `planes`, after `start`.
vec4 zl_next_planes(vec4 planes, float y, float rise, float start, float end) {
    vec4 metres = (planes - y) / (abs(rise) < 1e-6 ? 1e-6 : rise);
    return mix(vec4(end), metres, greaterThan(metres, vec4(start)));
}

// How far past `start`, and up to `end`, such a ray stays in one storey.
float zl_storey_end(float y, float rise, float start, float end) {
    if (!ZL_ALSO_USES(STOREYS)) return end;
    vec4 ends = min(min(zl_next_planes(zl_storey_heights.lows[0], y, rise, start, end),
                        zl_next_planes(zl_storey_heights.lows[1], y, rise, start, end)),
                    min(zl_next_planes(zl_storey_heights.highs[0], y, rise, start, end),
                        zl_next_planes(zl_storey_heights.highs[1], y, rise, start, end)));
    return min(min(min(ends.x, ends.y), min(ends.z, ends.w)), end);
}

#endif
