//! Where a view is seen from, and how it is projected.

use zonelight::{Camera, Projection, glam::Mat4};

use crate::prelude::*;

/// How a camera maps its view to the picture.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlProjection(pub u32);

impl ZlProjection {
    /// By `field_of_view`, with reversed depth.
    pub const PERSPECTIVE: ZlProjection = ZlProjection(0);
    /// By `ortho_height`, with reversed depth.
    pub const ORTHOGRAPHIC: ZlProjection = ZlProjection(1);
    /// By `clip_from_view`.
    pub const MATRIX: ZlProjection = ZlProjection(2);
}

/// An eye that looks down its own -z, with +y up.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlCamera {
    pub size: u32,
    pub position: ZlVec3,
    /// A quaternion, from the camera's space to the world's.
    pub rotation: ZlVec4,
    pub projection: ZlProjection,
    /// Vertical.
    pub field_of_view: f32,
    /// Metres.
    pub ortho_height: f32,
    /// To Vulkan's clip space, with y down. Depth may be standard, reversed or infinite,
    /// and the near plane may be oblique.
    pub clip_from_view: ZlMatrix,
    /// Metres. A matrix has its own, unless that is oblique.
    pub near_plane: f32,
    /// Metres to where fog ends. With a matrix, it can only pull fog and haze nearer.
    pub far_plane: f32,
    /// It sees the objects, lights and masks that share a bit of this.
    pub view_mask: u32,
    pub has_exposure: ZlBool,
    /// In place of the scene's and its zones'.
    pub exposure: f32,
    /// Pixels by which the picture is moved right and down, for a temporal filter.
    pub jitter: ZlVec2,
    pub has_zone_at: ZlBool,
    /// Where its zone is found, in place of `position`, as a reflection needs.
    pub zone_at: ZlVec3,
    /// Takes a matrix's near plane as oblique even while it lies square to the view. Set it for a
    /// reflection, whose mirror may be seen head on.
    pub oblique: ZlBool,
}

fields!(ZlCamera, Camera {
    position,
    rotation,
    near_plane as near,
    far_plane as far,
    view_mask,
    exposure if has_exposure,
    jitter,
    zone_at if has_zone_at,
    oblique,
});

growable!(ZlCamera);

impl Default for ZlCamera {
    fn default() -> Self {
        Self::from_rust(&Camera::default())
    }
}

impl Twin<Camera> for ZlCamera {
    fn from_rust(camera: &Camera) -> Self {
        let this = Self::with_fields_of(camera);
        match camera.projection {
            Projection::Perspective(field_of_view) => {
                Self { projection: ZlProjection::PERSPECTIVE, field_of_view, ..this }
            }
            Projection::Orthographic(ortho_height) => {
                Self { projection: ZlProjection::ORTHOGRAPHIC, ortho_height, ..this }
            }
            Projection::Matrix(matrix) => {
                Self { projection: ZlProjection::MATRIX, clip_from_view: matrix.into(), ..this }
            }
            other => unreachable!("{other:?} has no ZlProjection"),
        }
    }

    fn to_rust(&self) -> Result<Camera> {
        let mut camera = Camera::default();
        self.copy_to(&mut camera)?;
        camera.projection = match self.projection {
            ZlProjection::PERSPECTIVE => Projection::Perspective(self.field_of_view),
            ZlProjection::ORTHOGRAPHIC => Projection::Orthographic(self.ortho_height),
            ZlProjection::MATRIX => Projection::Matrix(Mat4::from(self.clip_from_view)),
            ZlProjection(other) => return Err(no_such::<ZlProjection>(other)),
        };
        Ok(camera)
    }
}

/// A 60 degree perspective from 0.1 to 1000 m, which looks at the origin from (0, 2, 10).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_camera_init(camera: *mut ZlCamera, size: usize) -> ZlStatus {
    growable::init(camera, size)
}

/// Turns a camera, upright, from its position toward `target`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_camera_look_at(camera: *mut ZlCamera, target: ZlVec3) -> ZlStatus {
    entry(|| {
        let mut turned = growable::read(camera, "camera")?;
        if turned.position == target {
            return Err(Error::invalid("the target is the camera's own position"));
        }
        turned.rotation = Camera::looking_at(turned.position, target).rotation.into();
        Destination::new(camera, turned.size as usize)?.write(turned)
    })
}
