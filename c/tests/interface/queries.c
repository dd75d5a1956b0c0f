// Gameplay's questions, and watchers.
#include "test.h"

static const char *const HOUSE =
    "zone = [{ name = 'house', size = [20, 6, 20], ambient = [0.5, 0.5, 0.5] },\n"
    "        { name = 'closet', size = [2, 2, 2], ambient = [0.25, 0, 0] }]\n"
    "object = [{ name = 'cat', mesh = 'cube', position = [5, 0, 0], hide_in_dark = true }]";

static void zones(void) {
    ZlScene scene = parse(HOUSE);
    ZlId house = find(scene, ZL_KIND_ZONE, "house");
    ZlId closet = find(scene, ZL_KIND_ZONE, "closet");
    ZlId cat = find(scene, ZL_KIND_OBJECT, "cat");
    ZlVec3 origin = {0, 0, 0};
    ZlQueries queries;
    OK(zl_queries_create(scene, &queries));

    ZlId zone, both[2];
    size_t count;
    ZlSample sample;
    OK(zl_queries_zone_at(queries, origin, &zone));
    EXPECT(ZL_SAME_ID(zone, closet));
    OK(zl_queries_zone_at(queries, (ZlVec3){50, 0, 0}, &zone));
    EXPECT(ZL_IS_NONE(zone));
    OK(zl_queries_zone_of(queries, cat, &zone));
    EXPECT(ZL_SAME_ID(zone, house));
    OK(zl_queries_look_at(queries, origin, &sample, sizeof sample));
    NEAR(sample.look.ambient.x, 0.25f);

    both[1] = NO_ID;
    OK(zl_queries_zones_at(queries, origin, both, 1, &count));
    EXPECT(count == 2 && ZL_SAME_ID(both[0], closet) && ZL_IS_NONE(both[1]));

    ZlWatcher watcher;
    const ZlEvent *events;
    OK(zl_watcher_create_for_zones(queries, &watcher));
    OK(zl_watcher_update(watcher, &origin, &events, &count));
    EXPECT(count == 1 && ZL_IS_NONE(events[0].object) && ZL_SAME_ID(events[0].zone, closet));
    OK(zl_watcher_watch(watcher, cat));
    OK(zl_watcher_update(watcher, &origin, &events, &count));
    ZlMatrix hidden = translation(0, 0, 0);
    OK(zl_scene_set_transforms(scene, &cat, &hidden, 1));
    OK(zl_watcher_update(watcher, &origin, &events, &count));
    EXPECT(count == 2 && ZL_SAME_ID(events[0].object, cat));
    EXPECT(events[0].crossing == ZL_CROSSING_EXIT && ZL_SAME_ID(events[0].zone, house));
    EXPECT(events[1].crossing == ZL_CROSSING_ENTER && ZL_SAME_ID(events[1].zone, closet));

    OK(zl_watcher_unwatch(watcher, cat));
    OK(zl_scene_remove(scene, cat));
    OK(zl_watcher_update(watcher, &origin, &events, &count));
    EXPECT(count == 0);
    FAILS(zl_watcher_watch(watcher, cat), ZL_ERROR_STALE, "removed");
    OK(zl_watcher_destroy(watcher));
    OK(zl_queries_destroy(queries));
    OK(zl_scene_destroy(scene));
}

// A scout at the origin sees 8 m. The cat is 5 m along x.
static void fog_of_war(void) {
    ZlScene scene = parse(HOUSE);
    ZlId cat = find(scene, ZL_KIND_OBJECT, "cat");
    DEFAULT(ZlTexture, texture, memory);
    memory.format = ZL_TEXEL_FORMAT_R8;
    memory.extent = (ZlExtent){64, 64};
    DEFAULT(ZlMask, mask, mask);
    mask.view_mask = 2;
    mask.has_explored = 1;
    DEFAULT(ZlShape, shape, scout);
    scout.radius = 8;
    scout.line_of_sight = 1;
    OK(zl_scene_add_texture(scene, &memory, &mask.explored.texture));
    OK(zl_scene_add_mask(scene, &mask, &scout.mask));
    OK(zl_scene_add_shape(scene, &scout, NULL));

    ZlQueries queries;
    ZlWatcher watcher;
    OK(zl_queries_create(scene, &queries));
    OK(zl_watcher_create_for_sight(queries, 2, &watcher));
    OK(zl_watcher_watch(watcher, cat));
    ZlVec2 at_cat = {5, 0};
    ZlId found;
    ZlBool in_sight, is_hidden;
    float lit, explored;
    const ZlEvent *events;
    size_t count;

    OK(zl_queries_mask_at(queries, (ZlVec3){0, 0, 0}, 2, &found));
    EXPECT(ZL_SAME_ID(found, scout.mask));
    OK(zl_queries_mask_at(queries, (ZlVec3){0, 0, 0}, 1, &found));
    EXPECT(ZL_IS_NONE(found));
    OK(zl_queries_lit(queries, NO_ID, at_cat, &lit));
    OK(zl_queries_explored(queries, NO_ID, at_cat, &explored));
    OK(zl_queries_in_sight(queries, cat, 2, &in_sight));
    OK(zl_queries_is_hidden(queries, cat, 2, &is_hidden));
    OK(zl_watcher_update(watcher, NULL, &events, &count));
    EXPECT(lit == 1 && explored == 0 && in_sight && !is_hidden);
    EXPECT(count == 1 && events[0].crossing == ZL_CROSSING_ENTER);

    OK(zl_queries_explore(queries));
    DEFAULT(ZlWall, wall, wall);
    wall.from = (ZlVec2){2, -10};
    wall.to = (ZlVec2){2, 10};
    OK(zl_scene_add_wall(scene, &wall, NULL));
    OK(zl_queries_lit(queries, scout.mask, at_cat, &lit));
    OK(zl_queries_explored(queries, scout.mask, at_cat, &explored));
    OK(zl_queries_in_sight(queries, cat, 2, &in_sight));
    OK(zl_queries_is_hidden(queries, cat, 2, &is_hidden));
    OK(zl_watcher_update(watcher, NULL, &events, &count));
    EXPECT(lit == 0 && explored == 1 && !in_sight && is_hidden);
    EXPECT(count == 1 && events[0].crossing == ZL_CROSSING_EXIT);

    // A texel a metre, from -32 m.
    uint8_t map[64][64];
    ZlExtent extent = {64, 64};
    OK(zl_queries_minimap(queries, NO_ID, extent, &map[0][0], sizeof map));
    EXPECT(map[32][30] == 255 && map[32][60] == 0);
    NEAR(map[32][37] / 255.0f, mask.explored.brightness);
    FAILS(zl_queries_minimap(queries, NO_ID, extent, &map[0][0], 64), ZL_ERROR_INVALID, "4096");

    OK(zl_watcher_destroy(watcher));
    OK(zl_queries_destroy(queries));
    OK(zl_scene_destroy(scene));
}

void test_queries(void) {
    zones();
    fog_of_war();
}
