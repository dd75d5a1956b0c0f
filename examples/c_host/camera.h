// The engine's camera, and its mathematics in zonelight's terms.
#pragma once

#include <bit>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "check.h"

// zonelight's vectors and matrices are laid out as glm's are.
inline glm::vec3 to_glm(ZlVec3 vector) { return std::bit_cast<glm::vec3>(vector); }
inline glm::mat4 to_glm(const ZlMatrix &matrix) { return std::bit_cast<glm::mat4>(matrix); }
inline ZlMatrix to_zl(const glm::mat4 &matrix) { return std::bit_cast<ZlMatrix>(matrix); }

// glm's projections have y up, and Vulkan's clip space has it down.
inline glm::mat4 with_y_down(const glm::mat4 &projection) {
    return glm::scale(glm::mat4(1), {1, -1, 1}) * projection;
}

struct Camera {
    // Takes the place and the lens of a scene file's camera.
    Camera(const ZlCamera &file, VkExtent2D extent)
        : position(to_glm(file.position)),
          rotation(file.rotation.w, file.rotation.x, file.rotation.y, file.rotation.z),
          field_of_view(file.field_of_view),
          aspect(float(extent.width) / float(extent.height)),
          near_plane(file.near_plane),
          far_plane(file.far_plane) {
        if (file.projection != ZL_PROJECTION_PERSPECTIVE) {
            throw std::runtime_error("this engine has only perspective cameras");
        }
    }

    glm::mat4 world_from_view() const {
        return glm::translate(glm::mat4(1), position) * glm::mat4_cast(rotation);
    }

    // The planes are swapped, which reverses depth.
    glm::mat4 clip_from_view() const {
        return with_y_down(glm::perspective(field_of_view, aspect, far_plane, near_plane));
    }

    glm::mat4 clip_from_world() const { return clip_from_view() * glm::inverse(world_from_view()); }

    // zonelight reads the engine's depth convention from the matrix.
    ZlCamera lend() const {
        ZlCamera camera = defaults(zl_camera_init);
        camera.position = {position.x, position.y, position.z};
        camera.rotation = {rotation.x, rotation.y, rotation.z, rotation.w};
        camera.projection = ZL_PROJECTION_MATRIX;
        camera.clip_from_view = to_zl(clip_from_view());
        camera.far_plane = far_plane;
        return camera;
    }

    glm::vec3 position;
    glm::quat rotation;
    float field_of_view; // vertical, in radians
    float aspect;
    float near_plane;
    float far_plane;
};
