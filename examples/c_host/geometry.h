// The engine's own copy of a scene's objects. It knows only opaque materials with no textures.
#pragma once

#include <span>

#include "resources.h"

class Geometry {
  public:
    Geometry(Gpu &gpu, ZlScene scene);

    // The inputs of surface.vert, and the fewer ones of shadow.vert.
    static std::span<const VkVertexInputBindingDescription> bindings();
    static std::span<const VkVertexInputAttributeDescription> surface_attributes();
    static std::span<const VkVertexInputAttributeDescription> caster_attributes();

    enum class Objects { all, casters };

    void draw(VkCommandBuffer commands, Objects objects) const;

  private:
    struct Range {
        uint32_t first_index;
        uint32_t index_count;
        int32_t first_vertex;
    };

    struct Draw {
        Range mesh;
        bool casts_shadows;
    };

    Buffer vertices;
    Buffer indices;
    Buffer instances;
    // One for each instance.
    std::vector<Draw> draws;
};
