// What the GPU counts for the frame's statistics.
struct Counters {
    uint swept;        // objects classified again because a zone changed
    uint haze_dropped; // pixels
    uvec2 padding;
};
