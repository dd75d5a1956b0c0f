#include "picture.h"

#include <png.h>

namespace {

constexpr size_t pixel_bytes = 4;
constexpr VkImageSubresourceLayers color{.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};

VkOffset3D far_corner(const Image &image) {
    return {int32_t(image.extent.width), int32_t(image.extent.height), 1};
}

void blit(VkCommandBuffer commands, const Image &from, const Image &to) {
    VkImageBlit whole{
        .srcSubresource = color,
        .srcOffsets = {{}, far_corner(from)},
        .dstSubresource = color,
        .dstOffsets = {{}, far_corner(to)},
    };
    to.barrier(commands, state::discarded, state::transfer_destination);
    vkCmdBlitImage(commands, from.image, state::transfer_source.layout, to.image,
                   state::transfer_destination.layout, 1, &whole, VK_FILTER_LINEAR);
    to.barrier(commands, state::transfer_destination, state::transfer_source);
}

void read_back(VkCommandBuffer commands, const Image &from, const Buffer &to) {
    VkBufferImageCopy whole{
        .imageSubresource = color,
        .imageExtent = {from.extent.width, from.extent.height, 1},
    };
    vkCmdCopyImageToBuffer(commands, from.image, state::transfer_source.layout, to.buffer, 1,
                           &whole);
    VkMemoryBarrier to_cpu{
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_cpu, 0, nullptr, 0, nullptr);
}

} // namespace

void save_halved(Gpu &gpu, const Image &drawn, const char *path) {
    VkExtent2D extent{drawn.extent.width / 2, drawn.extent.height / 2};
    Image halved(gpu, picture_format, extent,
                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    Buffer pixels(gpu, pixel_bytes * extent.width * extent.height,
                  VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    gpu.run([&](VkCommandBuffer commands) {
        blit(commands, drawn, halved);
        read_back(commands, halved, pixels);
    });

    png_image png{
        .version = PNG_IMAGE_VERSION,
        .width = extent.width,
        .height = extent.height,
        .format = PNG_FORMAT_RGBA,
    };
    if (!png_image_write_to_file(&png, path, false, pixels.mapped, 0, nullptr)) {
        throw std::runtime_error(std::string(path) + ": " + png.message);
    }
}
