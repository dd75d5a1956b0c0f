// Draws a scene file to a picture, under the validation layer. deferred.cpp has the frame.
#include <cstdio>
#include <string_view>

#include "draw.h"
#include "picture.h"

namespace {

void draw(const char *scene_path, const char *picture_path, bool is_reference) {
    Gpu gpu;

    ZlSceneFile file;
    check(zl_scene_load(scene_path, &file, sizeof file));
    gpu.defer([scene = file.scene] { zl_scene_destroy(scene); });
    if (*file.warnings) std::fprintf(stderr, "%s\n", file.warnings);

    Image target(gpu, picture_format, {file.extent.width * 2, file.extent.height * 2},
                 VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    if (is_reference) {
        draw_reference(gpu, file.scene, target);
    } else {
        draw_deferred(gpu, file.scene, target);
    }
    save_halved(gpu, target, picture_path);
}

// Once the device is gone, since the layer then reports whatever was left on it.
void check_clean() {
    if (validation_messages() > 0) throw std::runtime_error("the validation layer objected");
    size_t handles = 0;
    check(zl_count_handles(&handles));
    if (handles > 0) throw std::runtime_error("a zonelight handle was never destroyed");
}

} // namespace

int main(int count, char **arguments) {
    bool is_reference = count == 4 && std::string_view(arguments[3]) == "--depth-2";
    if (count != 3 && !is_reference) {
        std::fputs("usage: c_host SCENE PICTURE.png [--depth-2]\n", stderr);
        return 2;
    }
    try {
        draw(arguments[1], arguments[2], is_reference);
        check_clean();
    } catch (const std::exception &error) {
        std::fprintf(stderr, "c_host: %s\n", error.what());
        return 1;
    }
}
