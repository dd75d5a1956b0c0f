// The functions of reads.glsl, through texel views of the same memory. Only the renderer's own
// shaders use them, on a driver that reads storage buffers slowly: see quirks.rs.
#ifndef ZL_TEXEL_READS_GLSL
#define ZL_TEXEL_READS_GLSL

layout(set = ZL_SET, binding = 20) uniform usamplerBuffer zl_zone_texels;
layout(set = ZL_SET, binding = 21) uniform usamplerBuffer zl_bucket_texels;
layout(set = ZL_SET, binding = 22) uniform usamplerBuffer zl_entry_texels;
layout(set = ZL_SET, binding = 23) uniform usamplerBuffer zl_classification_texels;
layout(set = ZL_SET, binding = 24) uniform usamplerBuffer zl_cell_texels;
layout(set = ZL_SET, binding = 25) uniform usamplerBuffer zl_light_texels;
layout(set = ZL_SET, binding = 26) uniform usamplerBuffer zl_tile_texels;
layout(set = ZL_SET, binding = 27) uniform usamplerBuffer zl_facet_texels;
layout(set = ZL_SET, binding = 28) uniform usamplerBuffer zl_probe_texels;
layout(set = ZL_SET, binding = 29) uniform usamplerBuffer zl_probe_rows;

// Never set. Being a specialization constant, it keeps the storage buffers in the SPIR-V, so that a
// capture shows their structs.
layout(constant_id = 2001) const bool ZL_READ_STORAGE = false;

// Row `row` of the item that starts at `first` in ZL_TEXELS: whole, or as a vec3 and the word
// after. The compiler drops the fetch of any row that the caller does not use.
#define ZL_ROW(row) texelFetch(ZL_TEXELS, first + row)
#define ZL_VEC3_FLOAT(row) uintBitsToFloat(ZL_ROW(row).xyz), uintBitsToFloat(ZL_ROW(row).w)
#define ZL_VEC3_UINT(row) uintBitsToFloat(ZL_ROW(row).xyz), ZL_ROW(row).w

ZlZone zl_read_zone(uint number) {
    if (ZL_READ_STORAGE) return zl_zones[number];
    int first = 28 * int(number);
#define ZL_TEXELS zl_zone_texels
    return ZlZone(ZL_VEC3_FLOAT(0), ZL_VEC3_FLOAT(1), ZL_ROW(2).xyz, ZL_ROW(2).w, ZL_VEC3_UINT(3),
                  ZL_VEC3_FLOAT(4), ZL_VEC3_UINT(5), ZL_VEC3_UINT(6), ZL_VEC3_FLOAT(7),
                  ZL_VEC3_FLOAT(8), ZL_VEC3_FLOAT(9), ZL_VEC3_FLOAT(10), ZL_VEC3_FLOAT(11),
                  ZL_VEC3_UINT(12), ZL_VEC3_FLOAT(13), ZL_VEC3_FLOAT(14),
                  ZL_VEC3_UINT(15), ZL_VEC3_FLOAT(16), ZL_VEC3_FLOAT(17), ZL_VEC3_FLOAT(18),
                  ZL_VEC3_FLOAT(19), ZL_VEC3_FLOAT(20), ZL_VEC3_FLOAT(21), ZL_ROW(22).x,
                  ZL_ROW(22).y, ZL_ROW(22).z, ZL_ROW(22).w, ZL_VEC3_UINT(23), ZL_VEC3_FLOAT(24),
                  ZL_VEC3_UINT(25), ZL_VEC3_UINT(26), ZL_VEC3_FLOAT(27));
#undef ZL_TEXELS
}

ZlLight zl_read_light(uint index) {
    if (ZL_READ_STORAGE) return zl_lights[index];
    int first = 5 * int(index);
#define ZL_TEXELS zl_light_texels
    uvec4 reach = ZL_ROW(3), shadow = ZL_ROW(4);
    vec3 cone = uintBitsToFloat(reach.xyz);
    return ZlLight(ZL_VEC3_FLOAT(0), ZL_VEC3_UINT(1), ZL_VEC3_FLOAT(2), cone.x, cone.y, cone.z,
                   reach.w, shadow.x, shadow.y, uintBitsToFloat(shadow.z),
                   uintBitsToFloat(shadow.w));
#undef ZL_TEXELS
}

ZlClassification zl_read_classification(uint object) {
    if (ZL_READ_STORAGE) return zl_classifications[object];
    int first = 3 * int(object);
#define ZL_TEXELS zl_classification_texels
    uvec4 found = ZL_ROW(0), own = ZL_ROW(1), layers = ZL_ROW(2);
    return ZlClassification(found.x, found.y, found.z, found.w, own.x, own.y, own.z, own.w,
                            layers.xy, layers.zw);
#undef ZL_TEXELS
}

#undef ZL_ROW
#undef ZL_VEC3_FLOAT
#undef ZL_VEC3_UINT

ZlIndexHeader zl_read_index() {
    uvec4 row = texelFetch(zl_bucket_texels, 0);
    return ZlIndexHeader(row.x, row.y, row.z, row.w);
}

ZlBucket zl_read_bucket(uint bucket) {
    uvec4 row = texelFetch(zl_bucket_texels, int(bucket) + 1);
    return ZlBucket(row.x, row.y, row.z, row.w);
}

uint zl_read_entry(uint entry) {
    return texelFetch(zl_entry_texels, int(entry >> 2))[entry & 3u];
}

vec4 zl_read_cell(uint cell) {
    return uintBitsToFloat(texelFetch(zl_cell_texels, int(cell) + 1));
}

vec4 zl_read_horizon() {
    return uintBitsToFloat(texelFetch(zl_cell_texels, 0));
}

vec4 zl_read_facet(uint row) {
    return uintBitsToFloat(texelFetch(zl_facet_texels, int(row)));
}

uint zl_read_probe_word(uint word) {
    return texelFetch(zl_probe_texels, int(word)).x;
}

uvec4 zl_read_probe_row(uint word) {
    return texelFetch(zl_probe_rows, int(word >> 2));
}

uint zl_read_tile_word(uint word) {
    return texelFetch(zl_tile_texels, int(word)).x;
}

#endif
