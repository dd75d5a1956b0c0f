#include "pipeline.h"

namespace {

// Texels of its own slope by which a caster is pushed from the light.
constexpr float slope_bias = 0.75f;

VkPipelineShaderStageCreateInfo load(Gpu &gpu, VkShaderStageFlagBits stage,
                                     std::span<const uint32_t> spirv) {
    VkShaderModuleCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = spirv.size_bytes(),
        .pCode = spirv.data(),
    };
    VkShaderModule shader;
    check(vkCreateShaderModule(gpu.device, &info, nullptr, &shader));
    gpu.defer([=, device = gpu.device] { vkDestroyShaderModule(device, shader, nullptr); });
    return {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .module = shader,
        .pName = "main",
    };
}

} // namespace

Pipeline::Pipeline(Gpu &gpu, const PipelineOptions &options) {
    VkPushConstantRange matrix{.stageFlags = VK_SHADER_STAGE_VERTEX_BIT, .size = sizeof(glm::mat4)};
    VkPipelineLayoutCreateInfo layout_info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &matrix,
    };
    check(vkCreatePipelineLayout(gpu.device, &layout_info, nullptr, &layout));
    gpu.defer([device = gpu.device, it = layout] { vkDestroyPipelineLayout(device, it, nullptr); });

    bool draws_casters = options.fragment_shader.empty();
    std::vector stages{load(gpu, VK_SHADER_STAGE_VERTEX_BIT, options.vertex_shader)};
    if (!draws_casters) {
        stages.push_back(load(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, options.fragment_shader));
    }
    VkPipelineVertexInputStateCreateInfo vertices{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = uint32_t(options.bindings.size()),
        .pVertexBindingDescriptions = options.bindings.data(),
        .vertexAttributeDescriptionCount = uint32_t(options.attributes.size()),
        .pVertexAttributeDescriptions = options.attributes.data(),
    };
    VkPipelineInputAssemblyStateCreateInfo triangles{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1,
    };
    VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .depthClampEnable = draws_casters,
        .cullMode = draws_casters ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = draws_casters,
        .depthBiasSlopeFactor = slope_bias,
        .lineWidth = 1,
    };
    VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
    };
    VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = options.depth_compare,
    };
    VkPipelineColorBlendAttachmentState overwrite{
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
    std::vector attachments(options.color_formats.size(), overwrite);
    VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = uint32_t(attachments.size()),
        .pAttachments = attachments.data(),
    };
    VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = std::size(dynamic_states),
        .pDynamicStates = dynamic_states,
    };
    VkPipelineRenderingCreateInfo formats{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = uint32_t(options.color_formats.size()),
        .pColorAttachmentFormats = options.color_formats.data(),
        .depthAttachmentFormat = depth_format,
    };
    VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &formats,
        .stageCount = uint32_t(stages.size()),
        .pStages = stages.data(),
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &triangles,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = layout,
    };
    check(vkCreateGraphicsPipelines(gpu.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
    gpu.defer([device = gpu.device, it = pipeline] { vkDestroyPipeline(device, it, nullptr); });
}

void Pipeline::bind(VkCommandBuffer commands, VkRect2D area, const glm::mat4 &matrix) const {
    VkViewport viewport{
        .x = float(area.offset.x),
        .y = float(area.offset.y),
        .width = float(area.extent.width),
        .height = float(area.extent.height),
        .maxDepth = 1,
    };
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof matrix, &matrix);
}
