#version 460
// Fills one cell of the grid from its corners, and lists the pixels that need rays of their own.

#include "../common/lit_air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 1, binding = 2) buffer List {
    uvec3 groups; // for the dispatch that traces it
    uint count;
    uint list[];
};
layout(set = 1, binding = 3) uniform usampler2D grid;

// Exposed light that is too little to see.
const float UNSEEN = 0.0006;
// Depths are alike within the width of so many cells.
const float LIKE_DEPTH = 3.0;
const uint TRACE_THREADS = 64u, MOST_GROUPS_A_ROW = 32768u;

struct Node {
    vec3 light;
    float z; // as the depth buffer holds it, which is linear across a plane
};

Node read_node(ivec2 node) {
    node = clamp(node, ivec2(0), cell_count());
    return Node(zl_unpack_rgb9e5(texelFetch(grid, node, 0).r), read_depth(pixel_of(node)));
}

float depth_tolerance(float depth) {
    return LIKE_DEPTH * float(air.spacing) * zl_pixel_metres(depth);
}

// What a corner's neighbours say of the light about it.
struct Survey {
    vec3 bend;  // how far it strays from linear across the cell
    vec3 slope; // how much it changes a cell, on the side away from this one
};

// Along one line of three nodes, of which `outer` lies outside the cell.
Survey survey_line(Node outer, Node corner, Node opposite) {
    float depth = end_depth(outer.z);
    float in_line = end_depth(2.0 * corner.z - opposite.z);
    bool one_surface = abs(in_line - depth) <= depth_tolerance(depth);
    vec3 inward = opposite.light - corner.light, outward = outer.light - corner.light;
    return Survey(abs(one_surface ? inward + outward : inward), abs(outward));
}

Survey survey_corner(ivec2 node, ivec2 outward, Node corner, Node along_x, Node along_y) {
    Survey x = survey_line(read_node(node + ivec2(outward.x, 0)), corner, along_x);
    Survey y = survey_line(read_node(node + ivec2(0, outward.y)), corner, along_y);
    return Survey(max(x.bend, y.bend), max(x.slope, y.slope));
}

bool is_within(vec3 error, vec3 light) {
    float allowed = air.tolerance * (0.75 * light.g + 0.25 * max(light.r, light.b));
    return all(lessThanEqual(error, max(air.tolerance * light, 0.5 * allowed) + UNSEEN));
}

// Its corners run along x and then y.
struct Cell {
    mat4x3 lights;
    vec4 zs;
    vec4 depths;
    bool is_linear; // the light across it is, as far as its neighbours show
    vec4 level;     // 1 for each corner beyond which the light hardly changes
};

Cell read_cell(ivec2 first) {
    Node a = read_node(first), b = read_node(first + ivec2(1, 0));
    Node c = read_node(first + ivec2(0, 1)), d = read_node(first + 1);
    Survey at_a = survey_corner(first, ivec2(-1, -1), a, b, c);
    Survey at_b = survey_corner(first + ivec2(1, 0), ivec2(1, -1), b, a, d);
    Survey at_c = survey_corner(first + ivec2(0, 1), ivec2(-1, 1), c, d, a);
    Survey at_d = survey_corner(first + 1, ivec2(1, 1), d, c, b);

    Cell cell;
    cell.lights = mat4x3(a.light, b.light, c.light, d.light);
    cell.zs = vec4(a.z, b.z, c.z, d.z);
    cell.depths = vec4(end_depth(a.z), end_depth(b.z), end_depth(c.z), end_depth(d.z));
    vec3 bend = max(max(at_a.bend, at_b.bend), max(at_c.bend, at_d.bend));
    cell.is_linear = is_within(bend, cell.lights * vec4(0.25));
    cell.level = vec4(is_within(at_a.slope, a.light), is_within(at_b.slope, b.light),
                      is_within(at_c.slope, c.light), is_within(at_d.slope, d.light));
    return cell;
}

bool lies_in_plane(Cell cell, vec4 weights, float z) {
    float depth = end_depth(z);
    return abs(end_depth(dot(weights, cell.zs)) - depth) <= depth_tolerance(depth);
}

// At an edge, a pixel takes the corners on its own side. False unless the light there is level.
bool interpolate_at_edge(Cell cell, vec4 weights, float z, out vec3 light) {
    float depth = end_depth(z);
    vec4 own = step(abs(cell.depths - depth), vec4(depth_tolerance(depth)));
    weights = own * (weights + 0.01);
    float total = dot(weights, vec4(1.0));
    light = cell.lights * weights / max(total, 1e-6);
    mat4x3 off = cell.lights - mat4x3(light, light, light, light);
    vec3 spread = max(max(own.x * abs(off[0]), own.y * abs(off[1])),
                      max(own.z * abs(off[2]), own.w * abs(off[3])));
    return total > 0.0 && dot(own, 1.0 - cell.level) == 0.0 && is_within(spread, light);
}

// A set of a cell's pixels has a bit for each, four to a row. This takes the first out of one.
ivec2 take_pixel(inout uint pixels) {
    int bit = findLSB(pixels);
    pixels &= pixels - 1u;
    return ivec2(bit & 3, bit >> 2);
}

uint pixel_bit(ivec2 within) {
    return 1u << 4 * within.y + within.x;
}

vec4 corner_weights(vec2 far) {
    vec2 near = 1.0 - far;
    return vec4(near.x, far.x, near.x, far.x) * vec4(near.yy, far.yy);
}

void list_pixels(ivec2 first, uint doubtful) {
    uint place = atomicAdd(count, uint(bitCount(doubtful)));
    uint end = min(place + uint(bitCount(doubtful)), air.capacity);
    uint needed = (end + TRACE_THREADS - 1u) / TRACE_THREADS;
    atomicMax(groups.x, min(needed, MOST_GROUPS_A_ROW));
    atomicMax(groups.y, (needed + MOST_GROUPS_A_ROW - 1u) / MOST_GROUPS_A_ROW);
    atomicMax(groups.z, 1u);
    while (place < end) {
        ivec2 pixel = first + take_pixel(doubtful);
        list[place] = uint(pixel.x | pixel.y << 16);
        ZL_AGAIN_IF(++place < end);
    }
}

void main() {
    ivec2 node = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(node, cell_count()))) return;
    Cell cell = read_cell(node);
    ivec2 first = pixel_of(node), size = min(ivec2(air.spacing), ivec2(zl_view.size) - first);
    vec2 per_pixel = 1.0 / vec2(max(pixel_of(node + 1) - first, 1));

    uint at_edges = 0u;
    ivec2 within = ivec2(0);
    while (within.y < size.y) {
        vec4 weights = corner_weights(vec2(within) * per_pixel);
        store_light(first + within, cell.lights * weights);
        bool trusted = cell.is_linear && lies_in_plane(cell, weights, read_depth(first + within));
        if (!trusted) at_edges |= pixel_bit(within);
        within = within.x + 1 < size.x ? ivec2(within.x + 1, within.y) : ivec2(0, within.y + 1);
        ZL_AGAIN_IF(within.y < size.y);
    }
    // The first pixel is a node, which was traced.
    at_edges &= ~1u;

    uint doubtful = 0u;
    while (at_edges != 0u) {
        within = take_pixel(at_edges);
        vec4 weights = corner_weights(vec2(within) * per_pixel);
        vec3 light;
        bool trusted = interpolate_at_edge(cell, weights, read_depth(first + within), light);
        store_light(first + within, light);
        if (!trusted) doubtful |= pixel_bit(within);
        ZL_AGAIN_IF(at_edges != 0u);
    }
    if (doubtful != 0u) list_pixels(first, doubtful);
}
