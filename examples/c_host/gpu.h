// The engine's device, under the validation layer.
#pragma once

#include <functional>

#include "check.h"

// How many warnings and errors the validation layer has given, each of which was printed.
int validation_messages();

class Gpu {
  public:
    Gpu();
    Gpu(const Gpu &) = delete;
    ~Gpu();

    // The device, as zonelight borrows it.
    ZlDevice lend() const;

    // Has `record` fill a command buffer, submits that, and waits for it.
    void run(const std::function<void(VkCommandBuffer)> &record);

    // Keeps a clean-up until the device is destroyed. They run last to first.
    void defer(std::function<void()> clean_up);

    VkPhysicalDevice physical = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;

  private:
    void create_instance(uint32_t api_version);
    void choose_device(VkQueueFlags queue_flags);
    void create_device();

    VkInstance instance = VK_NULL_HANDLE;
    uint32_t queue_family = 0;
    VkQueue queue = VK_NULL_HANDLE;
    VkCommandPool pool = VK_NULL_HANDLE;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    std::vector<std::function<void()>> clean_ups;
};
