//! Transforms and boxes.

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::{check, error::Result, limits::DISTANCE, setters::setters};

/// `world = position + rotation * (scale * local)`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// Metres.
    pub position: Vec3,
    /// Of any non-zero length.
    pub rotation: Quat,
    /// Non-zero; a negative component mirrors.
    pub scale: Vec3,
}

setters!(Transform {
    with_rotation => rotation: Quat,
    with_scale => scale: impl Into<Vec3>,
});

impl Transform {
    /// At `position`, unturned and unscaled.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    pub(crate) fn check(&self) -> Result {
        check::coordinate("position", self.position)?;
        check_rotation(self.rotation)?;
        check::non_zero("scale", self.scale)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl From<Transform> for Affine3A {
    fn from(Transform { position, rotation, scale }: Transform) -> Self {
        Self::from_scale_rotation_translation(scale, rotation.normalize(), position)
    }
}

pub(crate) fn check_rotation(rotation: Quat) -> Result {
    let holds = rotation.length_squared().is_normal();
    check::that(holds, "rotation", rotation.to_array(), "a quaternion: finite, and not zero")
}

#[inline]
pub(crate) fn is_bounded(transform: &Affine3A) -> bool {
    let bounded = |column: Vec3A| column.abs().cmple(Vec3A::splat(DISTANCE));
    let matrix = transform.matrix3;
    let columns = bounded(matrix.x_axis) & bounded(matrix.y_axis) & bounded(matrix.z_axis);
    (columns & bounded(transform.translation)).all()
}

#[inline]
pub(crate) fn check_affine(transform: &Affine3A) -> Result {
    if is_bounded(transform) && transform.matrix3.determinant().is_normal() {
        return Ok(());
    }
    check::coordinate("position", Vec3::from(transform.translation))?;
    let matrix = transform.matrix3;
    let scale = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec3A::length);
    Err(check::invalid("scale", scale, format_args!("non-zero and at most {DISTANCE}")))
}

/// As [`check_affine`], for something that may be flattened, since it is never drawn.
pub(crate) fn check_bounded(transform: &Affine3A) -> Result {
    if is_bounded(transform) { Ok(()) } else { check_affine(transform) }
}

/// A box along the axes of some space.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Aabb {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Aabb {
    /// Holds nothing, and changes nothing in a union.
    pub(crate) const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box between two corners.
    pub fn new(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// A box of `size` about the origin.
    pub fn centered(size: impl Into<Vec3>) -> Self {
        let half = size.into() / 2.0;
        Self { min: -half, max: half }
    }

    /// The middle.
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// The lengths of the sides.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The least box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The least box that holds this one after `transform`.
    #[must_use]
    pub fn transformed(self, transform: &Affine3A) -> Self {
        let center = transform.transform_point3(self.center());
        let half = transform.matrix3.abs() * (self.size() / 2.0);
        Self { min: center - half, max: center + half }
    }

    pub(crate) fn including(self, point: Vec3) -> Self {
        self.union(Self { min: point, max: point })
    }

    pub(crate) fn overlaps(&self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub(crate) fn check(&self) -> Result {
        check::coordinate("min", self.min)?;
        check::coordinate("max", self.max)?;
        let allowed = format_args!("at most max, {}", self.max);
        check::that(!self.is_empty(), "min", self.min.to_array(), allowed)
    }
}
