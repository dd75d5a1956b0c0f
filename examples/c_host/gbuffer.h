// The engine's own G-buffer, with its sky.
#pragma once

#include "camera.h"
#include "geometry.h"
#include "pipeline.h"

struct GBuffer {
    GBuffer(Gpu &gpu, VkExtent2D extent);

    // Leaves each image as an attachment.
    void draw(VkCommandBuffer commands, const Geometry &geometry, const Camera &camera) const;

    Image albedo_metallic;
    Image normal_roughness;
    // Emissive light on surfaces, and the sky between them.
    Image light;
    Image objects;
    Image depth;

  private:
    Pipeline surfaces;
    Pipeline sky;
};
