// Tests the C interface as a C99 program uses it. scripts/check-c-host builds and runs it.
#include "test.h"

static const struct {
    const char *name;
    void (*run)(void);
} TESTS[] = {
    {"guards", test_guards},     {"growth", test_growth},         {"items", test_items},
    {"files", test_files},       {"queries", test_queries},       {"threads", test_threads},
    {"renderer", test_renderer}, {"atmosphere", test_atmosphere},
};

int main(int count, char **arguments) {
    // For the script to see that a leak would be found.
    if (count == 2 && strcmp(arguments[1], "--leak") == 0) {
        start_leaking();
        return zl_scene_destroy(parse("[[zone]]"));
    }

    ZlVersions versions;
    OK(zl_versions(&versions, sizeof versions));
    EXPECT(versions.header == ZL_HEADER_VERSION);
    EXPECT(versions.shaders == INSTALLED_SHADER_VERSION);

    for (size_t i = 0; i < COUNT(TESTS); ++i) {
        TESTS[i].run();
        size_t handles;
        OK(zl_count_handles(&handles));
        EXPECT(handles == 0);
        printf("%s: passed\n", TESTS[i].name);
    }
    return 0;
}
