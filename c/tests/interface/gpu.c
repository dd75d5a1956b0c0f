#include "gpu.h"

Gpu gpu;

enum { BUFFER_BYTES = 65536 };

// The layout of every image between calls.
static const VkImageLayout AT_REST = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;

static VKAPI_ATTR VkBool32 VKAPI_CALL fail(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                           VkDebugUtilsMessageTypeFlagsEXT type,
                                           const VkDebugUtilsMessengerCallbackDataEXT *data,
                                           void *user) {
    (void)severity, (void)type, (void)user;
    fprintf(stderr, "validation: %s\n", data->pMessage);
    _Exit(1);
}

static void create_instance(uint32_t api_version) {
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    VkValidationFeatureEnableEXT sync = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT validation = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = &sync,
    };
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .apiVersion = api_version,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = &validation,
        .pApplicationInfo = &application,
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = COUNT(extensions),
        .ppEnabledExtensionNames = extensions,
    };
    VK(vkCreateInstance(&info, NULL, &gpu.lent.instance));

    VkDebugUtilsMessengerCreateInfoEXT listening = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = fail,
    };
    PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(gpu.lent.instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    VK(create(gpu.lent.instance, &listening, NULL, &gpu.messenger));
}

static void create_device(void) {
    VkPhysicalDevice all[16];
    uint32_t count = COUNT(all);
    VK(vkEnumeratePhysicalDevices(gpu.lent.instance, &count, all));
    while (count > 0 && zl_check_device(vkGetInstanceProcAddr, gpu.lent.instance, all[count - 1])) {
        --count;
    }
    EXPECT(count > 0);
    gpu.lent.physical_device = all[count - 1];

    VkPhysicalDeviceFeatures features = {0};
    VkPhysicalDeviceVulkan13Features features_1_3 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
    };
    OK(zl_enable_features(&features, &features_1_3));
    // Every known driver puts its graphics family first, and zonelight refuses any other.
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features_1_3,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .pEnabledFeatures = &features,
    };
    VK(vkCreateDevice(gpu.lent.physical_device, &info, NULL, &gpu.lent.device));
    vkGetDeviceQueue(gpu.lent.device, 0, 0, &gpu.queue);
}

VkDeviceMemory allocate(VkMemoryRequirements needs, int is_mapped) {
    VkMemoryPropertyFlags flags =
        is_mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0;
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(gpu.lent.physical_device, &properties);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           (properties.memoryTypes[type].propertyFlags & flags) != flags) {
        EXPECT(++type < properties.memoryTypeCount);
    }
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = type,
    };
    VkDeviceMemory memory;
    VK(vkAllocateMemory(gpu.lent.device, &info, NULL, &memory));
    return memory;
}

static VkDeviceMemory keep(VkDeviceMemory memory) {
    EXPECT(gpu.memory_count < COUNT(gpu.memory));
    return gpu.memory[gpu.memory_count++] = memory;
}

VkCommandBuffer new_commands(VkCommandBufferLevel level) {
    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = gpu.pool,
        .level = level,
        .commandBufferCount = 1,
    };
    VkCommandBuffer commands;
    VK(vkAllocateCommandBuffers(gpu.lent.device, &info, &commands));
    return commands;
}

void open_gpu(void) {
    memset(&gpu, 0, sizeof gpu);
    ZlRequirements requirements;
    OK(zl_requirements(&requirements, sizeof requirements));
    OK(zl_device_init(&gpu.lent, sizeof gpu.lent));
    gpu.lent.get_instance_proc_addr = vkGetInstanceProcAddr;
    gpu.lent.debug_utils = 1;
    create_instance(requirements.api_version);
    create_device();
    VkDevice device = gpu.lent.device;

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VK(vkCreateCommandPool(device, &pool, NULL, &gpu.pool));
    gpu.commands = new_commands(VK_COMMAND_BUFFER_LEVEL_PRIMARY);

    VkBufferCreateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = BUFFER_BYTES,
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
    };
    VkMemoryRequirements needs;
    VK(vkCreateBuffer(device, &buffer, NULL, &gpu.buffer));
    vkGetBufferMemoryRequirements(device, gpu.buffer, &needs);
    VkDeviceMemory memory = keep(allocate(needs, 1));
    VK(vkBindBufferMemory(device, gpu.buffer, memory, 0));
    VK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &gpu.mapped));
}

// The layer reports whatever is still on the device.
void close_gpu(void) {
    VkDevice device = gpu.lent.device;
    for (size_t i = 0; i < gpu.image_count; ++i) {
        vkDestroyImageView(device, gpu.images[i].view, NULL);
        vkDestroyImage(device, gpu.images[i].image, NULL);
    }
    vkDestroyBuffer(device, gpu.buffer, NULL);
    for (size_t i = 0; i < gpu.memory_count; ++i) vkFreeMemory(device, gpu.memory[i], NULL);
    vkDestroyCommandPool(device, gpu.pool, NULL);
    vkDestroyDevice(device, NULL);
    PFN_vkDestroyDebugUtilsMessengerEXT destroy =
        (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            gpu.lent.instance, "vkDestroyDebugUtilsMessengerEXT");
    destroy(gpu.lent.instance, gpu.messenger, NULL);
    vkDestroyInstance(gpu.lent.instance, NULL);
}

static void begin(void) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VK(vkResetCommandPool(gpu.lent.device, gpu.pool, 0));
    VK(vkBeginCommandBuffer(gpu.commands, &info));
}

ZlFrame begin_frame(void) {
    begin();
    DEFAULT(ZlFrame, frame, frame);
    frame.commands = gpu.commands;
    frame.serial = gpu.serial + 1;
    frame.completed = gpu.serial;
    return frame;
}

void submit_commands(VkCommandBuffer commands) {
    VkMemoryBarrier to_cpu = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_cpu, 0, NULL, 0, NULL);
    VK(vkEndCommandBuffer(commands));
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &commands,
    };
    VK(vkQueueSubmit(gpu.queue, 1, &info, VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(gpu.queue));
}

void submit(void) {
    submit_commands(gpu.commands);
    ++gpu.serial;
}

static VkImageSubresourceRange whole(VkFormat format) {
    int is_depth = format == VK_FORMAT_D32_SFLOAT;
    return (VkImageSubresourceRange){
        .aspectMask = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
        .levelCount = 1,
        .layerCount = 1,
    };
}

static void change_layout(const ZlImage *image, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .oldLayout = from,
        .newLayout = to,
        .image = image->image,
        .subresourceRange = whole(image->format),
    };
    begin();
    vkCmdPipelineBarrier(gpu.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    submit();
}

ZlImage new_image(VkFormat format) {
    DEFAULT(ZlImage, image, image);
    image.format = format;
    image.extent = (ZlExtent){SIDE, SIDE};
    image.before.layout = image.after.layout = AT_REST;

    VkImageUsageFlags attachment = format == VK_FORMAT_D32_SFLOAT
                                       ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                       : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {SIDE, SIDE, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = attachment | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    VkMemoryRequirements needs;
    VK(vkCreateImage(gpu.lent.device, &info, NULL, &image.image));
    vkGetImageMemoryRequirements(gpu.lent.device, image.image, &needs);
    VK(vkBindImageMemory(gpu.lent.device, image.image, keep(allocate(needs, 0)), 0));
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image.image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = whole(format),
    };
    VK(vkCreateImageView(gpu.lent.device, &view, NULL, &image.view));

    change_layout(&image, VK_IMAGE_LAYOUT_UNDEFINED, AT_REST);
    EXPECT(gpu.image_count < COUNT(gpu.images));
    return gpu.images[gpu.image_count++] = image;
}

void fill(const ZlImage *image, VkClearValue value) {
    VkImageSubresourceRange range = whole(image->format);
    VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    change_layout(image, AT_REST, layout);
    begin();
    if (range.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT) {
        vkCmdClearDepthStencilImage(gpu.commands, image->image, layout, &value.depthStencil, 1,
                                    &range);
    } else {
        vkCmdClearColorImage(gpu.commands, image->image, layout, &value.color, 1, &range);
    }
    submit();
    change_layout(image, layout, AT_REST);
}

ZlLentTexture new_texture(float grey) {
    ZlImage image = new_image(VK_FORMAT_R16G16B16A16_SFLOAT);
    fill(&image, (VkClearValue){.color.float32 = {grey, grey, grey, 1}});
    change_layout(&image, AT_REST, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    DEFAULT(ZlLentTexture, lent_texture, texture);
    texture.format = image.format;
    texture.image = image.image;
    texture.view = image.view;
    return texture;
}

// Of an image with one channel, only x counts.
ZlVec4 read_pixel(const ZlImage *image, int x, int y) {
    VkBufferImageCopy pixel = {
        .imageSubresource = {.aspectMask = whole(image->format).aspectMask, .layerCount = 1},
        .imageOffset = {x, y, 0},
        .imageExtent = {1, 1, 1},
    };
    begin();
    vkCmdCopyImageToBuffer(gpu.commands, image->image, AT_REST, gpu.buffer, 1, &pixel);
    submit();
    return *(const ZlVec4 *)gpu.mapped;
}

uint32_t read_word(const ZlImage *image, int x, int y) {
    read_pixel(image, x, y);
    return *(const uint32_t *)gpu.mapped;
}

const void *read_buffer(VkDescriptorBufferInfo range) {
    EXPECT(range.buffer != VK_NULL_HANDLE && range.range <= BUFFER_BYTES);
    VkBufferCopy copy = {.srcOffset = range.offset, .size = range.range};
    begin();
    vkCmdCopyBuffer(gpu.commands, range.buffer, gpu.buffer, 1, &copy);
    submit();
    return gpu.mapped;
}
