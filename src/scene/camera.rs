//! Where a view is seen from, and how it is projected.

use glam::{Mat3, Mat4, Quat, Vec2, Vec3, camera::rh::proj::vulkan};

use super::{check, error::Result, setters::setters, space::check_rotation};

/// Pixels.
const MOST_JITTER: f32 = 16.0;

/// How a [`Camera`] maps its view to the picture.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Perspective with this vertical field of view, in radians. Depth is reversed.
    Perspective(f32),
    /// Orthographic with this height, in metres. Depth is reversed.
    Orthographic(f32),
    /// A host's own `clip_from_view`, to Vulkan's clip space (y down, depth 0 to 1): standard,
    /// reversed or infinite; perspective or orthographic; centred, off-centre or jittered.
    /// The camera's `near` is then unused, and its `far` can only pull fog and haze nearer.
    ///
    /// The near plane may be oblique, as for water. Haze and ground fog then start at it, and the
    /// camera's `near` and `far` bound the view depths that are drawn.
    Matrix(Mat4),
}

/// An eye that looks down its own -z, with +y up.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Metres.
    pub position: Vec3,
    /// From the camera's space to the world's.
    pub rotation: Quat,
    /// Perspective, orthographic or your own matrix.
    pub projection: Projection,
    /// Metres to the near plane.
    pub near: f32,
    /// Metres to the far plane, where fog ends and the background's zone is found.
    pub far: f32,
    /// It sees the objects and lights that share a bit of this.
    pub view_mask: u32,
    /// In place of the scene's exposure and its zones'.
    pub exposure: Option<f32>,
    /// Pixels by which the picture is moved right and down, for a temporal filter. Motion vectors
    /// leave it out.
    pub jitter: Vec2,
    /// Where the camera's zone is found, in place of `position`. For a reflection, give the
    /// position of the camera that looks at the mirror.
    pub zone_at: Option<Vec3>,
    /// Takes a [matrix](Projection::Matrix)'s near plane as oblique even while it lies square to
    /// the view. Set it for a reflection, whose mirror may be seen head on.
    pub oblique: bool,
}

setters!(Camera {
    with_projection => projection: Projection,
    with_near => near: f32,
    with_far => far: f32,
    with_view_mask => view_mask: u32,
    with_exposure => Some exposure: f32,
    with_jitter => jitter: impl Into<Vec2>,
    with_zone_at => Some zone_at: impl Into<Vec3>,
    with_oblique => oblique: bool,
});

impl Camera {
    /// A 60 degree perspective from 0.1 to 1000 m.
    pub fn new(position: impl Into<Vec3>, rotation: Quat) -> Self {
        Self {
            position: position.into(),
            rotation,
            projection: Projection::Perspective(60f32.to_radians()),
            near: 0.1,
            far: 1000.0,
            view_mask: u32::MAX,
            exposure: None,
            jitter: Vec2::ZERO,
            zone_at: None,
            oblique: false,
        }
    }

    /// [`Self::new`], upright and turned to `target`.
    pub fn looking_at(position: impl Into<Vec3>, target: impl Into<Vec3>) -> Self {
        let position = position.into();
        Self::looking_along(position, target.into() - position, Vec3::Y)
    }

    /// [`Self::new`], turned along `forward`. Where that is parallel to `up`, -z is the picture's
    /// top. A zero `forward` gives a camera that is refused when it is used.
    pub fn looking_along(position: Vec3, forward: Vec3, up: Vec3) -> Self {
        let back = -forward.normalize();
        let right = [up.normalize(), Vec3::NEG_Z, Vec3::Y]
            .map(|up| up.cross(back))
            .into_iter()
            .find(|right| right.length_squared() > 1e-12)
            .map_or(Vec3::NAN, Vec3::normalize);
        Self::new(position, Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)))
    }

    /// The unit vector that it looks along.
    pub fn forward(&self) -> Vec3 {
        self.rotation.normalize() * Vec3::NEG_Z
    }

    /// The projection for a picture whose width is `aspect` times its height, with no jitter.
    pub fn clip_from_view(&self, aspect: f32) -> Mat4 {
        // Reversed depth spends a float's precision evenly over distance.
        let Self { near, far, .. } = *self;
        let (mut matrix, depth) = match self.projection {
            Projection::Matrix(matrix) => return matrix,
            Projection::Perspective(fov) => {
                (vulkan::perspective(fov, aspect, near, far), Vec2::new(near, near * far))
            }
            Projection::Orthographic(height) => {
                let half = Vec2::new(aspect, 1.0) * height / 2.0;
                let matrix = vulkan::orthographic(-half.x, half.x, -half.y, half.y, near, far);
                (matrix, Vec2::new(1.0, far))
            }
        };
        [matrix.z_axis.z, matrix.w_axis.z] = (depth / (far - near)).to_array();
        matrix
    }

    pub(crate) fn is_oblique(&self) -> bool {
        let Projection::Matrix(matrix) = self.projection else { return false };
        self.oblique || matrix.x_axis.z != 0.0 || matrix.y_axis.z != 0.0
    }

    pub(crate) fn check(&self) -> Result {
        check::coordinate("position", self.position)?;
        check_rotation(self.rotation)?;
        check::positive("far", self.far)?;
        check::factor("exposure", self.exposure.unwrap_or_default())?;
        check::within("jitter", self.jitter, -MOST_JITTER, MOST_JITTER)?;
        check::coordinate("zone_at", self.zone_at.unwrap_or_default())?;
        match self.projection {
            Projection::Matrix(matrix) if !self.is_oblique() => return check_matrix(&matrix),
            Projection::Matrix(matrix) => {
                check_matrix(&matrix)?;
                check::positive("near", self.near)?;
            }
            Projection::Perspective(fov) => {
                check::within("fov", fov.to_degrees(), 0.001, 179.9)?;
                check::positive("near", self.near)?;
            }
            Projection::Orthographic(height) => {
                check::positive("ortho_height", height)?;
                check::length("near", self.near)?;
            }
        }
        let allowed = format_args!("less than far, {}", self.far);
        check::that(self.near < self.far, "near", self.near, allowed)
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::looking_at([0.0, 2.0, 10.0], Vec3::ZERO)
    }
}

fn check_matrix(matrix: &Mat4) -> Result {
    let w = matrix.row(3);
    let square_on = w.x == 0.0 && w.y == 0.0;
    let looks_down_z = (w.z < 0.0 && w.w == 0.0) || (w.z == 0.0 && w.w > 0.0);
    let holds = matrix.is_finite() && matrix.inverse().is_finite() && square_on && looks_down_z;
    let allowed = "an invertible right-handed projection that looks down -z";
    check::that(holds, "projection", matrix.to_cols_array(), allowed)
}
