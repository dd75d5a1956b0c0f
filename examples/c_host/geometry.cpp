#include "geometry.h"

#include <map>

namespace {

struct Vertex {
    ZlVec3 position;
    ZlVec3 normal;
};

struct Instance {
    ZlMatrix transform;
    ZlVec3 color;
    float roughness;
    ZlVec3 emissive;
    float metallic;
    // Its index in zonelight's scene, by which the resolve finds its zone.
    uint32_t object;
};

constexpr VkFormat vec3 = VK_FORMAT_R32G32B32_SFLOAT;
constexpr VkFormat vec4 = VK_FORMAT_R32G32B32A32_SFLOAT;

constexpr VkVertexInputBindingDescription all_bindings[] = {
    {.binding = 0, .stride = sizeof(Vertex), .inputRate = VK_VERTEX_INPUT_RATE_VERTEX},
    {.binding = 1, .stride = sizeof(Instance), .inputRate = VK_VERTEX_INPUT_RATE_INSTANCE},
};

// A caster reads only the position and the transform, which come first.
constexpr size_t caster_attribute_count = 5;
constexpr VkVertexInputAttributeDescription all_attributes[] = {
    {.location = 0, .binding = 0, .format = vec3, .offset = offsetof(Vertex, position)},
    {.location = 1, .binding = 1, .format = vec4, .offset = offsetof(Instance, transform.m[0])},
    {.location = 2, .binding = 1, .format = vec4, .offset = offsetof(Instance, transform.m[4])},
    {.location = 3, .binding = 1, .format = vec4, .offset = offsetof(Instance, transform.m[8])},
    {.location = 4, .binding = 1, .format = vec4, .offset = offsetof(Instance, transform.m[12])},
    {.location = 5, .binding = 0, .format = vec3, .offset = offsetof(Vertex, normal)},
    {.location = 6, .binding = 1, .format = vec4, .offset = offsetof(Instance, color)},
    {.location = 7, .binding = 1, .format = vec4, .offset = offsetof(Instance, emissive)},
    {.location = 8,
     .binding = 1,
     .format = VK_FORMAT_R32_UINT,
     .offset = offsetof(Instance, object)},
};

} // namespace

Geometry::Geometry(Gpu &gpu, ZlScene scene) {
    std::vector<Vertex> all_vertices;
    std::vector<uint32_t> all_indices;
    std::map<uint32_t, Range> ranges; // by the mesh's index
    for (ZlId id : list(scene, ZL_KIND_MESH)) {
        ZlMesh mesh = get(zl_scene_get_mesh, scene, id);
        if (!mesh.normals) throw std::runtime_error("this engine needs meshes with normals");
        ranges[id.index] = {
            .first_index = uint32_t(all_indices.size()),
            .index_count = uint32_t(mesh.index_count),
            .first_vertex = int32_t(all_vertices.size()),
        };
        all_indices.insert(all_indices.end(), mesh.indices, mesh.indices + mesh.index_count);
        for (size_t i = 0; i < mesh.vertex_count; ++i) {
            all_vertices.push_back({.position = mesh.positions[i], .normal = mesh.normals[i]});
        }
    }

    std::vector<Instance> all_instances;
    for (ZlId id : list(scene, ZL_KIND_OBJECT)) {
        ZlObject object = get(zl_scene_get_object, scene, id);
        if (!object.visible) continue;
        ZlMaterial material = get(zl_scene_get_material, scene, object.material);
        all_instances.push_back({
            .transform = object.transform,
            .color = material.color,
            .roughness = material.roughness,
            .emissive = material.emissive,
            .metallic = material.metallic,
            .object = id.index,
        });
        draws.push_back({
            .mesh = ranges.at(object.mesh.index),
            .casts_shadows = object.cast_shadows != 0,
        });
    }
    if (draws.empty()) throw std::runtime_error("the scene has nothing to draw");

    vertices = Buffer(gpu, all_vertices, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    indices = Buffer(gpu, all_indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    instances = Buffer(gpu, all_instances, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
}

std::span<const VkVertexInputBindingDescription> Geometry::bindings() { return all_bindings; }

std::span<const VkVertexInputAttributeDescription> Geometry::surface_attributes() {
    return all_attributes;
}

std::span<const VkVertexInputAttributeDescription> Geometry::caster_attributes() {
    return surface_attributes().first(caster_attribute_count);
}

void Geometry::draw(VkCommandBuffer commands, Objects objects) const {
    VkBuffer buffers[] = {vertices.buffer, instances.buffer};
    VkDeviceSize offsets[] = {0, 0};
    vkCmdBindVertexBuffers(commands, 0, std::size(buffers), buffers, offsets);
    vkCmdBindIndexBuffer(commands, indices.buffer, 0, VK_INDEX_TYPE_UINT32);
    for (uint32_t instance = 0; instance < draws.size(); ++instance) {
        const auto &[mesh, casts_shadows] = draws[instance];
        if (objects == Objects::casters && !casts_shadows) continue;
        vkCmdDrawIndexed(commands, mesh.index_count, 1, mesh.first_index, mesh.first_vertex,
                         instance);
    }
}
