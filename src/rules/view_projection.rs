//! All that a view needs to know of its projection, read from the matrix alone.

use glam::{DMat2, DVec2, Mat4, Quat, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::scene::Camera;

/// A vector that varies evenly over the picture.
#[derive(Debug, Clone, Copy)]
pub struct Gradient {
    /// At the picture's middle.
    pub middle: Vec3,
    /// From the middle to the right edge, and to the bottom edge.
    pub across: [Vec3; 2],
}

impl Gradient {
    pub fn at(&self, ndc: Vec2) -> Vec3 {
        self.middle + self.across[0] * ndc.x + self.across[1] * ndc.y
    }
}

/// A point at view depth `d` lies at `origins + d * directions` from the eye, along the world's
/// axes. One form serves perspective and orthographic views.
#[derive(Debug, Clone, Copy)]
pub struct ViewProjection {
    /// The camera's own, if it has one.
    pub exposure: Option<f32>,
    pub eye: Vec3,
    pub forward: Vec3,
    pub rotation: Quat,
    pub origins: Gradient,
    pub directions: Gradient,
    /// From an offset from the eye, along the world's axes.
    pub clip_from_offset: Mat4,
    /// View depth is `(z * x + y) / (z * z + w)` of these, for a depth buffer's `z`.
    pub depth_terms: Vec4,
    pub near: f32,
    /// Finite even where the projection has no far plane.
    pub far: f32,
    /// Whether nearer is greater in the depth buffer.
    pub reversed: bool,
    /// Whether it reverses the winding that Vulkan's y-down projections give.
    pub mirrored: bool,
    pub orthographic: bool,
}

impl ViewProjection {
    pub fn new(camera: &Camera, size: UVec2) -> Self {
        let projection = camera.clip_from_view(size.x as f32 / size.y as f32);
        let rotation = camera.rotation.normalize();
        let m = projection.as_dmat4();
        let unproject = DMat2::from_cols(m.x_axis.xy(), m.y_axis.xy()).inverse();
        let world = |clip: DVec2, z: f32| rotation * (unproject * clip).as_vec2().extend(z);
        let gradient = |middle: DVec2, z: f32, w: f64| Gradient {
            middle: world(middle, z),
            across: [DVec2::X, DVec2::Y].map(|edge| world(edge * w, 0.0)),
        };

        let terms = glam::dvec4(-m.w_axis.w, m.w_axis.z, -m.z_axis.w, m.z_axis.z);
        let orthographic = m.z_axis.w == 0.0;
        let [at_zero, at_one] = [0.0, 1.0].map(|z| {
            let depth = (z * terms.x + terms.y) / (z * terms.z + terms.w);
            // Rounding can carry an infinite far plane round to behind the eye.
            if !orthographic && depth < 0.0 { f32::INFINITY } else { depth as f32 }
        });
        Self {
            eye: camera.position,
            exposure: camera.exposure,
            forward: camera.forward(),
            rotation,
            origins: gradient(-m.w_axis.xy(), 0.0, m.w_axis.w),
            directions: gradient(m.z_axis.xy(), -1.0, -m.z_axis.w),
            clip_from_offset: projection * Mat4::from_quat(Quat::conjugate(rotation)),
            depth_terms: terms.as_vec4(),
            near: at_zero.min(at_one),
            far: match camera.projection {
                crate::scene::Projection::Matrix(_) => at_zero.max(at_one).min(camera.far),
                _ => camera.far,
            },
            reversed: at_zero > at_one,
            mirrored: unproject.determinant() > 0.0,
            orthographic,
        }
    }

    /// What the depth buffer holds where nothing was drawn.
    pub fn cleared_depth(&self) -> f32 {
        if self.reversed { 0.0 } else { 1.0 }
    }

    pub fn corners(&self, depth: f32) -> [Vec3; 4] {
        let corners = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];
        corners.map(|ndc| self.origins.at(ndc) + self.directions.at(ndc) * depth)
    }
}

/// The planes of a clip volume, with unit normals that point in: four sides, `z = 0` and `z = w`.
/// A plane at infinity keeps everything.
pub fn clip_planes(clip_from_offset: &Mat4) -> [Vec4; 6] {
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_offset.row(row));
    [w + x, w - x, w + y, w - y, z, w - z].map(|plane| {
        let unit = plane / plane.xyz().length();
        if unit.is_finite() { unit } else { Vec4::W }
    })
}
