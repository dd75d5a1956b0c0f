//! Where objects are seen from: an eye, a light, or above.

use ash::vk;
use glam::{Mat4, Vec3, Vec4};

use crate::{
    rules::view_projection::{ViewProjection, clip_planes},
    scene::{Aabb, Light},
};

/// Texels by which a caster's level of detail may stray. A surface is lifted at least this far
/// before it reads a map, so a coarse caster does not shadow its own mesh.
const CASTER_ERROR: f32 = 0.3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Viewpoint {
    pub origin: Vec3,
    pub clip_from_offset: Mat4,
    /// Objects outside these are culled, unless moving along `sweep` brings them inside.
    pub planes: [Vec4; 6],
    pub sweep: Option<Sweep>,
    /// Gives the metres by which a level of detail may stray, at an offset from the origin.
    pub lod_plane: Vec4,
    /// The way that an orthographic view looks.
    pub parallel_to: Option<Vec3>,
    pub view_mask: u32,
    pub depth_compare: vk::CompareOp,
    pub front: vk::FrontFace,
}

/// The path of a sun's shadows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sweep {
    /// Of unit length.
    pub direction: Vec3,
    /// The y, from the origin, below which nothing lies to be shadowed.
    pub floor: f32,
    /// Metres round a shadow within which a surface may read it.
    pub margin: f32,
}

impl Viewpoint {
    /// With reversed depth, and whole meshes.
    pub fn new(origin: Vec3, clip_from_offset: Mat4, view_mask: u32) -> Self {
        Self {
            origin,
            clip_from_offset,
            planes: clip_planes(&clip_from_offset),
            sweep: None,
            lod_plane: Vec4::ZERO,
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

    /// Levels of detail may stray by `error` pixels, in a picture of `height`.
    pub fn with_lod_error(self, error: f32, height: u32) -> Self {
        Self { lod_plane: self.pixel_plane(height) * error, ..self }
    }

    /// The same for a shadow map of `side` texels, where the eye allows `eye_error`.
    pub fn with_caster_lods(self, eye_error: f32, side: u32) -> Self {
        self.with_lod_error(CASTER_ERROR * eye_error.min(1.0), side)
    }

    /// Gives the metres that a pixel spans at an offset, in a picture of `height`.
    pub fn pixel_plane(&self, height: u32) -> Vec4 {
        let pixels = self.clip_from_offset.row(1).truncate().length() * height as f32 / 2.0;
        self.clip_from_offset.row(3) / pixels
    }

    /// An eye's, with its far plane at the view depth `metres`.
    pub fn ending_at(mut self, projection: &ViewProjection, metres: f32) -> Self {
        let far = if projection.reversed { 4 } else { 5 };
        self.planes[far] = (-projection.forward).extend(metres);
        self
    }

    /// Whether a point or spot light's range reaches inside each of its planes.
    pub fn is_reached_by(&self, light: &Light) -> bool {
        let offset = (light.position - self.origin).extend(1.0);
        self.planes.iter().all(|plane| plane.dot(offset) >= -light.range)
    }

    /// The plane under which a sweep ends. Without one, it keeps everything.
    pub fn floor_plane(&self) -> Vec4 {
        self.sweep.map_or(Vec4::W, |sweep| Vec3::Y.extend(-sweep.floor))
    }

    /// False only if the cull would drop everything within `bounds`, which are in the world.
    pub fn may_keep(&self, bounds: Aabb) -> bool {
        let center = bounds.center() - self.origin;
        // A little larger, for the device's rounding.
        let rounding = 1e-5 * (bounds.max - bounds.min + bounds.center().abs() + center.abs());
        let half_size = bounds.size() / 2.0 + rounding.max_element();
        let direction = self.sweep.map_or(Vec3::ZERO, |sweep| sweep.direction);
        let mut span = 0.0..=f32::MAX;
        for plane in self.planes.into_iter().chain([self.floor_plane()]) {
            let inside = plane.dot(center.extend(1.0)) + plane.truncate().abs().dot(half_size);
            let rate = plane.truncate().dot(direction);
            span = match rate > 1e-6 {
                true => f32::max(*span.start(), -inside / rate)..=*span.end(),
                false => *span.start()..=span.end().min(inside / (-rate).max(1e-20)),
            };
        }
        !span.is_empty()
    }
}
