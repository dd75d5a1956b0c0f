//! Where objects are seen from: an eye, a light, or above.

use ash::vk;
use glam::{Mat4, Vec3, Vec4};

use crate::{
    rules::view_projection::{ViewProjection, clip_planes},
    scene::Light,
};

#[derive(Debug, Clone, Copy)]
pub struct Viewpoint {
    pub origin: Vec3,
    pub clip_from_offset: Mat4,
    /// Objects outside these are culled, unless moving along `sweep` brings them inside.
    pub planes: [Vec4; 6],
    pub sweep: Option<Sweep>,
    /// The way that an orthographic view looks.
    pub parallel_to: Option<Vec3>,
    pub view_mask: u32,
    pub depth_compare: vk::CompareOp,
    pub front: vk::FrontFace,
}

/// The path of a sun's shadows.
#[derive(Debug, Clone, Copy)]
pub struct Sweep {
    /// Of unit length.
    pub direction: Vec3,
    /// The y, from the origin, below which nothing lies to be shadowed.
    pub floor: f32,
}

impl Viewpoint {
    /// With reversed depth.
    pub fn new(origin: Vec3, clip_from_offset: Mat4, view_mask: u32) -> Self {
        Self {
            origin,
            clip_from_offset,
            planes: clip_planes(&clip_from_offset),
            sweep: None,
            parallel_to: None,
            view_mask,
            depth_compare: vk::CompareOp::GREATER_OR_EQUAL,
            front: vk::FrontFace::COUNTER_CLOCKWISE,
        }
    }

    /// For one of a point or spot light's maps, of `side` texels.
    pub fn of_light(light: &Light, face: u32, side: u32, view_mask: u32) -> Self {
        let clip_from_offset = light.shadow_clip_from_offset(face, side);
        let mut viewpoint = Self::new(light.position, clip_from_offset, view_mask);
        // The projection has no far plane, so the light's range stands for one.
        let forward = clip_from_offset.row(3).truncate();
        viewpoint.planes[4] = (-forward).extend(light.range.min(f32::MAX));
        viewpoint
    }

    pub fn of_eye(projection: &ViewProjection, view_mask: u32) -> Self {
        let reversed = Self::new(projection.eye, projection.clip_from_offset, view_mask);
        Self {
            depth_compare: if projection.reversed {
                reversed.depth_compare
            } else {
                vk::CompareOp::LESS_OR_EQUAL
            },
            front: if projection.mirrored { vk::FrontFace::CLOCKWISE } else { reversed.front },
            parallel_to: projection.orthographic.then_some(projection.forward),
            ..reversed
        }
    }
}
