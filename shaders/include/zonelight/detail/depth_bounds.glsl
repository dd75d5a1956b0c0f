// The layout of a cascade's depth bounds: a pyramid of three levels, each a quarter the side of the
// last. A word holds the least and greatest depth under it, as packUnorm2x16 writes them.
#ifndef ZL_DEPTH_BOUNDS_GLSL
#define ZL_DEPTH_BOUNDS_GLSL

// Blocks along a side of the finest level.
const int ZL_BOUNDS_SIDE = 128;
const int ZL_BOUNDS_WORDS = 128 * 128 + 32 * 32 + 8 * 8;

// Of the cell at `level` that holds a block of the finest.
uint zl_bounds_word(uint layer, int level, ivec2 block) {
    int first = level == 0 ? 0 : level == 1 ? 128 * 128 : 128 * 128 + 32 * 32;
    ivec2 cell = block >> 2 * level;
    int side = ZL_BOUNDS_SIDE >> 2 * level;
    return layer * uint(ZL_BOUNDS_WORDS) + uint(first + cell.y * side + cell.x);
}

#endif
