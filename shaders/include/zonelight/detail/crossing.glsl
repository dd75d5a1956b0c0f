// Where a ray, given in a zone's space, lies inside the zone's shape. A span is metres along the
// ray, and is empty if its x is past its y.
#ifndef ZL_CROSSING_GLSL
#define ZL_CROSSING_GLSL

#include <zonelight/detail/reads.glsl>
#include <zonelight/detail/shape.glsl>

const float ZL_ENDLESS = 1e30;
const vec2 ZL_NO_SPAN = vec2(ZL_ENDLESS, -ZL_ENDLESS);

vec2 zl_common_span(vec2 a, vec2 b) {
    return vec2(max(a.x, b.x), min(a.y, b.y));
}

vec2 zl_ellipsoid_span(ZlEllipsoid ellipsoid, vec3 origin, vec3 direction, float grown) {
    vec3 to_radii = ellipsoid.axes / ellipsoid.radii;
    vec3 from = (origin - ellipsoid.center) * to_radii, along = direction * to_radii;
    // From the nearest approach, since the usual quadratic cancels when the eye is far off.
    float speed_squared = max(dot(along, along), 1e-30);
    float middle = -dot(from, along) / speed_squared;
    vec3 nearest = from + along * middle;
    float radius = max(1.0 + grown / ellipsoid.least_radius, 0.0);
    float inside = radius * radius - dot(nearest, nearest);
    return inside > 0.0 ? middle + vec2(-1.0, 1.0) * sqrt(inside) * inversesqrt(speed_squared)
                        : ZL_NO_SPAN;
}

// The first that ends after `start`. A ray starts inside if it has an odd number of walls ahead.
vec2 zl_polygon_span(ZlZone zone, vec2 origin, vec2 direction, float start) {
    if (dot(direction, direction) < 1e-24) direction = vec2(1e-12, 0.0);
    vec2 to_metres = direction / dot(direction, direction);
    vec2 first_two = vec2(ZL_ENDLESS);
    bool inside = false;
    uint row = zone.first_facet, end = row + zone.face_count;
    while (row < end) {
        vec4 wall = zl_read_facet(row) - origin.xyxy;
        // Two walls must agree exactly on which side of the ray their corner lies.
        precise vec2 aside = direction.x * wall.yw - direction.y * wall.xz;
        float metres = dot(mix(wall.xy, wall.zw, aside.x / (aside.x - aside.y)), to_metres);
        if (aside.x > 0.0 != aside.y > 0.0 && metres > start) {
            first_two = vec2(min(first_two.x, metres), clamp(metres, first_two.x, first_two.y));
            inside = !inside;
        }
        ZL_AGAIN_IF(++row < end);
    }
    return inside ? vec2(-ZL_ENDLESS, first_two.x) : first_two;
}

vec2 zl_planes_span(ZlZone zone, vec3 origin, vec3 direction, float grown) {
    vec2 span = vec2(-ZL_ENDLESS, ZL_ENDLESS);
    uint row = zone.first_facet, end = row + zone.face_count;
    while (row < end) {
        vec4 plane = zl_read_facet(row);
        float outward = dot(plane.xyz, direction);
        float inside = plane.w + zone.tolerance + grown - dot(plane.xyz, origin);
        float metres = inside / max(abs(outward), 1e-20);
        span = outward < 0.0 ? vec2(max(span.x, -metres), span.y)
                             : vec2(span.x, min(span.y, metres));
        ZL_AGAIN_IF(++row < end);
    }
    return span;
}

// The first span that ends after `start`, if the result does.
//
// The shape is first grown by some metres at each face, which only for a box may differ. That is
// exact for a box and a hull. Other shapes grow too much, or shrink too much.
vec2 zl_shape_span(ZlZone zone, vec3 origin, vec3 direction, float start, vec3 grown_min,
                   vec3 grown_max) {
    ZlZone grown = zone;
    grown.box_min -= grown_min;
    grown.box_max += grown_max;
    vec2 span = zl_zone_crossing(grown, origin, direction);
    if (ZL_ALSO_USES(BLEND_INWARD) && any(greaterThan(grown.box_min, grown.box_max)))
        span = ZL_NO_SPAN;

    float by = grown_min.x;
    if (zl_is_round(zone))
        span = zl_common_span(span, zl_ellipsoid_span(zl_ellipsoid(zone), origin, direction, by));
    if (zl_is_hull(zone) && (by > 0.0 || span.x < span.y))
        span = zl_planes_span(zone, origin, direction, by);
    if (zl_is_prism(zone) && by < 0.0) span = ZL_NO_SPAN;
    if (zl_is_prism(zone) && by == 0.0 && span.x < span.y && span.y > start) {
        float from = max(start, span.x);
        span = zl_common_span(span, zl_polygon_span(zone, origin.xz, direction.xz, from));
    }
    return span.x <= span.y ? span : ZL_NO_SPAN;
}

#endif
