// Adds, gets, replaces, lists and removes each kind of item.
#include "test.h"

// Takes an item through all five, with `field` changed to `value` on the way.
#define LIVE_AND_DIE(Type, kind, KIND, item, field, value)                                         \
    do {                                                                                           \
        ZlId id, listed[8];                                                                        \
        size_t count;                                                                              \
        Type read;                                                                                 \
        OK(zl_scene_add_##kind(scene, &item, &id));                                                \
        OK(zl_scene_get_##kind(scene, id, &read, sizeof read));                                    \
        EXPECT(read.field != value);                                                               \
        read.field = value;                                                                        \
        OK(zl_scene_replace_##kind(scene, id, &read));                                             \
        OK(zl_scene_get_##kind(scene, id, &read, sizeof read));                                    \
        EXPECT(read.field == value);                                                               \
        OK(zl_scene_list(scene, KIND, listed, COUNT(listed), &count));                             \
        EXPECT(ZL_SAME_ID(listed[count - 1], id));                                                 \
        OK(zl_scene_remove(scene, id));                                                            \
        EXPECT(count_of(scene, KIND) == count - 1);                                                \
    } while (0)

static void each_kind(void) {
    ZlScene scene = new_scene();
    DEFAULT(ZlZone, zone, zone);
    DEFAULT(ZlObject, object, object);
    DEFAULT(ZlGroup, group, group);
    DEFAULT(ZlLight, light, light);
    DEFAULT(ZlMesh, mesh, mesh);
    DEFAULT(ZlMaterial, material, material);
    DEFAULT(ZlTexture, texture, texture);
    DEFAULT(ZlMask, mask, mask);
    DEFAULT(ZlShape, shape, shape);
    DEFAULT(ZlWall, wall, wall);
    mesh.primitive = ZL_PRIMITIVE_CUBE;
    OK(zl_scene_add_mesh(scene, &mesh, &object.mesh));
    OK(zl_scene_add_material(scene, &material, &object.material));

    LIVE_AND_DIE(ZlZone, zone, ZL_KIND_ZONE, zone, look.fog.start, 3);
    LIVE_AND_DIE(ZlObject, object, ZL_KIND_OBJECT, object, zoning, ZL_ZONING_TOUCH);
    LIVE_AND_DIE(ZlGroup, group, ZL_KIND_GROUP, group, bounds.max.y, 4);
    LIVE_AND_DIE(ZlLight, light, ZL_KIND_LIGHT, light, kind, ZL_LIGHT_KIND_SPOT);
    LIVE_AND_DIE(ZlMesh, mesh, ZL_KIND_MESH, mesh, index_count, 6);
    LIVE_AND_DIE(ZlMaterial, material, ZL_KIND_MATERIAL, material, alpha_mode, ZL_ALPHA_MODE_MASK);
    LIVE_AND_DIE(ZlTexture, texture, ZL_KIND_TEXTURE, texture, format, ZL_TEXEL_FORMAT_R32_FLOAT);
    LIVE_AND_DIE(ZlMask, mask, ZL_KIND_MASK, mask, has_ground_fog, 1);
    LIVE_AND_DIE(ZlShape, shape, ZL_KIND_SHAPE, shape, radius, 9);
    LIVE_AND_DIE(ZlWall, wall, ZL_KIND_WALL, wall, height, 2);
    OK(zl_scene_destroy(scene));
}

static void what_a_get_points_to_outlasts_other_calls(void) {
    ZlScene scene = parse("[[zone]]\nname = 'a'\n[[zone]]\nname = 'b'");
    ZlId a = find(scene, ZL_KIND_ZONE, "a");
    ZlId b = find(scene, ZL_KIND_ZONE, "b");
    ZlZone first, again, second;
    OK(zl_scene_get_zone(scene, a, &first, sizeof first));
    OK(zl_scene_get_zone(scene, a, &again, sizeof again));
    OK(zl_scene_get_zone(scene, b, &second, sizeof second));
    OK(zl_scene_remove(scene, b));
    EXPECT(strcmp(first.name, "a") == 0);

    first.name = "a longer name";
    OK(zl_scene_replace_zone(scene, a, &first));
    OK(zl_scene_get_zone(scene, a, &again, sizeof again));
    EXPECT(strcmp(again.name, "a longer name") == 0);
    OK(zl_scene_find(scene, ZL_KIND_ZONE, "a", &a));
    EXPECT(ZL_IS_NONE(a));
    OK(zl_scene_destroy(scene));
}

static void moves_stop_at_the_first_refusal(void) {
    ZlScene scene = parse("object = [{ mesh = 'cube' }, { mesh = 'cube' }, { mesh = 'cube' }]");
    ZlId ids[3];
    size_t count;
    OK(zl_scene_list(scene, ZL_KIND_OBJECT, ids, COUNT(ids), &count));
    ZlMatrix moves[] = {translation(1, 0, 0), translation(2, 0, 0), translation(3, 0, 0)};
    ZlId with_a_gap[] = {ids[0], NO_ID, ids[2]};
    ZlObject first, last;

    FAILS(zl_scene_set_transforms(scene, with_a_gap, moves, 3), ZL_ERROR_NULL, "an object");
    OK(zl_scene_get_object(scene, ids[0], &first, sizeof first));
    OK(zl_scene_get_object(scene, ids[2], &last, sizeof last));
    EXPECT(first.transform.m[12] == 1 && last.transform.m[12] == 0);

    OK(zl_scene_set_transforms(scene, ids, moves, 3));
    OK(zl_scene_get_object(scene, ids[2], &last, sizeof last));
    EXPECT(last.transform.m[12] == 3);
    OK(zl_scene_destroy(scene));
}

static void poses_move_the_bounds(void) {
    static const ZlVec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    static const ZlVec3 swelling[] = {{0, 0, 0}, {2, 0, 0}, {0, 0, 0}};
    static const uint32_t indices[] = {0, 1, 2};
    static const ZlInfluence influences[] = {{{0}, {1}}, {{0}, {1}}, {{1}, {1}}};
    DEFAULT(ZlMorphTarget, morph_target, target);
    target.positions = swelling;
    DEFAULT(ZlMesh, mesh, mesh);
    mesh.vertex_count = mesh.index_count = 3;
    mesh.positions = positions;
    mesh.indices = indices;
    mesh.influences = influences;
    mesh.morph_targets = &target;
    mesh.morph_target_count = 1;

    ZlScene scene = new_scene();
    DEFAULT(ZlMaterial, material, material);
    DEFAULT(ZlObject, object, object);
    ZlId id;
    OK(zl_scene_add_mesh(scene, &mesh, &object.mesh));
    OK(zl_scene_add_material(scene, &material, &object.material));
    OK(zl_scene_add_object(scene, &object, &id));
    OK(zl_scene_get_mesh(scene, object.mesh, &mesh, sizeof mesh));
    EXPECT(mesh.influences[2].joints[0] == 1 && mesh.morph_targets[0].positions[1].x == 2);

    ZlMatrix joints[] = {translation(0, 0, 0), translation(0, 5, 0)};
    float weight = 0.5f;
    ZlBox bounds;
    OK(zl_scene_set_pose(scene, id, joints, COUNT(joints)));
    OK(zl_scene_set_morph_weights(scene, id, &weight, 1));
    OK(zl_scene_get_bounds(scene, id, &bounds));
    NEAR(bounds.max.y, 6);
    NEAR(bounds.max.x, 2);
    OK(zl_scene_destroy(scene));
}

static void levels_of_detail_are_made(void) {
    ZlScene scene = new_scene();
    DEFAULT(ZlMesh, mesh, mesh);
    mesh.primitive = ZL_PRIMITIVE_SPHERE;
    mesh.make_lods = 1;
    ZlId id;
    OK(zl_scene_add_mesh(scene, &mesh, &id));
    OK(zl_scene_get_mesh(scene, id, &mesh, sizeof mesh));
    EXPECT(mesh.lod_count > 0 && mesh.lods[0].index_count < mesh.index_count);
    OK(zl_scene_destroy(scene));
}

static void textures_are_written_and_scrolled(void) {
    ZlScene scene = new_scene();
    const uint8_t texels[] = {10, 20, 30, 40};
    DEFAULT(ZlTexture, texture, texture);
    texture.format = ZL_TEXEL_FORMAT_R8;
    texture.extent = (ZlExtent){4, 1};
    texture.texels = texels;
    texture.texel_bytes = 3;
    FAILS(zl_scene_add_texture(scene, &texture, NULL), ZL_ERROR_INVALID, "texels");
    texture.texel_bytes = sizeof texels;

    DEFAULT(ZlMask, mask, mask);
    mask.source = ZL_MASK_SOURCE_TEXTURE;
    mask.span = (ZlVec2){4, 1};
    ZlId id;
    OK(zl_scene_add_texture(scene, &texture, &mask.texture));
    OK(zl_scene_add_mask(scene, &mask, &id));

    // Its own first two texels, over its second and third.
    OK(zl_scene_get_texture(scene, mask.texture, &texture, sizeof texture));
    OK(zl_scene_write_texture(scene, mask.texture, (ZlRect){1, 0, 2, 1}, texture.texels, 2));
    ZlOffset moved;
    OK(zl_scene_scroll_mask(scene, id, (ZlVec2){1.2f, 0}, &moved));
    OK(zl_scene_get_texture(scene, mask.texture, &texture, sizeof texture));
    EXPECT(moved.x == 1 && moved.y == 0);
    EXPECT(memcmp(texture.texels, (const uint8_t[]){10, 20, 40, 40}, 4) == 0);

    // The line lies between the second texel and the third.
    texture.texels = (const uint8_t[]){0, 0, 255, 255};
    texture.to_distance = 1;
    texture.span = (ZlVec2){8, 2};
    OK(zl_scene_replace_texture(scene, mask.texture, &texture));
    OK(zl_scene_get_mask(scene, id, &mask, sizeof mask));
    mask.has_boundary = 1;
    mask.boundary.blend_width = 0;
    mask.center = (ZlVec2){0, 0};
    OK(zl_scene_replace_mask(scene, id, &mask));
    ZlQueries queries;
    float dark, lit;
    OK(zl_queries_create(scene, &queries));
    OK(zl_queries_lit(queries, id, (ZlVec2){-0.1f, 0}, &dark));
    OK(zl_queries_lit(queries, id, (ZlVec2){0.1f, 0}, &lit));
    EXPECT(dark == 0 && lit == 1);
    OK(zl_queries_destroy(queries));
    OK(zl_scene_destroy(scene));
}

static void the_rest_of_a_scene_is_set(void) {
    ZlScene scene = new_scene();
    DEFAULT(ZlSettings, settings, settings);
    DEFAULT(ZlGround, ground, ground);
    DEFAULT(ZlDefaultZone, default_zone, outside);
    settings.time = 1e9 + 0.5;
    ground.height = -2;
    outside.look.has_haze = 1;
    OK(zl_scene_set_settings(scene, &settings));
    OK(zl_scene_set_ground(scene, &ground));
    OK(zl_scene_set_default_zone(scene, &outside));

    ZlSettings read_settings;
    ZlGround read_ground;
    ZlDefaultZone read_outside;
    OK(zl_scene_get_settings(scene, &read_settings, sizeof read_settings));
    OK(zl_scene_get_ground(scene, &read_ground, sizeof read_ground));
    OK(zl_scene_get_default_zone(scene, &read_outside, sizeof read_outside));
    EXPECT(read_settings.time == 1e9 + 0.5 && read_ground.height == -2);
    EXPECT(read_outside.look.has_haze);
    OK(zl_scene_destroy(scene));
}

static void the_origin_shifts(void) {
    ZlScene scene = parse("light = [{ type = 'point', position = [0.01, 0, 0] }]");
    ZlId id;
    size_t count;
    ZlLight lamp;
    ZlDVec3 origin;
    OK(zl_scene_list(scene, ZL_KIND_LIGHT, &id, 1, &count));
    OK(zl_scene_shift_origin(scene, (ZlDVec3){300000.001, 0, 0}));
    OK(zl_scene_get_origin(scene, &origin));
    OK(zl_scene_get_light(scene, id, &lamp, sizeof lamp));
    EXPECT(origin.x == 300000.001 && lamp.position.x == -300000);
    OK(zl_scene_destroy(scene));
}

static void a_copy_follows_its_original(void) {
    ZlScene scene = new_scene();
    ZlScene copy;
    DEFAULT(ZlLight, light, light);
    ZlId id;
    OK(zl_scene_create_copy(scene, &copy));
    OK(zl_scene_add_light(scene, &light, &id));
    EXPECT(count_of(copy, ZL_KIND_LIGHT) == 0);
    OK(zl_scene_update_copy(copy));
    OK(zl_scene_get_light(copy, id, &light, sizeof light));
    FAILS(zl_scene_remove(copy, id), ZL_ERROR_INVALID, "is a copy");
    FAILS(zl_scene_update_copy(scene), ZL_ERROR_INVALID, "not a copy");

    OK(zl_scene_destroy(scene));
    FAILS(zl_scene_update_copy(copy), ZL_ERROR_STALE, "original");
    EXPECT(count_of(copy, ZL_KIND_LIGHT) == 1);
    OK(zl_scene_destroy(copy));
}

void test_items(void) {
    long blocks = heap_blocks();
    each_kind();
    what_a_get_points_to_outlasts_other_calls();
    moves_stop_at_the_first_refusal();
    poses_move_the_bounds();
    the_rest_of_a_scene_is_set();
    the_origin_shifts();
    a_copy_follows_its_original();
    levels_of_detail_are_made();
    textures_are_written_and_scrolled();
    EXPECT(heap_blocks() == blocks);
}
