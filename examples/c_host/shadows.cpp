#include "shadows.h"

namespace {

// Cascades take three quarters of the atlas, and lamps' faces share the bottom right one.
constexpr uint32_t atlas_side = 4096;
constexpr uint32_t cascade_side = atlas_side / 2;
constexpr uint32_t face_side = 512;
constexpr uint32_t faces_across = cascade_side / face_side;

// Metres of view depth at which each cascade ends.
constexpr float cascade_ends[] = {10, 28, 90};
// The last share of each cascade, over which it fades into the next.
constexpr float cascade_fade = 0.1f;
// Metres from a lamp within which nothing casts.
constexpr float lamp_near_plane = 0.05f;

constexpr uint32_t shadow_vert[] = {
#include "shadow.vert.inc"
};

glm::mat4 looking_along(glm::vec3 position, glm::vec3 direction) {
    bool is_steep = std::abs(glm::normalize(direction).y) > 0.9f;
    glm::vec3 up = is_steep ? glm::vec3(0, 0, 1) : glm::vec3(0, 1, 0);
    return glm::lookAt(position, position + direction, up);
}

struct Sphere {
    glm::vec3 center;
    float radius;
};

// Holds the view between two depths.
Sphere bound_slice(const Camera &camera, float start, float end) {
    // From the axis to a corner of the picture, at a depth of 1.
    float spread = std::tan(camera.field_of_view / 2) * std::hypot(camera.aspect, 1.0f);
    // As far from the near corners as from the far ones, unless that lies past the slice.
    float depth = std::min((start + end) / 2 * (1 + spread * spread), end);
    return {
        .center = camera.world_from_view() * glm::vec4(0, 0, -depth, 1),
        .radius = std::hypot(end - depth, end * spread),
    };
}

} // namespace

Shadows::Shadows(Gpu &gpu, ZlScene scene, const Camera &camera)
    : atlas(gpu, depth_format, {atlas_side, atlas_side},
            VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT),
      pipeline(gpu, {
                        .vertex_shader = shadow_vert,
                        .bindings = Geometry::bindings(),
                        .attributes = Geometry::caster_attributes(),
                        .depth_compare = VK_COMPARE_OP_LESS,
                    }) {
    for (ZlId id : list(scene, ZL_KIND_LIGHT)) {
        ZlLight light = get(zl_scene_get_light, scene, id);
        if (!light.shadows) continue;
        bool is_sun = light.kind == ZL_LIGHT_KIND_DIRECTIONAL;
        maps.push_back(is_sun ? fit_cascades(light, camera) : fit_faces(light));

        ZlShadow shadow = defaults(zl_shadow_init);
        shadow.light = id;
        shadow.maps = maps.back().data();
        shadow.map_count = maps.back().size();
        shadow.cascade_fade = cascade_fade;
        shadows.push_back(shadow);
    }
}

std::vector<ZlShadowMap> Shadows::fit_cascades(const ZlLight &sun, const Camera &camera) {
    if (cascades_used > 0) throw std::runtime_error("this engine shadows only one sun");
    std::vector<ZlShadowMap> cascades;
    float start = camera.near_plane;
    for (float end : cascade_ends) {
        // Casters that are nearer the sun than this box are clamped onto its face.
        auto [center, radius] = bound_slice(camera, start, end);
        glm::mat4 box = glm::ortho(-radius, radius, -radius, radius, -radius, radius);
        glm::mat4 clip_from_world = with_y_down(box) * looking_along(center, to_glm(sun.direction));

        ZlRect quarter{
            .x = cascades_used % 2 * cascade_side,
            .y = cascades_used / 2 * cascade_side,
            .width = cascade_side,
            .height = cascade_side,
        };
        ++cascades_used;
        cascades.push_back(make_map(quarter, clip_from_world));
        cascades.back().end = end;
        start = end * (1 - cascade_fade);
    }
    return cascades;
}

std::vector<ZlShadowMap> Shadows::fit_faces(const ZlLight &lamp) {
    const glm::vec3 axes[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    if (faces_used + std::size(axes) > faces_across * faces_across) {
        throw std::runtime_error("this engine has no room for another lamp's shadow");
    }
    glm::mat4 lens = glm::perspective(glm::radians(90.0f), 1.0f, lamp_near_plane, lamp.range);
    std::vector<ZlShadowMap> faces;
    for (glm::vec3 axis : axes) {
        ZlRect cell{
            .x = cascade_side + faces_used % faces_across * face_side,
            .y = cascade_side + faces_used / faces_across * face_side,
            .width = face_side,
            .height = face_side,
        };
        ++faces_used;
        glm::mat4 clip_from_world = with_y_down(lens) * looking_along(to_glm(lamp.position), axis);
        faces.push_back(make_map(cell, clip_from_world));
    }
    return faces;
}

ZlShadowMap Shadows::make_map(ZlRect rect, const glm::mat4 &clip_from_world) {
    rects.push_back(atlas.lend(state::depth_attachment, state::depth_attachment));
    rects.back().rect = rect;

    ZlShadowMap map = defaults(zl_shadow_map_init);
    map.image = &rects.back();
    map.clip_from_world = to_zl(clip_from_world);
    return map;
}

void Shadows::draw(VkCommandBuffer commands, const Geometry &geometry) const {
    VkRenderingAttachmentInfo depth = atlas.attach(commands, {.depthStencil = {.depth = 1}});
    VkRenderingInfo rendering{
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea = {.extent = atlas.extent},
        .layerCount = 1,
        .pDepthAttachment = &depth,
    };
    vkCmdBeginRendering(commands, &rendering);
    for (const auto &of_light : maps) {
        for (const ZlShadowMap &map : of_light) {
            ZlRect rect = map.image->rect;
            VkRect2D area{
                .offset = {int32_t(rect.x), int32_t(rect.y)},
                .extent = {rect.width, rect.height},
            };
            pipeline.bind(commands, area, to_glm(map.clip_from_world));
            geometry.draw(commands, Geometry::Objects::casters);
        }
    }
    vkCmdEndRendering(commands);
}
