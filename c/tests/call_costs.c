// Times the commonest calls. docs/c.md gives the command.
#define _POSIX_C_SOURCE 199309L
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <zonelight.h>

enum { OBJECTS = 10000, ROUNDS = 200 };

static ZlScene scene;
static ZlQueries queries;
static ZlObject object;
static ZlId ids[OBJECTS];
static ZlMatrix transforms[OBJECTS];

static void check(ZlStatus status) {
    if (status == ZL_OK) return;
    fprintf(stderr, "%s\n", zl_last_error());
    exit(1);
}

static void move_in_a_batch(void) {
    check(zl_scene_set_transforms(scene, ids, transforms, OBJECTS));
}

static void move_singly(void) {
    for (int i = 0; i < OBJECTS; ++i)
        check(zl_scene_set_transforms(scene, &ids[i], &transforms[i], 1));
}

static void replace(void) {
    for (int i = 0; i < OBJECTS; ++i) check(zl_scene_replace_object(scene, ids[i], &object));
}

static void ask_for_zones(void) {
    ZlId zone;
    for (int i = 0; i < OBJECTS; ++i) check(zl_queries_zone_at(queries, (ZlVec3){1, 2, 3}, &zone));
}

// Prints the quickest round, which other programs have disturbed least.
static void time_each(const char *name, void (*round)(void)) {
    double least = 1e18;
    for (int i = 0; i < ROUNDS; ++i) {
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        round();
        clock_gettime(CLOCK_MONOTONIC, &end);
        double taken =
            (double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec);
        if (taken < least) least = taken;
    }
    printf("%4.0f ns  %s\n", least / OBJECTS, name);
}

int main(void) {
    ZlSceneFile file;
    ZlId first;
    size_t count;
    check(zl_scene_parse("[[zone]]\n[[object]]\nmesh = 'cube'", ".", &file, sizeof file));
    scene = file.scene;
    check(zl_scene_list(scene, ZL_KIND_OBJECT, &first, 1, &count));
    check(zl_scene_get_object(scene, first, &object, sizeof object));
    for (int i = 0; i < OBJECTS; ++i) {
        check(zl_scene_add_object(scene, &object, &ids[i]));
        transforms[i] = object.transform;
    }
    check(zl_queries_create(scene, &queries));

    time_each("to move an object, in a batch", move_in_a_batch);
    time_each("to move an object alone", move_singly);
    time_each("to replace an object", replace);
    time_each("to find the zone at a point", ask_for_zones);
    check(zl_queries_destroy(queries));
    check(zl_scene_destroy(scene));
    return 0;
}
