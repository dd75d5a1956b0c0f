// Turns failures into exceptions, and starts zonelight's structs.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include <vulkan/vulkan.h>
#include <zonelight.h>

inline void check(ZlStatus status) {
    if (status != ZL_OK) throw std::runtime_error(zl_last_error());
}

inline void check(VkResult result) {
    if (result != VK_SUCCESS) throw std::runtime_error("VkResult " + std::to_string(result));
}

// A struct with its defaults, as in `defaults(zl_frame_init)`.
template <typename Struct> Struct defaults(ZlStatus (*init)(Struct *, size_t)) {
    Struct value;
    check(init(&value, sizeof value));
    return value;
}

// An item of a scene, as in `get(zl_scene_get_light, scene, id)`.
template <typename Item>
Item get(ZlStatus (*read)(ZlScene, ZlId, Item *, size_t), ZlScene scene, ZlId id) {
    Item item;
    check(read(scene, id, &item, sizeof item));
    return item;
}

inline std::vector<ZlId> list(ZlScene scene, ZlKind kind) {
    size_t count = 0;
    check(zl_scene_list(scene, kind, nullptr, 0, &count));
    std::vector<ZlId> ids(count);
    check(zl_scene_list(scene, kind, ids.data(), ids.size(), &count));
    return ids;
}
