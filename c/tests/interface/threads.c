// Calls from several threads at once.
#include <pthread.h>

#include "test.h"

enum { THREADS = 4, ROUNDS = 5000 };

static void run_on_threads(void *(*work)(void *), void *argument) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; ++i)
        EXPECT(pthread_create(&threads[i], NULL, work, argument) == 0);
    for (int i = 0; i < THREADS; ++i) EXPECT(pthread_join(threads[i], NULL) == 0);
}

// Handles of its own never clash, and nor does reading a shared scene.
static void *work_apart(void *shared) {
    DEFAULT(ZlLight, light, light);
    ZlQueries queries;
    OK(zl_queries_create(*(ZlScene *)shared, &queries));
    for (int round = 0; round < ROUNDS; ++round) {
        ZlScene own = new_scene();
        ZlId zone;
        OK(zl_scene_add_light(own, &light, NULL));
        OK(zl_queries_zone_at(queries, (ZlVec3){0, 0, 0}, &zone));
        EXPECT(!ZL_IS_NONE(zone));
        OK(zl_scene_destroy(own));
        // Each thread has its own message.
        light.kind = 1000 + (uint32_t)round;
        char words[16];
        sprintf(words, "%u is not", light.kind);
        FAILS(zl_scene_add_light(own, &light, NULL), ZL_ERROR_INVALID, words);
        light.kind = ZL_LIGHT_KIND_POINT;
    }
    OK(zl_queries_destroy(queries));
    return NULL;
}

// An edit of a shared scene is made whole, or refused.
static void *edit_together(void *shared) {
    DEFAULT(ZlLight, light, light);
    for (int added = 0; added < ROUNDS;) {
        ZlStatus status = zl_scene_add_light(*(ZlScene *)shared, &light, NULL);
        EXPECT(status == ZL_OK || status == ZL_ERROR_BUSY);
        added += status == ZL_OK;
    }
    return NULL;
}

// Whichever thread destroys it first, the others are told.
static void *destroy_in_use(void *shared) {
    ZlScene scene = *(ZlScene *)shared;
    for (int round = 0;; ++round) {
        size_t count;
        ZlStatus status = round < 20 ? zl_scene_list(scene, ZL_KIND_LIGHT, NULL, 0, &count)
                                     : zl_scene_destroy(scene);
        if (status == ZL_ERROR_STALE) return NULL;
        EXPECT(status == ZL_OK || status == ZL_ERROR_BUSY);
    }
}

void test_threads(void) {
    ZlScene shared = parse("[[zone]]");
    run_on_threads(work_apart, &shared);
    run_on_threads(edit_together, &shared);
    EXPECT(count_of(shared, ZL_KIND_LIGHT) == THREADS * ROUNDS);
    run_on_threads(destroy_in_use, &shared);
}
