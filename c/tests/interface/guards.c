// Bad handles, ids and values, and a panic. Each gives a status, and the program goes on.
#include "test.h"

static void bad_handles(void) {
    DEFAULT(ZlLight, light, light);
    FAILS(zl_scene_add_light((ZlScene){0}, &light, NULL), ZL_ERROR_NULL, "scene is null");
    FAILS(zl_scene_add_light((ZlScene){0xDEADBEEFCAFE}, &light, NULL), ZL_ERROR_STALE, "never");

    ZlScene scene = new_scene();
    ZlQueries queries;
    OK(zl_queries_create(scene, &queries));
    FAILS(zl_scene_add_light((ZlScene){queries.key}, &light, NULL), ZL_ERROR_INVALID,
          "another kind");
    FAILS(zl_renderer_destroy((ZlRenderer){scene.key}), ZL_ERROR_INVALID, "another kind");
    FAILS(zl_scene_add_light(scene, NULL, NULL), ZL_ERROR_NULL, "null");

    // The next scene takes the first one's place in the table.
    OK(zl_scene_destroy(scene));
    ZlScene next = new_scene();
    ZlId zone;
    FAILS(zl_scene_add_light(scene, &light, NULL), ZL_ERROR_STALE, "destroyed");
    FAILS(zl_scene_destroy(scene), ZL_ERROR_STALE, "destroyed");
    FAILS(zl_queries_zone_at(queries, (ZlVec3){0, 0, 0}, &zone), ZL_ERROR_STALE, "scene");
    EXPECT(count_of(next, ZL_KIND_LIGHT) == 0);
    OK(zl_queries_destroy(queries));
    OK(zl_scene_destroy(next));
}

static void bad_ids(void) {
    ZlScene scene = parse("[[object]]\nname = 'crate'\nmesh = 'cube'\n[[zone]]\nname = 'hall'");
    ZlScene other = new_scene();
    DEFAULT(ZlLight, light, light);
    ZlId lamp, heir;
    OK(zl_scene_add_light(scene, &light, &lamp));
    OK(zl_scene_add_light(other, &light, NULL));

    ZlZone zone;
    FAILS(zl_scene_get_light(scene, NO_ID, &light, sizeof light), ZL_ERROR_NULL, "a light");
    FAILS(zl_scene_get_light(other, lamp, &light, sizeof light), ZL_ERROR_FOREIGN, "another scene");
    FAILS(zl_scene_get_zone(scene, lamp, &zone, sizeof zone), ZL_ERROR_INVALID, "of a zone");
    FAILS(zl_scene_remove(scene, (ZlId){7, 7, ~0ull}), ZL_ERROR_INVALID, "ZlKind");

    OK(zl_scene_remove(scene, lamp));
    OK(zl_scene_add_light(scene, &light, &heir));
    EXPECT(heir.index == lamp.index && !ZL_SAME_ID(heir, lamp));
    FAILS(zl_scene_replace_light(scene, lamp, &light), ZL_ERROR_STALE, "removed");
    FAILS(zl_scene_remove(scene, lamp), ZL_ERROR_STALE, "removed");

    // Ids within a struct.
    ZlObject crate;
    OK(zl_scene_get_object(scene, find(scene, ZL_KIND_OBJECT, "crate"), &crate, sizeof crate));
    FAILS(zl_scene_remove(scene, crate.mesh), ZL_ERROR_IN_USE, "user");
    FAILS(zl_scene_add_object(other, &crate, NULL), ZL_ERROR_FOREIGN, "mesh");
    crate.zone = find(scene, ZL_KIND_ZONE, "hall");
    crate.zone.index = 1u << 30;
    FAILS(zl_scene_add_object(scene, &crate, NULL), ZL_ERROR_FOREIGN, "zone");
    crate.mesh = crate.material;
    FAILS(zl_scene_add_object(scene, &crate, NULL), ZL_ERROR_INVALID, "mesh: this is not");
    DEFAULT(ZlObject, object, bare);
    FAILS(zl_scene_add_object(scene, &bare, NULL), ZL_ERROR_NULL, "mesh");

    OK(zl_scene_destroy(scene));
    OK(zl_scene_destroy(other));
}

static void bad_values(void) {
    ZlScene scene = new_scene();
    DEFAULT(ZlLight, light, light);
    light.kind = 77;
    FAILS(zl_scene_add_light(scene, &light, NULL), ZL_ERROR_INVALID,
          "kind: 77 is not a ZlLightKind");
    light.kind = ZL_LIGHT_KIND_DIRECTIONAL;
    light.intensity = NAN;
    FAILS(zl_scene_add_light(scene, &light, NULL), ZL_ERROR_INVALID, "intensity is NaN");

    // Any bits but zeros are true.
    ZlId sun;
    light.intensity = 1;
    light.shadows = 0xFF00;
    for (int i = 0; i < 4; ++i) OK(zl_scene_add_light(scene, &light, &sun));
    FAILS(zl_scene_add_light(scene, &light, NULL), ZL_ERROR_LIMIT, "at most 4");
    OK(zl_scene_get_light(scene, sun, &light, sizeof light));
    EXPECT(light.shadows == 1);

    DEFAULT(ZlZone, zone, zone);
    zone.name = "\xFF";
    FAILS(zl_scene_add_zone(scene, &zone, NULL), ZL_ERROR_INVALID, "UTF-8");
    zone.name = NULL;
    zone.shape = ~0u;
    FAILS(zl_scene_add_zone(scene, &zone, NULL), ZL_ERROR_INVALID, "ZlZoneShape");
    zone.shape = ZL_ZONE_SHAPE_PRISM;
    zone.point_count = 3;
    FAILS(zl_scene_add_zone(scene, &zone, NULL), ZL_ERROR_NULL, "prism_points");

    DEFAULT(ZlGroup, group, group);
    group.transform.m[3] = 5;
    FAILS(zl_scene_add_group(scene, &group, NULL), ZL_ERROR_INVALID, "transposed");

    // A count that has wrapped round is refused before anything is read.
    ZlVec3 point = {0, 0, 0};
    DEFAULT(ZlMesh, mesh, mesh);
    mesh.positions = &point;
    mesh.vertex_count = (size_t)-1;
    FAILS(zl_scene_add_mesh(scene, &mesh, NULL), ZL_ERROR_INVALID, "vertex_count");
    FAILS(zl_scene_set_transforms(scene, &sun, &group.transform, (size_t)-1), ZL_ERROR_INVALID,
          "elements");
    OK(zl_scene_destroy(scene));
}

static void a_panic(void) {
    ZlScene broken = new_scene();
    ZlScene sound = new_scene();
    DEFAULT(ZlLight, light, light);
    fputs("(the next panic is asked for)", stderr);
    FAILS(zl_provoke_panic(broken), ZL_ERROR_PANIC, "the host asked for this panic");
    FAILS(zl_scene_add_light(broken, &light, NULL), ZL_ERROR_PANIC, "an earlier call");
    OK(zl_scene_add_light(sound, &light, NULL));
    OK(zl_scene_destroy(broken));
    OK(zl_scene_destroy(sound));
}

void test_guards(void) {
    bad_handles();
    bad_ids();
    bad_values();
    a_panic();
}
