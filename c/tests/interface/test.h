// What the tests of the C interface share. The first failure ends the program.
#ifndef TEST_H
#define TEST_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <zonelight.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define EXPECT(holds) expect(holds, #holds, __FILE__, __LINE__)
#define NEAR(value, wanted) expect_near(value, wanted, #value, __FILE__, __LINE__)
#define OK(call) expect_status(call, ZL_OK, "", #call, __FILE__, __LINE__)
// The call's message must hold `words`.
#define FAILS(call, status, words) expect_status(call, status, words, #call, __FILE__, __LINE__)

// Declares a struct with its defaults, as in DEFAULT(ZlZone, zone, cellar).
#define DEFAULT(Type, kind, name)                                                                  \
    Type name;                                                                                     \
    OK(zl_##kind##_init(&name, sizeof name))

void expect(int holds, const char *text, const char *file, int line);
void expect_near(float value, float wanted, const char *text, const char *file, int line);
void expect_status(ZlStatus status, ZlStatus wanted, const char *words, const char *text,
                   const char *file, int line);

static const ZlId NO_ID = {0, 0, 0};

ZlScene new_scene(void);
// The scene that a scene file's text describes.
ZlScene parse(const char *text);
ZlId find(ZlScene scene, ZlKind kind, const char *name);
size_t count_of(ZlScene scene, ZlKind kind);
ZlMatrix translation(float x, float y, float z);

// Heap blocks that the library has taken, in all and less those that it has freed.
long heap_calls(void);
long heap_blocks(void);
// Loses every block that the library frees from now on.
void start_leaking(void);

void test_guards(void);
void test_growth(void);
void test_items(void);
void test_files(void);
void test_queries(void);
void test_threads(void);
void test_renderer(void);
void test_atmosphere(void);

#endif
