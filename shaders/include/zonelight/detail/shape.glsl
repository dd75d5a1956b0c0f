// The region that a zone fills, which decides zoning, haze and shelter. Points are in the zone's
// space. zone_shape.rs is the CPU's side.
//
// The includer declares zl_read_facet().
#ifndef ZL_SHAPE_GLSL
#define ZL_SHAPE_GLSL

#include <zonelight/features.glsl>
#include <zonelight/zone.glsl>

// Metres past a measure that a shape does not have: deeper inside than any blend is wide.
const float ZL_DEEP = -1e9;

bool zl_is_round(ZlZone zone) {
    return ZL_ALSO_USES(ROUND_ZONES) && (zone.flags & (ZL_ZONE_SPHERE | ZL_ZONE_CYLINDER)) != 0u;
}

bool zl_is_prism(ZlZone zone) {
    return ZL_ALSO_USES(PRISMS) && (zone.flags & ZL_ZONE_PRISM) != 0u;
}

bool zl_is_hull(ZlZone zone) {
    return ZL_ALSO_USES(HULLS) && (zone.flags & ZL_ZONE_HULL) != 0u;
}

// A sphere, or a cylinder without its ends.
struct ZlEllipsoid {
    vec3 center;
    vec3 radii;
    vec3 axes; // 1 along those that it is round in, else 0
    float least_radius;
};

ZlEllipsoid zl_ellipsoid(ZlZone zone) {
    bool sphere = (zone.flags & ZL_ZONE_SPHERE) != 0u;
    vec3 radii = 0.5 * (zone.box_max - zone.box_min);
    float least = min(min(radii.x, radii.z), sphere ? radii.y : radii.x);
    return ZlEllipsoid(0.5 * (zone.box_min + zone.box_max), radii, vec3(1.0, sphere, 1.0), least);
}

// Along the line from its centre.
float zl_past_ellipsoid(ZlEllipsoid ellipsoid, vec3 local) {
    vec3 from_center = (local - ellipsoid.center) * ellipsoid.axes;
    float in_radii = length(from_center / ellipsoid.radii);
    return in_radii < 1e-12 ? -ellipsoid.least_radius
                            : length(from_center) * (1.0 - 1.0 / in_radii);
}

float zl_cross_2d(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// Metres to a prism's nearest wall, negative inside.
float zl_past_polygon(ZlZone zone, vec2 point) {
    float nearest = 1e38;
    bool inside = false;
    uint row = zone.first_facet, end = row + zone.face_count;
    while (row < end) {
        vec4 wall = zl_read_facet(row);
        vec2 from_start = point - wall.xy, along = wall.zw - wall.xy;
        float share = clamp(dot(from_start, along) / max(dot(along, along), 1e-30), 0.0, 1.0);
        vec2 gap = from_start - along * share;
        nearest = min(nearest, dot(gap, gap));
        // Whether a ray toward +x crosses it.
        bool straddles = wall.y > point.y != wall.w > point.y;
        inside = inside ^^ (straddles && zl_cross_2d(along, from_start) > 0.0 == along.y > 0.0);
        ZL_AGAIN_IF(++row < end);
    }
    return inside ? -sqrt(nearest) : sqrt(nearest);
}

// The most metres past any of a hull's faces.
float zl_past_planes(ZlZone zone, vec3 local) {
    float most = ZL_DEEP;
    uint row = zone.first_facet, end = row + zone.face_count;
    while (row < end) {
        vec4 plane = zl_read_facet(row);
        most = max(most, dot(plane.xyz, local) - plane.w);
        ZL_AGAIN_IF(++row < end);
    }
    return most;
}

// Metres outside the shape, by each of its measures. None is positive inside it.
vec3 zl_shape_past(ZlZone zone, vec3 local) {
    vec3 past = zl_zone_past(zone, local);
    if (zl_is_round(zone)) {
        ZlEllipsoid ellipsoid = zl_ellipsoid(zone);
        float past_ends = ellipsoid.axes.y > 0.0 ? ZL_DEEP : past.y;
        past = vec3(zl_past_ellipsoid(ellipsoid, local), past_ends, ZL_DEEP);
    }
    if (zl_is_prism(zone))
        past.xz = vec2(zl_past_polygon(zone, local.xz) - zone.tolerance, ZL_DEEP);
    if (zl_is_hull(zone)) past = vec3(zl_past_planes(zone, local) - zone.tolerance, vec2(ZL_DEEP));
    return past;
}

// How a zone, or its haze, fades at the shape's surface.
struct ZlFade {
    vec3 at_min; // metres
    vec3 at_max;
    bool by_face;
    bool inward;
};

bool zl_blends_inward(ZlZone zone) {
    return ZL_ALSO_USES(BLEND_INWARD) && (zone.flags & ZL_ZONE_BLEND_INWARD) != 0u;
}

ZlFade zl_zone_fade(ZlZone zone) {
    bool by_face = ZL_ALSO_USES(BLEND_FACES) && (zone.flags & ZL_ZONE_BLEND_FACES) != 0u;
    vec3 at_min = ZL_ALSO_USES(BLEND_FACES) ? zone.blend_min : vec3(zone.blend);
    return ZlFade(at_min, zone.blend_max, by_face, zl_blends_inward(zone));
}

ZlFade zl_haze_fade(ZlZone zone) {
    bool by_face = ZL_ALSO_USES(BLEND_FACES) && (zone.flags & ZL_ZONE_HAZE_BLEND_FACES) != 0u;
    vec3 at_max = ZL_ALSO_USES(BLEND_FACES) ? zone.haze_blend_max : zone.haze_blend_min.xxx;
    vec3 at_min = ZL_ALSO_USES(BLEND_FACES) ? zone.haze_blend_min : at_max;
    return ZlFade(at_min, at_max, by_face, zl_blends_inward(zone));
}

// How far a point is through each fade, from 0 at its outer edge to 1 at its inner, unclamped.
// `past` is zl_shape_past(). The second column counts only for a fade that goes by face.
mat2x3 zl_through_fades(ZlZone zone, ZlFade fade, vec3 local, vec3 past) {
    float at_surface = fade.inward ? 0.0 : 1.0;
    vec3 past_min = fade.by_face ? zone.box_min - local : past;
    return mat2x3(at_surface - past_min / max(fade.at_min, 1e-20),
                  at_surface - (local - zone.box_max) / max(fade.at_max, 1e-20));
}

float zl_eased_product(vec3 through) {
    vec3 t = clamp(through, 0.0, 1.0), eased = t * t * (3.0 - 2.0 * t);
    return eased.x * eased.y * eased.z;
}

struct ZlPresence {
    bool holds;
    float weight;
};

ZlPresence zl_shape_presence(ZlZone zone, vec3 local) {
    vec3 past = zl_shape_past(zone, local);
    ZlFade fade = zl_zone_fade(zone);
    mat2x3 through = zl_through_fades(zone, fade, local, past);
    float weight = zl_eased_product(through[0]);
    if (fade.by_face) weight *= zl_eased_product(through[1]);
    return ZlPresence(zl_zone_holds(zone, local) && all(lessThanEqual(past, vec3(0.0))), weight);
}

#endif
