#include "resources.h"

namespace {

VkDeviceMemory allocate(Gpu &gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(gpu.physical, &properties);
    for (uint32_t type = 0; type < properties.memoryTypeCount; ++type) {
        bool is_allowed = needs.memoryTypeBits >> type & 1;
        if (!is_allowed || (properties.memoryTypes[type].propertyFlags & flags) != flags) continue;

        VkMemoryAllocateInfo info{
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
            .allocationSize = needs.size,
            .memoryTypeIndex = type,
        };
        VkDeviceMemory memory;
        check(vkAllocateMemory(gpu.device, &info, nullptr, &memory));
        gpu.defer([=, device = gpu.device] { vkFreeMemory(device, memory, nullptr); });
        return memory;
    }
    throw std::runtime_error("the device has no such memory");
}

} // namespace

Buffer::Buffer(Gpu &gpu, size_t bytes, VkBufferUsageFlags usage) {
    VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes,
        .usage = usage,
    };
    check(vkCreateBuffer(gpu.device, &info, nullptr, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu.device, buffer, &needs);
    auto visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkDeviceMemory memory = allocate(gpu, needs, visible);
    gpu.defer([device = gpu.device, buffer = buffer] { vkDestroyBuffer(device, buffer, nullptr); });
    check(vkBindBufferMemory(gpu.device, buffer, memory, 0));
    check(vkMapMemory(gpu.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
}

Image::Image(Gpu &gpu, VkFormat format, VkExtent2D extent, VkImageUsageFlags usage)
    : format(format),
      extent(extent),
      aspect(usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                 : VK_IMAGE_ASPECT_COLOR_BIT) {
    VkImageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {extent.width, extent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage,
    };
    check(vkCreateImage(gpu.device, &info, nullptr, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu.device, image, &needs);
    VkDeviceMemory memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    gpu.defer([device = gpu.device, image = image] { vkDestroyImage(device, image, nullptr); });
    check(vkBindImageMemory(gpu.device, image, memory, 0));

    // Vulkan allows no view of an image that is only copied.
    if (!(usage & ~(VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT))) return;
    VkImageViewCreateInfo view_info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = {.aspectMask = aspect, .levelCount = 1, .layerCount = 1},
    };
    check(vkCreateImageView(gpu.device, &view_info, nullptr, &view));
    gpu.defer([device = gpu.device, view = view] { vkDestroyImageView(device, view, nullptr); });
}

void Image::barrier(VkCommandBuffer commands, ZlImageState before, ZlImageState after) const {
    VkImageMemoryBarrier2 barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = before.stages,
        .srcAccessMask = before.access,
        .dstStageMask = after.stages,
        .dstAccessMask = after.access,
        .oldLayout = before.layout,
        .newLayout = after.layout,
        .image = image,
        .subresourceRange = {.aspectMask = aspect, .levelCount = 1, .layerCount = 1},
    };
    VkDependencyInfo dependency{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .imageMemoryBarrierCount = 1,
        .pImageMemoryBarriers = &barrier,
    };
    vkCmdPipelineBarrier2(commands, &dependency);
}

VkRenderingAttachmentInfo Image::attach(VkCommandBuffer commands, VkClearValue value) const {
    bool is_depth = aspect == VK_IMAGE_ASPECT_DEPTH_BIT;
    ZlImageState attached = is_depth ? state::depth_attachment : state::color_attachment;
    barrier(commands, state::discarded, attached);
    return {
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = view,
        .imageLayout = attached.layout,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .clearValue = value,
    };
}

ZlImage Image::lend(ZlImageState before, ZlImageState after) const {
    ZlImage lent = defaults(zl_image_init);
    lent.image = image;
    lent.view = view;
    lent.format = format;
    lent.extent = {extent.width, extent.height};
    lent.before = before;
    lent.after = after;
    return lent;
}
