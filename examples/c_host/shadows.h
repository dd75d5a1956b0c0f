// The engine's own shadow maps: a sun's cascades and lamps' faces, all in one atlas.
#pragma once

#include <deque>

#include "camera.h"
#include "geometry.h"
#include "pipeline.h"

class Shadows {
  public:
    // Lays out maps for the scene's lights that have shadows, as `camera` needs them.
    Shadows(Gpu &gpu, ZlScene scene, const Camera &camera);
    Shadows(const Shadows &) = delete;

    void draw(VkCommandBuffer commands, const Geometry &geometry) const;

    // The maps, as zonelight borrows them once they are drawn.
    std::span<const ZlShadow> lend() const { return shadows; }

  private:
    std::vector<ZlShadowMap> fit_cascades(const ZlLight &sun, const Camera &camera);
    std::vector<ZlShadowMap> fit_faces(const ZlLight &lamp);
    ZlShadowMap make_map(ZlRect rect, const glm::mat4 &clip_from_world);

    Image atlas;
    Pipeline pipeline;
    uint32_t cascades_used = 0;
    uint32_t faces_used = 0;

    // Each points into the one before. A deque never moves its elements.
    std::deque<ZlImage> rects;
    std::deque<std::vector<ZlShadowMap>> maps;
    std::vector<ZlShadow> shadows;
};
