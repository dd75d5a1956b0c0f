// Structs from a header that is older or newer than the library.
#include "test.h"

// It has no more memory than its size, so AddressSanitizer sees any access past that.
static void an_older_struct(ZlScene scene) {
    size_t size = offsetof(ZlLight, intensity);
    ZlLight *older = malloc(size);
    OK(zl_light_init(older, size));

    ZlLight whole;
    memset(&whole, 0xFF, sizeof whole);
    memcpy(&whole, older, size);
    EXPECT(whole.size == size && whole.color.x == 1);
    whole.color.x = 0.25f;
    memcpy(older, &whole, size);

    ZlId id;
    OK(zl_scene_add_light(scene, older, &id));
    OK(zl_scene_get_light(scene, id, older, size));
    // What lies past its size is not read.
    OK(zl_scene_replace_light(scene, id, &whole));
    OK(zl_scene_get_light(scene, id, &whole, sizeof whole));
    EXPECT(whole.size == sizeof whole && whole.color.x == 0.25f);
    EXPECT(whole.intensity == 1 && whole.range == 10 && whole.light_mask == ~0u);
    free(older);
}

static void a_newer_struct(ZlScene scene) {
    struct {
        ZlLight known;
        uint64_t later;
    } newer;
    newer.later = 99;
    OK(zl_light_init(&newer.known, sizeof newer));
    EXPECT(newer.known.size == sizeof newer && newer.later == 0);
    OK(zl_scene_add_light(scene, &newer.known, NULL));

    newer.later = 1;
    FAILS(zl_scene_add_light(scene, &newer.known, NULL), ZL_ERROR_UNSUPPORTED, "newer zonelight");
}

static void a_size_that_was_never_set(ZlScene scene) {
    DEFAULT(ZlLight, light, light);
    const uint32_t sizes[] = {0, 7, 0xCDCDCDCC};
    for (size_t i = 0; i < COUNT(sizes); ++i) {
        light.size = sizes[i];
        FAILS(zl_scene_add_light(scene, &light, NULL), ZL_ERROR_INVALID, "size of a ZlLight");
        FAILS(zl_light_init(&light, sizes[i]), ZL_ERROR_INVALID, "size of a ZlLight");
    }
}

static void an_array_of_newer_structs(ZlScene scene) {
    static const ZlVec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    struct {
        ZlLod known;
        uint64_t later;
    } lods[2];
    for (size_t i = 0; i < COUNT(lods); ++i) {
        OK(zl_lod_init(&lods[i].known, sizeof lods[i]));
        lods[i].known.indices = indices;
        lods[i].known.index_count = 3;
        lods[i].known.error = (float)i + 1;
    }
    DEFAULT(ZlMesh, mesh, mesh);
    mesh.positions = positions;
    mesh.vertex_count = COUNT(positions);
    mesh.indices = indices;
    mesh.index_count = COUNT(indices);
    mesh.lods = &lods[0].known;
    mesh.lod_count = COUNT(lods);

    ZlId id;
    ZlMesh kept;
    OK(zl_scene_add_mesh(scene, &mesh, &id));
    OK(zl_scene_get_mesh(scene, id, &kept, sizeof kept));
    EXPECT(kept.lod_count == 2 && kept.lods[1].error == 2 && kept.lods[1].size == sizeof(ZlLod));

    lods[1].known.size = sizeof(ZlLod);
    FAILS(zl_scene_add_mesh(scene, &mesh, NULL), ZL_ERROR_INVALID, "differ");
}

void test_growth(void) {
    ZlScene scene = new_scene();
    an_older_struct(scene);
    a_newer_struct(scene);
    a_size_that_was_never_set(scene);
    an_array_of_newer_structs(scene);
    OK(zl_scene_destroy(scene));
}
