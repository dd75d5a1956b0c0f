#include "gbuffer.h"

namespace {

constexpr VkFormat formats[] = {
    VK_FORMAT_R8G8B8A8_SRGB,
    VK_FORMAT_R16G16B16A16_SFLOAT,
    VK_FORMAT_R16G16B16A16_SFLOAT,
    VK_FORMAT_R32_UINT,
};

// zonelight samples them all.
constexpr VkImageUsageFlags color_usage =
    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
constexpr VkImageUsageFlags depth_usage =
    VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;

constexpr uint32_t surface_vert[] = {
#include "surface.vert.inc"
};
constexpr uint32_t surface_frag[] = {
#include "surface.frag.inc"
};
constexpr uint32_t sky_vert[] = {
#include "sky.vert.inc"
};
constexpr uint32_t sky_frag[] = {
#include "sky.frag.inc"
};

Pipeline surface_pipeline(Gpu &gpu) {
    PipelineOptions options{
        .vertex_shader = surface_vert,
        .fragment_shader = surface_frag,
        .bindings = Geometry::bindings(),
        .attributes = Geometry::surface_attributes(),
        .color_formats = formats,
        .depth_compare = VK_COMPARE_OP_GREATER,
    };
    return {gpu, options};
}

// It lies on the far plane, so it passes only where the depth is still clear, and leaves it so.
Pipeline sky_pipeline(Gpu &gpu) {
    PipelineOptions options{
        .vertex_shader = sky_vert,
        .fragment_shader = sky_frag,
        .color_formats = formats,
        .depth_compare = VK_COMPARE_OP_EQUAL,
    };
    return {gpu, options};
}

} // namespace

GBuffer::GBuffer(Gpu &gpu, VkExtent2D extent)
    : albedo_metallic(gpu, formats[0], extent, color_usage),
      normal_roughness(gpu, formats[1], extent, color_usage),
      light(gpu, formats[2], extent, color_usage),
      objects(gpu, formats[3], extent, color_usage),
      depth(gpu, depth_format, extent, depth_usage),
      surfaces(surface_pipeline(gpu)),
      sky(sky_pipeline(gpu)) {}

void GBuffer::draw(VkCommandBuffer commands, const Geometry &geometry, const Camera &camera) const {
    VkRenderingAttachmentInfo colors[] = {
        albedo_metallic.attach(commands, {}),
        normal_roughness.attach(commands, {}),
        light.attach(commands, {}),
        objects.attach(commands, {}),
    };
    // Depth is reversed, so the far plane is at 0.
    VkRenderingAttachmentInfo cleared = depth.attach(commands, {.depthStencil = {.depth = 0}});
    VkRect2D whole{.extent = depth.extent};
    VkRenderingInfo rendering{
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea = whole,
        .layerCount = 1,
        .colorAttachmentCount = std::size(colors),
        .pColorAttachments = colors,
        .pDepthAttachment = &cleared,
    };
    vkCmdBeginRendering(commands, &rendering);

    surfaces.bind(commands, whole, camera.clip_from_world());
    geometry.draw(commands, Geometry::Objects::all);

    glm::mat4 view_from_clip = glm::inverse(camera.clip_from_view());
    sky.bind(commands, whole, glm::mat4_cast(camera.rotation) * view_from_clip);
    vkCmdDraw(commands, 3, 1, 0, 0);

    vkCmdEndRendering(commands);
}
