// Graphics pipelines whose only resource is one matrix, as a push constant.
#pragma once

#include <span>

#include <glm/mat4x4.hpp>

#include "gpu.h"

constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

struct PipelineOptions {
    std::span<const uint32_t> vertex_shader;
    // Without one, the pipeline draws shadow casters: depth is clamped, and biased by its slope.
    std::span<const uint32_t> fragment_shader;
    std::span<const VkVertexInputBindingDescription> bindings;
    std::span<const VkVertexInputAttributeDescription> attributes;
    std::span<const VkFormat> color_formats;
    VkCompareOp depth_compare;
};

class Pipeline {
  public:
    Pipeline(Gpu &gpu, const PipelineOptions &options);

    // Binds it, to draw into `area` with `matrix`.
    void bind(VkCommandBuffer commands, VkRect2D area, const glm::mat4 &matrix) const;

  private:
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkPipeline pipeline = VK_NULL_HANDLE;
};
