#include "card.h"

static const uint32_t VERTEX[] = {
#include "card.vert.inc"
};
static const uint32_t FRAGMENT[] = {
#include "card.frag.inc"
};

typedef struct Constants {
    ZlMatrix clip_from_offset;
    ZlVec3 origin;
} Constants;

static VkPipelineShaderStageCreateInfo load(VkShaderStageFlagBits stage, const uint32_t *words,
                                            size_t bytes) {
    VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = bytes,
        .pCode = words,
    };
    VkPipelineShaderStageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .pName = "main",
    };
    VK(vkCreateShaderModule(gpu.lent.device, &module, NULL, &info.module));
    return info;
}

Card new_card(ZlRenderer renderer, uint32_t features) {
    Card card;
    VkDescriptorSetLayout set_layout;
    OK(zl_renderer_get_set_layout(renderer, &set_layout));
    VkPushConstantRange range = {.stageFlags = VK_SHADER_STAGE_VERTEX_BIT,
                                 .size = sizeof(Constants)};
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &range,
    };
    VK(vkCreatePipelineLayout(gpu.lent.device, &layout, NULL, &card.layout));

    VkPipelineShaderStageCreateInfo stages[] = {
        load(VK_SHADER_STAGE_VERTEX_BIT, VERTEX, sizeof VERTEX),
        load(VK_SHADER_STAGE_FRAGMENT_BIT, FRAGMENT, sizeof FRAGMENT),
    };
    VkSpecializationMapEntry entry = {.constantID = ZL_FEATURES_CONSTANT_ID,
                                      .size = sizeof features};
    VkSpecializationInfo specialization = {
        .mapEntryCount = 1,
        .pMapEntries = &entry,
        .dataSize = sizeof features,
        .pData = &features,
    };
    stages[1].pSpecializationInfo = &specialization;

    VkPipelineRenderingCreateInfo formats;
    OK(zl_stage_formats(ZL_STAGE_KIND_G_BUFFER, &formats));
    VkPipelineColorBlendAttachmentState attachments[] = {{.colorWriteMask = 15},
                                                         {.colorWriteMask = 15}};
    EXPECT(formats.colorAttachmentCount == COUNT(attachments));
    VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                VK_DYNAMIC_STATE_DEPTH_COMPARE_OP};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &formats,
        .stageCount = COUNT(stages),
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            },
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
            },
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1,
            },
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .lineWidth = 1,
            },
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
            },
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                .depthTestEnable = VK_TRUE,
                .depthWriteEnable = VK_TRUE,
            },
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = COUNT(attachments),
                .pAttachments = attachments,
            },
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = COUNT(dynamic),
                .pDynamicStates = dynamic,
            },
        .layout = card.layout,
    };
    VK(vkCreateGraphicsPipelines(gpu.lent.device, VK_NULL_HANDLE, 1, &info, NULL, &card.pipeline));
    for (size_t i = 0; i < COUNT(stages); ++i) {
        vkDestroyShaderModule(gpu.lent.device, stages[i].module, NULL);
    }
    return card;
}

void draw_card(Card card, VkCommandBuffer commands, const ZlStage *stage) {
    Constants constants = {stage->clip_from_offset, stage->origin};
    VkPipelineBindPoint graphics = VK_PIPELINE_BIND_POINT_GRAPHICS;
    vkCmdBindPipeline(commands, graphics, card.pipeline);
    vkCmdBindDescriptorSets(commands, graphics, card.layout, 0, 1, &stage->descriptor_set, 0, NULL);
    vkCmdPushConstants(commands, card.layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof constants,
                       &constants);
    vkCmdSetDepthCompareOp(commands, stage->depth_compare);
    vkCmdDraw(commands, 3, 1, 0, 0);
}

void destroy_card(Card card) {
    vkDestroyPipeline(gpu.lent.device, card.pipeline, NULL);
    vkDestroyPipelineLayout(gpu.lent.device, card.layout, NULL);
}
