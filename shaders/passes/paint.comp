#version 460
// Paints the changed tiles of a canvas: metres to the line in red, and fill light in the rest.

#include <zonelight/detail/planar.glsl>
#include <zonelight/features.glsl>

#include <zonelight/detail/resolve/variant.glsl>

// What the shapes need beyond circles.
const uint OPTION_OUTLINES = 1u << 0;
const uint OPTION_POLYGONS = 1u << 1;
const uint OPTION_TEXTURE = 1u << 2;
const uint OPTION_JOINS = 1u << 3; // smoothing and subtraction
const uint OPTION_CROWD = 1u << 4; // more shapes than one dispatch takes
const uint OPTION_DEAD_GROUND = 1u << 5; // hills or low walls

// For a tile whose shapes take several dispatches.
const uint STAGE_RESUMED = 1u << 0;    // the canvas holds its earlier shapes
const uint STAGE_UNFINISHED = 1u << 1; // later shapes follow

const uint SHAPE_CAPSULE = 0u;
const uint SHAPE_BOX = 1u;
const uint SHAPE_CONE = 2u;
const uint SHAPE_POLYGON = 3u;

// What leads to a corner.
const uint EDGE_WALL = 1u;
const uint EDGE_START = 2u; // nothing: the corner starts a loop

const float LARGEST_HALF = 65000.0;

// A tile is 16 texels square, and each thread paints a quad of four. Where storage is slow to read,
// it paints a second, so that it seldom reads a shape. That takes half as many registers again.
#ifdef ZL_TEXEL_READS
const bool PAINTS_LOWER = true;
layout(local_size_x = 16, local_size_y = 2) in;
#else
const bool PAINTS_LOWER = false;
layout(local_size_x = 16, local_size_y = 4) in;
#endif

struct PaintShape {
    vec2 position; // metres from the canvas's corner
    float radius;
    float smoothing;
    vec3 color;
    float falloff;
    vec2 unturn;   // cosine and sine
    vec2 extent;   // a capsule's end, half a box, or a cone's edge
    uint kind;     // a circle is a capsule of no length
    float sign;    // -1 subtracts
    uint first_point;
    uint outline_corners;
    uint sight_corners;       // which follow those
    uint dead_ground_corners; // and these those
    uvec2 padding;
};

struct PaintCorner {
    vec2 point;
    uint edge;
    uint padding;
};

struct PaintTile {
    uvec2 origin;
    uint first;
    uint count;
    uint stage;
    uint padding;
};

layout(set = 0, binding = 0) readonly buffer Tiles { PaintTile tiles[]; };
layout(set = 0, binding = 1) readonly buffer Lists { uint lists[]; };
layout(set = 0, binding = 2) readonly buffer Shapes { PaintShape shapes[]; };
layout(set = 0, binding = 3) readonly buffer Points { PaintCorner points[]; };
layout(set = 0, binding = 4) uniform sampler2D underlay;
layout(set = 0, binding = 5, rgba16f) uniform image2D canvas;

struct PaintConstants {
    ZlPlanar underlay; // about the canvas's corner
    vec2 texel;        // metres
    ivec2 shift;
    float reach; // metres to which distances are clamped
    float edge;  // metres outside a shape that its line still lights
    float spill; // metres outside a shape by which its colour has faded
    uint tile_count;
    vec3 underlay_color; // zero for a texture with only red
    float wall_run;      // metres from a wall over which the distance is steep
    float wall_rise;     // metres that it gains there
    uint padding;
    vec2 reserved;
};

layout(push_constant) uniform PaintBlock { PaintConstants constants; };

// Read before any branch, where every device knows them to be uniform.
PaintConstants paint;

// Each function takes the x and z of four points.

vec4 lengths(vec4 x, vec4 z) {
    return sqrt(x * x + z * z);
}

vec4 squared_to_segment(vec4 x, vec4 z, vec2 end) {
    vec4 along = clamp((x * end.x + z * end.y) * (1.0 / max(dot(end, end), 1e-20)), 0.0, 1.0);
    x -= end.x * along;
    z -= end.y * along;
    return x * x + z * z;
}

// What a walk round a polygon has found so far.
struct Walk {
    vec4 to_edge; // squared metres
    vec4 to_wall; // the same, of the edges that are walls
    vec4 side;    // 1 inside and -1 outside, by the even-odd rule
};

void walk_edge(inout Walk walk, vec4 x, vec4 z, vec2 from, PaintCorner corner) {
    vec2 to = corner.point, edge = to - from;
    vec4 squared = squared_to_segment(x - from.x, z - from.y, edge);
    walk.to_edge = min(walk.to_edge, squared);
    walk.to_wall = min(walk.to_wall, squared + (corner.edge == EDGE_WALL ? 0.0 : 1e30));
    bvec4 straddles = notEqual(greaterThan(vec4(from.y), z), greaterThan(vec4(to.y), z));
    bvec4 left =
        equal(greaterThan(edge.x * (z - from.y), edge.y * (x - from.x)), bvec4(edge.y > 0.0));
    walk.side = mix(walk.side, mix(walk.side, -walk.side, left), straddles);
}

// Steep at walls, so that the line is sharp there. `WallRamp` in contour.rs is the same.
vec4 walked_distance(Walk walk) {
    vec4 to_edge = sqrt(walk.to_edge), past_wall = sqrt(walk.to_wall) - to_edge;
    vec4 share = min(to_edge / (paint.wall_run + past_wall), 1.0);
    return walk.side * (to_edge + share * max(paint.wall_rise - past_wall, 0.0));
}

// Takes all eight of a thread's points, so that a corner costs it one iteration.
mat2x4 polygon(mat2x4 x, mat2x4 z, uint first, uint count) {
    Walk upper = Walk(vec4(1e30), vec4(1e30), vec4(-1.0)), lower = upper;
    vec2 from = points[first + count - 1u].point;
    uint index = 0u;
    while (index < count) {
        PaintCorner corner = points[first + index];
        if (WITH(DEAD_GROUND) && corner.edge == EDGE_START) from = corner.point;
        walk_edge(upper, x[0], z[0], from, corner);
        walk_edge(lower, x[1], z[1], from, corner);
        from = corner.point;
        ZL_AGAIN_IF(++index < count);
    }
    return mat2x4(walked_distance(upper), walked_distance(lower));
}

// Any outline but a polygon.
vec4 outline(PaintShape shape, vec4 x, vec4 z) {
    if (shape.kind == SHAPE_BOX) {
        x = abs(x) - shape.extent.x;
        z = abs(z) - shape.extent.y;
        return -lengths(max(x, 0.0), max(z, 0.0)) - min(max(x, z), 0.0);
    }
    if (shape.kind == SHAPE_CONE) {
        // Folded about its axis, which then lies along +x.
        vec4 along = -z, aside = abs(x);
        vec4 to_edge = sqrt(squared_to_segment(along, aside, shape.extent * shape.radius));
        bvec4 outside = greaterThan(shape.extent.x * aside, shape.extent.y * along);
        return mix(min(shape.radius - lengths(x, z), to_edge), -to_edge, outside);
    }
    return shape.radius - sqrt(squared_to_segment(x, z, shape.extent));
}

// For eight points about a shape, positive inside, as if nothing stopped its sight.
mat2x4 uncut_distance(PaintShape shape, mat2x4 x, mat2x4 z) {
    if (!WITH(OUTLINES))
        return mat2x4(shape.radius - lengths(x[0], z[0]), shape.radius - lengths(x[1], z[1]));
    vec2 turn = shape.unturn;
    mat2x4 own_x = turn.x * x - turn.y * z, own_z = turn.y * x + turn.x * z;
    if (WITH(POLYGONS) && shape.kind == SHAPE_POLYGON)
        return polygon(own_x, own_z, shape.first_point, shape.outline_corners);
    return mat2x4(outline(shape, own_x[0], own_z[0]), outline(shape, own_x[1], own_z[1]));
}

mat2x4 least(mat2x4 a, mat2x4 b) {
    return mat2x4(min(a[0], b[0]), min(a[1], b[1]));
}

// Cuts that distance by walls and hills.
mat2x4 cut_distance(PaintShape shape, mat2x4 x, mat2x4 z, mat2x4 own) {
    uint first = shape.first_point + shape.outline_corners;
    if (shape.sight_corners > 0u) own = least(own, polygon(x, z, first, shape.sight_corners));
    first += shape.sight_corners;
    if (WITH(DEAD_GROUND) && shape.dead_ground_corners > 0u)
        own = least(own, -polygon(x, z, first, shape.dead_ground_corners));
    return own;
}

// Four texels of one column, with a vector for each channel of what they hold.
struct Quad {
    int column;
    ivec4 rows;
    mat4 painted;
};

vec4 x_of(Quad quad) { return (vec4(quad.column) + 0.5) * paint.texel.x; }
vec4 z_of(Quad quad) { return (vec4(quad.rows) + 0.5) * paint.texel.y; }

Quad begin_quad(ivec2 first) {
    Quad quad = Quad(first.x, first.y + int(gl_WorkGroupSize.y) * ivec4(0, 1, 2, 3),
                     mat4(vec4(-1e9), vec4(0.0), vec4(0.0), vec4(0.0)));
    if (!WITH(TEXTURE) || paint.underlay.scale == 0.0) return quad;
    for (int texel = 0; texel < 4; texel++) {
        ZlPlanarSample under = zl_planar_sample(underlay, paint.underlay,
                                                vec2(x_of(quad)[texel], z_of(quad)[texel]), true);
        vec4 channels = vec4(under.value, under.color * paint.underlay_color);
        for (int channel = 0; channel < 4; channel++)
            quad.painted[channel][texel] = channels[channel];
    }
    return quad;
}

vec4 eased(vec4 t) {
    t = clamp(t, 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

void draw(inout Quad quad, PaintShape shape, vec4 own, vec4 uncut) {
    float fade = paint.spill - paint.edge, per_metre = 1.0 / (fade + shape.falloff);
    vec4 share = (uncut + paint.spill) * per_metre, kept = vec4(1.0);
    // Light falls off toward its outline, and not toward the walls that it shines on.
    if (WITH(POLYGONS)) share = min(share, (own + paint.spill) * (1.0 / fade));

    vec4 distance = max(quad.painted[0], own);
    if (WITH(JOINS)) {
        vec4 before = shape.sign * quad.painted[0];
        vec4 melted = max(shape.smoothing - abs(before - own), 0.0)
                    * (1.0 / max(shape.smoothing, 1e-20));
        vec4 joined = max(before, own) + 0.25 * shape.smoothing * melted * melted;
        distance = shape.sign * joined;
        // A join swells the line on both sides, and all of that takes this shape's colour.
        share = max(share, min((joined + paint.spill) * per_metre, 4.0 * melted));
        // Colour spills into a hole as it does past an outline.
        if (shape.sign < 0.0) kept = eased((paint.spill - own) * (1.0 / fade));
    }
    // Binning drops a shape at this same distance, so the bins never change the result.
    quad.painted[0] =
        mix(distance, quad.painted[0], lessThan(own, vec4(-paint.reach - shape.smoothing)));
    share = eased(share);
    for (int channel = 0; channel < 3; channel++) {
        quad.painted[channel + 1] =
            max(quad.painted[channel + 1] * kept, share * shape.color[channel]);
    }
}

// Whether a shape could change a quad, were nothing to stop it. In an army, most cannot.
bool may_change(Quad quad, PaintShape shape, vec4 uncut) {
    if (WITH(JOINS) && (shape.sign < 0.0 || shape.smoothing > 0.0)) return true;
    // A later shape could melt into a distance past the reach.
    float most = WITH(JOINS) ? LARGEST_HALF : paint.reach;
    vec4 gain = min(min(uncut, most) - quad.painted[0], uncut + paint.reach + 1e-3);
    vec4 share = eased((uncut + paint.spill) * (1.0 / (paint.spill - paint.edge + shape.falloff)));
    for (int channel = 0; channel < 3; channel++)
        gain = max(gain, share * shape.color[channel] - quad.painted[channel + 1]);
    return any(greaterThan(gain, vec4(0.0)));
}

// The image wraps round.
ivec2 in_image(ivec2 texel, ivec2 size) {
    ivec2 shifted = texel + paint.shift;
    return mix(shifted, shifted - size, greaterThanEqual(shifted, size));
}

void load(inout Quad quad, ivec2 size) {
#define LOAD(texel) \
    imageLoad(canvas, in_image(min(ivec2(quad.column, quad.rows[texel]), size - 1), size))
    quad.painted = transpose(mat4(LOAD(0), LOAD(1), LOAD(2), LOAD(3)));
}

void store(Quad quad, ivec2 size, float reach) {
    quad.painted[0] = clamp(quad.painted[0], -reach, reach);
    mat4 texels = transpose(quad.painted);
#define STORE(texel) \
    { \
        ivec2 at = ivec2(quad.column, quad.rows[texel]); \
        vec4 clamped = clamp(texels[texel], -LARGEST_HALF, LARGEST_HALF); \
        if (all(lessThan(at, size))) imageStore(canvas, in_image(at, size), clamped); \
    }
    STORE(0) STORE(1) STORE(2) STORE(3)
}

void main() {
    paint = constants;
    uint number = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    if (number >= paint.tile_count) return;
    PaintTile tile = tiles[number];
    ivec2 first = ivec2(tile.origin + gl_LocalInvocationID.xy);
    Quad upper = begin_quad(first), lower = begin_quad(first + ivec2(0, 8));
    ivec2 size = imageSize(canvas);
    if (WITH(CROWD) && (tile.stage & STAGE_RESUMED) != 0u) {
        load(upper, size);
        if (PAINTS_LOWER) load(lower, size);
    }
    mat2x4 x = mat2x4(x_of(upper), x_of(lower)), z = mat2x4(z_of(upper), z_of(lower));

    uint index = 0u;
    while (index < tile.count) {
        PaintShape shape = shapes[lists[tile.first + index]];
        mat2x4 from_x = x - shape.position.x, from_z = z - shape.position.y;
        mat2x4 uncut = uncut_distance(shape, from_x, from_z), own = uncut;
        bool needs_cut = WITH(POLYGONS)
                      && (may_change(upper, shape, uncut[0])
                          || PAINTS_LOWER && may_change(lower, shape, uncut[1]));
        if (needs_cut) own = cut_distance(shape, from_x, from_z, uncut);
        draw(upper, shape, own[0], uncut[0]);
        draw(lower, shape, own[1], uncut[1]);
        ZL_AGAIN_IF(++index < tile.count);
    }
    // A later shape could melt into a distance that was clamped too soon.
    bool unfinished = WITH(CROWD) && (tile.stage & STAGE_UNFINISHED) != 0u;
    float reach = unfinished ? LARGEST_HALF : paint.reach;
    store(upper, size, reach);
    if (PAINTS_LOWER) store(lower, size, reach);
}
