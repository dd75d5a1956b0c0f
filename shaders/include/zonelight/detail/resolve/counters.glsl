// What the GPU counts for the frame's statistics.
struct Counters {
    uint swept;        // objects classified again because a zone changed
    uint haze_dropped; // pixels
    uint occluded;     // objects
    uint occluded_triangles;
};
