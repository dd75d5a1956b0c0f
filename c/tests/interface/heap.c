// Counts the static library's use of the heap. The linker's --wrap sends its calls here, and
// leaves those of the driver and of other shared libraries alone.
#include "test.h"

static long calls;
static long blocks;
static int is_leaking;

long heap_calls(void) { return __atomic_load_n(&calls, __ATOMIC_RELAXED); }
long heap_blocks(void) { return __atomic_load_n(&blocks, __ATOMIC_RELAXED); }
void start_leaking(void) { is_leaking = 1; }

static void note(long more_calls, long more_blocks) {
    __atomic_add_fetch(&calls, more_calls, __ATOMIC_RELAXED);
    __atomic_add_fetch(&blocks, more_blocks, __ATOMIC_RELAXED);
}

void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes);
void *__real_realloc(void *block, size_t bytes);
int __real_posix_memalign(void **block, size_t alignment, size_t bytes);
void __real_free(void *block);

void *__wrap_malloc(size_t bytes) {
    note(1, 1);
    return __real_malloc(bytes);
}

void *__wrap_calloc(size_t count, size_t bytes) {
    note(1, 1);
    return __real_calloc(count, bytes);
}

void *__wrap_realloc(void *block, size_t bytes) {
    note(1, block == NULL);
    return __real_realloc(block, bytes);
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t bytes) {
    note(1, 1);
    return __real_posix_memalign(block, alignment, bytes);
}

void __wrap_free(void *block) {
    note(0, -(block != NULL));
    if (!is_leaking) __real_free(block);
}
