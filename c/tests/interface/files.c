// Scene files, pictures and glTF models.
#include "test.h"

static void a_scene_file(void) {
    ZlSceneFile file;
    ZlCamera camera;
    ZlZone shrine;
    OK(zl_scene_load("examples/c_host/cloister.toml", &file, sizeof file));
    OK(zl_scene_get_camera(file.scene, &camera, sizeof camera));
    ZlId id = find(file.scene, ZL_KIND_ZONE, "shrine");
    OK(zl_scene_get_zone(file.scene, id, &shrine, sizeof shrine));
    EXPECT(file.extent.width == 960 && *file.warnings == 0);
    EXPECT(camera.far_plane == 400 && shrine.look.has_haze && shrine.inherit_fog);
    OK(zl_scene_destroy(file.scene));

    OK(zl_scene_parse("[ground]\nscale = 2", ".", &file, sizeof file));
    EXPECT(strstr(file.warnings, "scale") != NULL);
    FAILS(zl_scene_apply_bake(file.scene, "Cargo.toml"), ZL_ERROR_FILE, "not a zonelight bake");
    OK(zl_scene_destroy(file.scene));

    FAILS(zl_scene_load("absent.toml", &file, sizeof file), ZL_ERROR_FILE, "absent.toml");
    FAILS(zl_scene_parse("[[zone]]\nambiant = 1", ".", &file, sizeof file), ZL_ERROR_FILE,
          ":2: zone[0].ambiant");
}

static void a_picture(void) {
    ZlScene scene = new_scene();
    DEFAULT(ZlTexture, texture, sky);
    sky.kind = ZL_TEXTURE_KIND_CUBE;
    sky.path = "docs/scenes/dusk.hdr";
    ZlId id;
    OK(zl_scene_add_texture(scene, &sky, &id));
    OK(zl_scene_get_texture(scene, id, &sky, sizeof sky));
    EXPECT(sky.kind == ZL_TEXTURE_KIND_CUBE && sky.depth == 6 && sky.texel_bytes > 0);
    sky.path = "Cargo.toml";
    FAILS(zl_scene_add_texture(scene, &sky, NULL), ZL_ERROR_FILE, "Cargo.toml");
    OK(zl_scene_destroy(scene));
}

// Its one node, "cabin", rises by 4 m in 2 s.
static void a_model(void) {
    ZlScene scene = new_scene();
    ZlModel model;
    ZlModelInfo info;
    ZlClip clip;
    OK(zl_model_load(scene, "c/tests/interface/lift.gltf", &model));
    OK(zl_model_get_info(model, &info, sizeof info));
    OK(zl_model_get_clip(model, 0, &clip, sizeof clip));
    EXPECT(info.clip_count == 1 && clip.seconds == 2 && strcmp(clip.name, "rise") == 0);
    FAILS(zl_model_get_clip(model, 1, &clip, sizeof clip), ZL_ERROR_INVALID, "has 1");

    DEFAULT(ZlPlacement, placement, placement);
    placement.has_hide_in_dark = placement.hide_in_dark = 1;
    ZlInstance lift;
    ZlMatrix moved = translation(7, 0, 0);
    OK(zl_instance_create(model, &placement, &lift));
    OK(zl_instance_set_transform(lift, &moved));
    OK(zl_instance_animate(lift, &(ZlClipTime){.clip = 0, .seconds = 0.5f}, 1));

    ZlId id;
    size_t count;
    ZlObject cabin;
    OK(zl_instance_list(lift, ZL_KIND_OBJECT, &id, 1, &count));
    OK(zl_scene_get_object(scene, id, &cabin, sizeof cabin));
    EXPECT(count == 1 && cabin.hide_in_dark && !ZL_IS_NONE(cabin.group));
    EXPECT(cabin.transform.m[12] == 7 && cabin.transform.m[13] == 1);
    OK(zl_instance_animate(lift, NULL, 0));
    OK(zl_instance_get_node(lift, "cabin", &moved));
    EXPECT(moved.m[12] == 7 && moved.m[13] == 0);

    ZlMesh mesh;
    OK(zl_model_release(model));
    OK(zl_scene_get_mesh(scene, cabin.mesh, &mesh, sizeof mesh));
    EXPECT(mesh.vertex_count == 0 && mesh.positions == NULL);
    OK(zl_model_restore(model));
    OK(zl_scene_get_mesh(scene, cabin.mesh, &mesh, sizeof mesh));
    EXPECT(mesh.vertex_count == 3);

    FAILS(zl_model_remove(model), ZL_ERROR_IN_USE, "user");
    OK(zl_instance_remove(lift));
    FAILS(zl_instance_set_transform(lift, &moved), ZL_ERROR_STALE, "removed");
    OK(zl_model_remove(model));
    EXPECT(count_of(scene, ZL_KIND_OBJECT) == 0 && count_of(scene, ZL_KIND_MESH) == 0);
    OK(zl_scene_destroy(scene));
    OK(zl_instance_destroy(lift));
    OK(zl_model_destroy(model));
}

void test_files(void) {
    a_scene_file();
    a_picture();
    a_model();
}
