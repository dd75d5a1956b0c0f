#include "gpu.h"

#include <atomic>
#include <cstdio>
#include <iterator>

namespace {

std::atomic<int> message_count = 0;

VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                      VkDebugUtilsMessageTypeFlagsEXT,
                                      const VkDebugUtilsMessengerCallbackDataEXT *data, void *) {
    std::fprintf(stderr, "validation: %s\n", data->pMessage);
    ++message_count;
    return VK_FALSE;
}

} // namespace

int validation_messages() { return message_count; }

Gpu::Gpu() {
    ZlRequirements requirements;
    check(zl_requirements(&requirements, sizeof requirements));
    create_instance(requirements.api_version);
    choose_device(requirements.queue_flags);
    create_device();
}

Gpu::~Gpu() {
    vkDeviceWaitIdle(device);
    for (; !clean_ups.empty(); clean_ups.pop_back()) clean_ups.back()();
}

void Gpu::create_instance(uint32_t api_version) {
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    auto synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT validation{
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = &synchronization,
    };
    VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .apiVersion = api_version,
    };
    VkInstanceCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = &validation,
        .pApplicationInfo = &application,
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = std::size(extensions),
        .ppEnabledExtensionNames = extensions,
    };
    VkResult result = vkCreateInstance(&info, nullptr, &instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        throw std::runtime_error("the Vulkan validation layer is not installed");
    }
    check(result);
    defer([this] { vkDestroyInstance(instance, nullptr); });

    VkDebugUtilsMessengerCreateInfoEXT listening{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = report,
    };
    auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
    auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
    VkDebugUtilsMessengerEXT messenger;
    check(create(instance, &listening, nullptr, &messenger));
    defer([=, this] { destroy(instance, messenger, nullptr); });
}

void Gpu::choose_device(VkQueueFlags queue_flags) {
    uint32_t count = 0;
    check(vkEnumeratePhysicalDevices(instance, &count, nullptr));
    std::vector<VkPhysicalDevice> candidates(count);
    check(vkEnumeratePhysicalDevices(instance, &count, candidates.data()));

    std::string refusals;
    for (VkPhysicalDevice candidate : candidates) {
        if (zl_check_device(vkGetInstanceProcAddr, instance, candidate) == ZL_OK) {
            physical = candidate;
            break;
        }
        refusals += std::string("; ") + zl_last_error();
    }
    if (!physical) throw std::runtime_error("no Vulkan device will do" + refusals);

    // zl_check_device has seen such a family.
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
    while ((families.at(queue_family).queueFlags & queue_flags) != queue_flags) ++queue_family;
}

void Gpu::create_device() {
    // The engine's own needs, depth clamp and dynamic rendering, are among zonelight's.
    VkPhysicalDeviceFeatures features{};
    VkPhysicalDeviceVulkan13Features features_1_3{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
    };
    check(zl_enable_features(&features, &features_1_3));

    float priority = 1;
    VkDeviceQueueCreateInfo queue_info{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features_1_3,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue_info,
        .pEnabledFeatures = &features,
    };
    check(vkCreateDevice(physical, &info, nullptr, &device));
    defer([this] { vkDestroyDevice(device, nullptr); });
    vkGetDeviceQueue(device, queue_family, 0, &queue);

    VkCommandPoolCreateInfo pool_info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = queue_family,
    };
    check(vkCreateCommandPool(device, &pool_info, nullptr, &pool));
    defer([this] { vkDestroyCommandPool(device, pool, nullptr); });
    VkCommandBufferAllocateInfo commands_info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool,
        .commandBufferCount = 1,
    };
    check(vkAllocateCommandBuffers(device, &commands_info, &commands));
}

ZlDevice Gpu::lend() const {
    ZlDevice lent = defaults(zl_device_init);
    lent.get_instance_proc_addr = vkGetInstanceProcAddr;
    lent.instance = instance;
    lent.physical_device = physical;
    lent.device = device;
    lent.queue_family = queue_family;
    lent.debug_utils = true;
    return lent;
}

void Gpu::run(const std::function<void(VkCommandBuffer)> &record) {
    check(vkResetCommandPool(device, pool, 0));
    VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin));
    record(commands);
    check(vkEndCommandBuffer(commands));

    VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &commands,
    };
    check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(queue));
}

void Gpu::defer(std::function<void()> clean_up) { clean_ups.push_back(std::move(clean_up)); }
