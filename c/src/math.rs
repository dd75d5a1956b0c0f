//! Vectors, matrices and boxes.

use bytemuck::Pod;
use zonelight::{
    Aabb, Rect, Transform,
    glam::{Affine3A, DVec3, IVec2, Mat4, Quat, UVec2, Vec2, Vec3, Vec4},
};

use crate::prelude::*;

/// On the ground, `y` holds the world's z.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ZlVec2 {
    pub x: f32,
    pub y: f32,
}

/// A point, a direction, or a linear RGB colour.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ZlVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A place in a world too large for a `float`.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ZlDVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// Four numbers, or a quaternion whose real part is `w`.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ZlVec4 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Pixels or texels.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ZlExtent {
    pub width: u32,
    pub height: u32,
}

/// A signed number of texels along each axis.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ZlOffset {
    pub x: i32,
    pub y: i32,
}

/// Pixels or texels, counted from the top left.
#[derive(Clone, Copy, Default, PartialEq, Zeroable)]
#[repr(C)]
pub struct ZlRect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

/// Column by column, as in GLSL and glm, so that `m[12]` to `m[14]` are the translation.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ZlMatrix {
    pub m: [f32; 16],
}

/// `world = position + rotation * (scale * local)`.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlTransform {
    /// Metres.
    pub position: ZlVec3,
    /// A quaternion of any length but zero.
    pub rotation: ZlVec4,
    /// Not zero. A negative component mirrors.
    pub scale: ZlVec3,
}

/// A box along the axes of some space.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlBox {
    pub min: ZlVec3,
    pub max: ZlVec3,
}

twins!(ZlTransform, Transform = Transform::default(), {
    position,
    rotation,
    scale,
});

twins!(ZlBox, Aabb = Aabb::default(), {
    min,
    max,
});

/// For types that have the same bytes in both languages.
macro_rules! cast_twins {
    ($($c:ty => $rust:ty,)*) => {$(
        impl From<$rust> for $c {
            fn from(rust: $rust) -> Self {
                bytemuck::cast(rust)
            }
        }

        impl From<$c> for $rust {
            fn from(c: $c) -> Self {
                bytemuck::cast(c)
            }
        }

        plain_twins!($c => $rust,);
    )*};
}

cast_twins! {
    ZlVec2 => Vec2,
    ZlVec3 => Vec3,
    ZlDVec3 => DVec3,
    ZlVec4 => Vec4,
    ZlVec4 => Quat,
    ZlExtent => UVec2,
    ZlOffset => IVec2,
    ZlMatrix => Mat4,
}

impl From<ZlRect> for Rect {
    fn from(rect: ZlRect) -> Self {
        Self::new([rect.x, rect.y], [rect.width, rect.height])
    }
}

impl Twin<Affine3A> for ZlMatrix {
    fn from_rust(rust: &Affine3A) -> Self {
        Mat4::from(*rust).into()
    }

    fn to_rust(&self) -> Result<Affine3A> {
        // Room for the rounding of an inverse.
        const TOLERANCE: f32 = 1e-4;
        let matrix = Mat4::from(*self);
        let last_row = matrix.row(3);
        if !last_row.abs_diff_eq(Vec4::W, TOLERANCE) {
            return Err(Error::invalid(format_args!(
                "a transform's last row is {last_row}, but must be [0, 0, 0, 1]; is it transposed?"
            )));
        }
        Ok(Affine3A::from_mat4(matrix))
    }
}
