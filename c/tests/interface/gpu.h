// A device under the validation layer, whose every message fails the test.
#ifndef GPU_H
#define GPU_H

#include "test.h"

#define VK(call) EXPECT((call) == VK_SUCCESS)

// Pixels along a side of every image, and the pixel in the middle.
enum { SIDE = 16, MIDDLE = SIDE / 2 };

// The format of every image that is read back.
#define FLOATS VK_FORMAT_R32G32B32A32_SFLOAT

typedef struct Gpu {
    ZlDevice lent;
    VkDebugUtilsMessengerEXT messenger;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    // Of the last frame that was submitted.
    uint64_t serial;

    VkBuffer buffer;
    void *mapped;
    ZlImage images[16];
    size_t image_count;
    VkDeviceMemory memory[17];
    size_t memory_count;
} Gpu;

extern Gpu gpu;

void open_gpu(void);
void close_gpu(void);

// Memory that the CPU can map, if `is_mapped`.
VkDeviceMemory allocate(VkMemoryRequirements needs, int is_mapped);

// An image that is lent, and given back, ready to be read.
ZlImage new_image(VkFormat format);

// A grey image that is ready to be sampled.
ZlLentTexture new_texture(float grey);

// It lasts as long as the device.
VkCommandBuffer new_commands(VkCommandBufferLevel level);
// Ends it, submits it, and waits.
void submit_commands(VkCommandBuffer commands);

// Starts the command buffer, and gives the next frame.
ZlFrame begin_frame(void);
// Submits it, and waits.
void submit(void);

// These submit commands of their own.
void fill(const ZlImage *image, VkClearValue value);
ZlVec4 read_pixel(const ZlImage *image, int x, int y);
uint32_t read_word(const ZlImage *image, int x, int y);
const void *read_buffer(VkDescriptorBufferInfo range);

#endif
