// Calls every function that the library exports with nulls, and expects a status from each.
// functions.inc lists them, and is made from the library's own symbols.
#include <cstdio>
#include <tuple>
#include <type_traits>

#include <zonelight.h>

namespace {

int failures = 0;

// Handles that are alive, so that a call gets past them to its pointers.
std::tuple<ZlScene, ZlQueries, ZlWatcher, ZlModel, ZlInstance> live;

template <typename Argument> Argument plausible() {
    if constexpr (std::is_same_v<Argument, size_t>) {
        return 64;
    } else if constexpr (std::is_same_v<Argument, ZlScene> || std::is_same_v<Argument, ZlQueries> ||
                         std::is_same_v<Argument, ZlWatcher> || std::is_same_v<Argument, ZlModel> ||
                         std::is_same_v<Argument, ZlInstance>) {
        return std::get<Argument>(live);
    } else {
        return {};
    }
}

void expect_refusal(const char *name, const char *given, ZlStatus status) {
    bool is_refusal = status == ZL_ERROR_NULL || status == ZL_ERROR_INVALID;
    if (is_refusal && *zl_last_error()) return;
    std::fprintf(stderr, "%s gave status %d for %s\n", name, status, given);
    ++failures;
}

template <typename... Arguments> void try_call(const char *name, ZlStatus (*call)(Arguments...)) {
    expect_refusal(name, "all zeros", call(Arguments{}...));
    if constexpr ((std::is_pointer_v<Arguments> || ...)) {
        expect_refusal(name, "null pointers", call(plausible<Arguments>()...));
    }
}

// zl_last_error, which alone returns no status.
void try_call(const char *, const char *(*call)()) { failures += call() == nullptr; }

} // namespace

int main() {
    auto &[scene, queries, watcher, model, instance] = live;
    ZlPlacement placement;
    if (zl_scene_create(&scene) || zl_queries_create(scene, &queries) ||
        zl_watcher_create_for_zones(queries, &watcher) ||
        zl_model_load(scene, "c/tests/interface/lift.gltf", &model) ||
        zl_placement_init(&placement, sizeof placement) ||
        zl_instance_create(model, &placement, &instance)) {
        std::fprintf(stderr, "%s\n", zl_last_error());
        return 1;
    }

    int count = 0;
#define FUNCTION(name) try_call(#name, name), ++count;
#include "functions.inc"
    std::printf("%d functions were given nulls, and %d calls were not refused\n", count, failures);
    return failures > 0 || count == 0;
}
