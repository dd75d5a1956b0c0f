// A pipeline of the host's own, for a renderer's G-buffer stage. See shaders/card.vert.
#ifndef CARD_H
#define CARD_H

#include "gpu.h"

typedef struct Card {
    VkPipelineLayout layout;
    VkPipeline pipeline;
} Card;

Card new_card(ZlRenderer renderer, uint32_t features);
void draw_card(Card card, VkCommandBuffer commands, const ZlStage *stage);
void destroy_card(Card card);

#endif
