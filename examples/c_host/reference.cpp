// A frame at depth 2, which the engine's own picture is held to.
#include <glm/glm.hpp>

#include "draw.h"

namespace glsl {
using namespace glm;
#include "shaders/sky.glsl"
} // namespace glsl

namespace {

constexpr uint32_t sky_side = 256;

// To a point of a face, whose u and v run from -1 to 1. The faces are in Vulkan's order.
glm::vec3 toward(int face, float u, float v) {
    const glm::vec3 points[] = {
        {1, -v, -u}, {-1, -v, u}, {u, 1, v}, {u, -1, -v}, {u, -v, 1}, {-u, -v, -1},
    };
    return glm::normalize(points[face]);
}

void set_sky(ZlScene scene) {
    auto across = [](uint32_t texel) { return (float(texel) + 0.5f) / sky_side * 2 - 1; };
    std::vector<glm::vec4> texels;
    for (int face = 0; face < 6; ++face) {
        for (uint32_t y = 0; y < sky_side; ++y) {
            for (uint32_t x = 0; x < sky_side; ++x) {
                texels.emplace_back(glsl::sky_color(toward(face, across(x), across(y))), 1);
            }
        }
    }
    ZlTexture cube = defaults(zl_texture_init);
    cube.kind = ZL_TEXTURE_KIND_CUBE;
    cube.format = ZL_TEXEL_FORMAT_RGBA32_FLOAT;
    cube.extent = {sky_side, sky_side};
    cube.texels = texels.data();
    cube.texel_bytes = texels.size() * sizeof(glm::vec4);

    ZlDefaultZone outside;
    check(zl_scene_get_default_zone(scene, &outside, sizeof outside));
    check(zl_scene_add_texture(scene, &cube, &outside.look.texture));
    outside.sky = true;
    check(zl_scene_set_default_zone(scene, &outside));
}

} // namespace

void draw_reference(Gpu &gpu, ZlScene scene, const Image &target) {
    set_sky(scene);

    ZlDevice device = gpu.lend();
    ZlRenderer renderer;
    check(zl_renderer_create(&device, &renderer));
    gpu.defer([=] { zl_renderer_destroy(renderer); });

    ZlCamera camera;
    check(zl_scene_get_camera(scene, &camera, sizeof camera));
    ZlImage picture = target.lend(state::discarded, state::transfer_source);
    ZlView view = defaults(zl_view_init);
    view.camera = &camera;
    view.target = &picture;

    gpu.run([&](VkCommandBuffer commands) {
        ZlFrame frame = defaults(zl_frame_init);
        frame.commands = commands;
        frame.serial = 1;
        check(zl_renderer_record(renderer, &frame, scene, &view, 1));
    });
}
