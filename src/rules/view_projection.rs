//! All that a view needs to know of its projection, read from the matrix alone.

use glam::{DMat2, DMat4, DVec2, DVec4, Mat4, Quat, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::scene::{Camera, Projection};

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
    /// Where the camera's zone is found.
    pub zone_point: Vec3,
    pub forward: Vec3,
    pub rotation: Quat,
    pub origins: Gradient,
    pub directions: Gradient,
    /// From an offset from the eye, along the world's axes.
    pub clip_from_offset: Mat4,
    /// View depth is `(z * x + y) / (z * z + w)` of these, for a depth buffer's `z`. Under an
    /// oblique near plane, that is the rectified buffer's.
    pub depth_terms: Vec4,
    pub near: f32,
    /// Finite even where the projection has no far plane.
    pub far: f32,
    /// Whether nearer is greater in the depth buffer.
    pub reversed: bool,
    /// Whether it reverses the winding that Vulkan's y-down projections give.
    pub mirrored: bool,
    pub orthographic: bool,
    /// The near plane, facing into the view and from the eye, if it is oblique.
    pub oblique_plane: Option<Vec4>,
}

impl ViewProjection {
    pub fn new(camera: &Camera, size: UVec2) -> Self {
        let jitter = Mat4::from_translation((2.0 * camera.jitter / size.as_vec2()).extend(0.0));
        Self::adjusted(camera, size, jitter)
    }

    /// Without the camera's jitter, but wider by whole pixels, so that it holds all that is seen
    /// with it. What is fitted to this can be kept while only the jitter changes.
    pub fn steady(camera: &Camera, size: UVec2) -> Self {
        let wider = size.as_vec2() + 2.0 * camera.jitter.abs().max_element().ceil();
        Self::adjusted(camera, size, Mat4::from_scale((size.as_vec2() / wider).extend(1.0)))
    }

    /// `adjustment` follows the camera's projection, in clip space.
    fn adjusted(camera: &Camera, size: UVec2, adjustment: Mat4) -> Self {
        let projection = adjustment * camera.clip_from_view(size.x as f32 / size.y as f32);
        let rotation = camera.rotation.normalize();
        let m = projection.as_dmat4();
        let unproject = DMat2::from_cols(m.x_axis.xy(), m.y_axis.xy()).inverse();
        let world = |clip: DVec2, z: f32| rotation * (unproject * clip).as_vec2().extend(z);
        let gradient = |middle: DVec2, z: f32, w: f64| Gradient {
            middle: world(middle, z),
            across: [DVec2::X, DVec2::Y].map(|edge| world(edge * w, 0.0)),
        };

        let oblique = camera.is_oblique();
        let terms = depth_terms(&if oblique { rectified(&m, camera) } else { m });
        let orthographic = m.z_axis.w == 0.0;
        let [at_zero, at_one] = [0.0, 1.0].map(|z| {
            let depth = (z * terms.x + terms.y) / (z * terms.z + terms.w);
            // Rounding can carry an infinite far plane round to behind the eye.
            if !orthographic && depth < 0.0 { f32::INFINITY } else { depth as f32 }
        });
        let reversed = at_zero > at_one;
        let clip_from_offset = projection * Mat4::from_quat(Quat::conjugate(rotation));
        let near_plane = clip_planes(&clip_from_offset)[if reversed { 5 } else { 4 }];
        Self {
            eye: camera.position,
            zone_point: camera.zone_at.unwrap_or(camera.position),
            exposure: camera.exposure,
            forward: camera.forward(),
            rotation,
            origins: gradient(-m.w_axis.xy(), 0.0, m.w_axis.w),
            directions: gradient(m.z_axis.xy(), -1.0, -m.z_axis.w),
            clip_from_offset,
            depth_terms: terms.as_vec4(),
            near: at_zero.min(at_one),
            far: match camera.projection {
                Projection::Matrix(_) => at_zero.max(at_one).min(camera.far),
                _ => camera.far,
            },
            reversed,
            mirrored: unproject.determinant() > 0.0,
            orthographic,
            oblique_plane: oblique.then_some(near_plane),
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

fn depth_terms(m: &DMat4) -> DVec4 {
    DVec4::new(-m.w_axis.w, m.w_axis.z, -m.z_axis.w, m.z_axis.z)
}

/// An oblique projection with its near plane set square, at the camera's `near`. Its depth runs the
/// same way, and well past the camera's `far`.
fn rectified(oblique: &DMat4, camera: &Camera) -> DMat4 {
    let [x, y, _, w] = [0, 1, 2, 3].map(|row| oblique.row(row));
    let near = f64::from(camera.near);
    // From 1 at the near plane toward 0.
    let reversed = match w.z == 0.0 {
        true => {
            let span = 2.0 * f64::from(camera.far);
            DVec4::new(0.0, 0.0, 1.0, span + near) * (w.w / span)
        }
        false => DVec4::W * (-w.z * near),
    };
    let with_depth = |depth| DMat4::from_cols(x, y, depth, w).transpose();
    // Of two projections that differ only in depth, the determinants share a sign if that runs the
    // same way.
    let is_reversed = with_depth(reversed).determinant() * oblique.determinant() > 0.0;
    with_depth(if is_reversed { reversed } else { w - reversed })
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
