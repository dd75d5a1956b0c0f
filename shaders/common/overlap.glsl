// Whether an oriented box overlaps a zone's shape. overlap.rs is the CPU's side.
#include <zonelight/detail/shape.glsl>

// After this many, a curved shape is far nearer than a centimetre, and counts as touched.
const int MOST_GJK_STEPS = 32;

// In a zone's space.
struct LocalBox {
    vec3 center;
    mat3 half_edges;
};

// From the centre to the farthest corner along `toward`.
vec3 farthest_of_box(LocalBox box, vec3 toward) {
    return box.half_edges * (step(0.0, toward * box.half_edges) * 2.0 - 1.0);
}

vec3 unit_or_zero(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-36));
}

bool separates(vec3 axis, vec3 to_min, vec3 to_max, mat3 half_edges) {
    vec3 low = axis * to_min, high = axis * to_max;
    float radius = zl_radius_along(half_edges, axis);
    return dot(min(low, high), vec3(1.0)) > radius || dot(max(low, high), vec3(1.0)) < -radius;
}

// The separating axis test, on the cross product of each two of the boxes' six edges.
bool overlaps_box(LocalBox box, vec3 box_min, vec3 box_max) {
    vec3 to_min = box_min - box.center, to_max = box_max - box.center;
    mat3 own = mat3(1.0), edges = box.half_edges;
    bool apart = false;
#define APART_ALONG(axis) apart = apart || separates(axis, to_min, to_max, edges)
#define APART_ACROSS(i, j) \
    APART_ALONG(own[i]); \
    APART_ALONG(cross(edges[i], edges[j])); \
    APART_ALONG(cross(own[i], edges[0])); \
    APART_ALONG(cross(own[i], edges[1])); \
    APART_ALONG(cross(own[i], edges[2]))
    APART_ACROSS(0, 1);
    APART_ACROSS(1, 2);
    APART_ACROSS(2, 0);
    return !apart;
}

// For a box that reaches between the prism's heights. Its part there either meets a wall, or lies
// wholly on one side of them all.
bool overlaps_prism(LocalBox box, ZlZone zone) {
    float low = zone.box_min.y, high = zone.box_max.y, tolerance = zone.tolerance;
    vec3 upward = farthest_of_box(box, vec3(0.0, 1.0, 0.0));
    float rise = clamp(box.center.y, low, high) - box.center.y;
    vec3 between = box.center + upward * clamp(rise / max(upward.y, 1e-20), -1.0, 1.0);
    bool overlaps = zl_past_polygon(zone, between.xz) <= 0.0;
    for (uint index = 0u; index < zone.face_count && !overlaps; index++) {
        vec4 wall = zl_read_facet(zone.first_facet + index);
        float metres = distance(wall.xy, wall.zw);
        vec2 along = metres > 0.0 ? (wall.zw - wall.xy) / metres : vec2(1.0, 0.0);
        mat3 turn = mat3(along.x, 0.0, -along.y, 0.0, 1.0, 0.0, along.y, 0.0, along.x);
        LocalBox turned =
            LocalBox(turn * (box.center - vec3(wall.x, 0.0, wall.y)), turn * box.half_edges);
        overlaps = overlaps_box(turned, vec3(-tolerance, low, -tolerance),
                                vec3(metres + tolerance, high, tolerance));
    }
    return overlaps;
}

// The farthest point of a sphere, a cylinder or a hull along `toward`.
vec3 farthest_of_shape(ZlZone zone, vec3 toward) {
    ZlEllipsoid ellipsoid = zl_ellipsoid(zone);
    vec3 farthest =
        ellipsoid.center
        + ellipsoid.radii * unit_or_zero(ellipsoid.radii * ellipsoid.axes * toward);
    if (ellipsoid.axes.y == 0.0) farthest.y = toward.y > 0.0 ? zone.box_max.y : zone.box_min.y;
    for (uint index = 0u; zl_is_hull(zone) && index < zone.corner_count; index++) {
        vec3 corner = zl_read_facet(zone.first_facet + zone.face_count + index).xyz;
        if (index == 0u || dot(corner, toward) > dot(farthest, toward)) farthest = corner;
    }
    return farthest;
}

// A point, edge or triangle within the difference of two shapes, which holds the origin if they
// overlap.
struct Simplex {
    mat3 corners; // repeated, if it has fewer than three
    bool is_triangle;
    vec3 nearest; // its nearest point to the origin
};

Simplex simplex_at(vec3 corner) {
    return Simplex(mat3(corner, corner, corner), false, corner);
}

// Takes the edge a p, or the triangle a p q, if it is nearer the origin than `best`.
void offer(inout Simplex best, vec3 a, vec3 p, vec3 q) {
    // Cross products keep the direction true where a long edge passes near the origin.
    vec3 edge = unit_or_zero(p - a), nearest = cross(edge, cross(a, edge));
    bool within = dot(a, edge) < 0.0 && dot(p, edge) > 0.0;
    if (within && length(nearest) < length(best.nearest))
        best = Simplex(mat3(a, p, p), false, nearest);

    vec3 normal = unit_or_zero(cross(edge, q - a));
    nearest = normal * dot(a, normal);
    vec3 sides = normal * mat3(cross(a, p - a), cross(p, q - p), cross(q, a - q));
    if (all(greaterThan(sides, vec3(0.0))) && length(nearest) < length(best.nearest))
        best = Simplex(mat3(a, p, q), p != q, nearest);
}

// The part nearest the origin, of a simplex and a new corner.
Simplex with_corner(Simplex old, vec3 a) {
    vec3 b = old.corners[0], c = old.corners[1], d = old.corners[2];
    vec4 volumes = vec4(a * mat3(cross(b, c), cross(c, d), cross(d, b)), dot(b, cross(d, c)));
    bool encloses = all(greaterThan(volumes * sign(volumes.x), vec4(0.0)));
    Simplex best = simplex_at(old.is_triangle && encloses ? vec3(0.0) : a);
    offer(best, a, b, c);
    offer(best, a, c, d);
    offer(best, a, d, b);
    return best;
}

vec3 farthest_of_difference(LocalBox box, ZlZone zone, vec3 toward) {
    return (farthest_of_shape(zone, toward) - box.center) + farthest_of_box(box, toward);
}

// GJK. The two are apart only once a plane is found between them, so a contact is never missed.
bool overlaps_convex(LocalBox box, ZlZone zone) {
    Simplex simplex = simplex_at(farthest_of_difference(box, zone, vec3(0.0, 1.0, 0.0)));
    bool apart = false;
    for (int steps = 0; steps < MOST_GJK_STEPS && !apart; steps++) {
        if (length(simplex.nearest) <= zone.tolerance) break;
        vec3 toward = -normalize(simplex.nearest);
        vec3 corner = farthest_of_difference(box, zone, toward);
        apart = dot(corner, toward) < -zone.tolerance;
        simplex = with_corner(simplex, corner);
    }
    return !apart;
}

// Each test reads the zone for itself, so that no field holds a register for longer.
bool touches(uint number, ZlObb obb) {
    ZlZone zone = zl_read_zone(number);
    LocalBox box;
    box.center = zl_zone_local(zone, obb.anchor, obb.offset);
    for (int i = 0; i < 3; i++) box.half_edges[i] = zl_zone_turn(zone, obb.half_edges[i]);

    if (!overlaps_box(box, zone.box_min, zone.box_max)) return false;
    if (zl_is_prism(zone)) return overlaps_prism(box, zl_read_zone(number));
    if (zl_is_round(zone) || zl_is_hull(zone)) return overlaps_convex(box, zl_read_zone(number));
    return true;
}
