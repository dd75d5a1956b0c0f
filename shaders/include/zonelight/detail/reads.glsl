// Reads the tables that shading indexes for each pixel.
#ifndef ZL_READS_GLSL
#define ZL_READS_GLSL

#include <zonelight/bindings.glsl>

#ifdef ZL_TEXEL_READS
#include <zonelight/detail/texel_reads.glsl>
#else
// A macro, so that each field is loaded where it is used. A function would load all at once, and
// hold them in registers.
#define zl_read_zone(number) zl_zones[number]
ZlLight zl_read_light(uint index) { return zl_lights[index]; }
ZlClassification zl_read_classification(uint object) { return zl_classifications[object]; }
ZlIndexHeader zl_read_index() { return zl_index; }
ZlBucket zl_read_bucket(uint bucket) { return zl_buckets[bucket]; }
uint zl_read_entry(uint entry) { return zl_entries[entry]; }
vec4 zl_read_cell(uint cell) { return zl_cells[cell]; }
vec4 zl_read_horizon() { return zl_horizon; }
vec4 zl_read_facet(uint row) { return zl_facets[row]; }
uint zl_read_probe_word(uint word) { return zl_probes[word]; }
uvec4 zl_read_probe_row(uint word) {
    return uvec4(zl_probes[word], zl_probes[word + 1u], zl_probes[word + 2u], zl_probes[word + 3u]);
}
uint zl_read_tile_word(uint word) { return zl_tiles[word]; }
#endif

#endif
