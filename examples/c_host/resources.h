// Buffers and images. They last as long as the device.
#pragma once

#include <cstring>

#include "gpu.h"

// The ways in which the engine uses an image. zonelight takes the same struct.
namespace state {

constexpr ZlImageState discarded{
    .layout = VK_IMAGE_LAYOUT_UNDEFINED,
    .stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
    .access = VK_ACCESS_2_MEMORY_WRITE_BIT,
};
constexpr ZlImageState color_attachment{
    .layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
    .stages = VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
    .access = VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
};
constexpr ZlImageState depth_attachment{
    .layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    .stages =
        VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
    .access = VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
              VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
};
constexpr ZlImageState transfer_source{
    .layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
    .stages = VK_PIPELINE_STAGE_2_TRANSFER_BIT,
    .access = VK_ACCESS_2_TRANSFER_READ_BIT,
};
constexpr ZlImageState transfer_destination{
    .layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
    .stages = VK_PIPELINE_STAGE_2_TRANSFER_BIT,
    .access = VK_ACCESS_2_TRANSFER_WRITE_BIT,
};

} // namespace state

// Memory that the CPU can write and read.
struct Buffer {
    Buffer() = default;
    Buffer(Gpu &gpu, size_t bytes, VkBufferUsageFlags usage);

    template <typename Element>
    Buffer(Gpu &gpu, const std::vector<Element> &elements, VkBufferUsageFlags usage)
        : Buffer(gpu, elements.size() * sizeof(Element), usage) {
        std::memcpy(mapped, elements.data(), elements.size() * sizeof(Element));
    }

    VkBuffer buffer = VK_NULL_HANDLE;
    void *mapped = nullptr;
};

struct Image {
    Image(Gpu &gpu, VkFormat format, VkExtent2D extent, VkImageUsageFlags usage);

    void barrier(VkCommandBuffer commands, ZlImageState before, ZlImageState after) const;

    // Makes it an attachment, which the rendering will clear to `value`.
    VkRenderingAttachmentInfo attach(VkCommandBuffer commands, VkClearValue value) const;

    // The image, as zonelight borrows it. zonelight records both barriers.
    ZlImage lend(ZlImageState before, ZlImageState after) const;

    VkFormat format;
    VkExtent2D extent;
    VkImageAspectFlags aspect;
    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
};
