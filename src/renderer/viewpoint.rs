//! Where objects are seen from: an eye, a light, or above.

use ash::vk;
use glam::{Mat4, Vec3, Vec4};

use crate::rules::view_projection::{ViewProjection, clip_planes};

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
        let (depth_compare, front) =
            (vk::CompareOp::GREATER_OR_EQUAL, vk::FrontFace::COUNTER_CLOCKWISE);
        Self {
            origin,
            clip_from_offset,
            planes: clip_planes(&clip_from_offset),
            sweep: None,
            parallel_to: None,
            view_mask,
            depth_compare,
            front,
        }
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
