// The farthest view depth, in metres, that the occluders leave in each cell of the picture.
// Each level's cells are four times as wide as the last's.
#include <zonelight/bindings.glsl>

const int PYRAMID_LEVELS = 4;
// The depth of a cell that shows some background.
const float UNOCCLUDED = 1e30;

// A cell of this level is 1 << this many pixels wide.
int cell_shift(int level) {
    return 2 * (level + 1);
}

ivec2 cell_count(int level) {
    return ((ivec2(zl_view.size) - 1) >> cell_shift(level)) + 1;
}

int cell_total(int level) {
    ivec2 count = cell_count(level);
    return count.x * count.y;
}

int first_cell(int level) {
    return (level > 0 ? cell_total(0) : 0) + (level > 1 ? cell_total(1) : 0)
         + (level > 2 ? cell_total(2) : 0);
}
