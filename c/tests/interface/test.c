#include "test.h"

// Half floats, which the renderer's pictures pass through, are good to about a quarter of this.
static const float TOLERANCE = 0.004f;

void expect(int holds, const char *text, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
    _Exit(1);
}

void expect_near(float value, float wanted, const char *text, const char *file, int line) {
    if (fabsf(value - wanted) <= TOLERANCE) return;
    fprintf(stderr, "%s:%d: %s is %g, and not %g\n", file, line, text, value, wanted);
    _Exit(1);
}

void expect_status(ZlStatus status, ZlStatus wanted, const char *words, const char *text,
                   const char *file, int line) {
    if (status == wanted && strstr(zl_last_error(), words)) return;
    fprintf(stderr, "%s:%d: %s gave %d (\"%s\"), and not %d (\"%s\")\n", file, line, text, status,
            zl_last_error(), wanted, words);
    _Exit(1);
}

ZlScene new_scene(void) {
    ZlScene scene;
    OK(zl_scene_create(&scene));
    return scene;
}

ZlScene parse(const char *text) {
    ZlSceneFile file;
    OK(zl_scene_parse(text, ".", &file, sizeof file));
    return file.scene;
}

ZlId find(ZlScene scene, ZlKind kind, const char *name) {
    ZlId id;
    OK(zl_scene_find(scene, kind, name, &id));
    EXPECT(!ZL_IS_NONE(id));
    return id;
}

size_t count_of(ZlScene scene, ZlKind kind) {
    size_t count;
    OK(zl_scene_list(scene, kind, NULL, 0, &count));
    return count;
}

ZlMatrix translation(float x, float y, float z) {
    return (ZlMatrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}};
}
