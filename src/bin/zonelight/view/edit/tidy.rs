//! Rounds what the pointer gives to numbers that a person would type.

use zonelight::glam::{EulerRot, Quat, Vec2, Vec3};

/// The steps that a drag moves in.
#[derive(Debug, Clone, Copy)]
pub struct Snap {
    per_metre: f64,
    degrees: f32,
}

impl Snap {
    pub const FINE: Self = Self { per_metre: 100.0, degrees: 1.0 };
    pub const COARSE: Self = Self { per_metre: 4.0, degrees: 15.0 };

    pub fn length(self, metres: f32) -> f32 {
        rounded(metres, self.per_metre)
    }

    pub fn point(self, point: Vec3) -> Vec3 {
        point.map(|metres| self.length(metres))
    }

    pub fn plan_point(self, point: Vec2) -> Vec2 {
        point.map(|metres| self.length(metres))
    }

    /// From radians.
    pub fn degrees(self, angle: f32) -> f32 {
        (angle.to_degrees() / self.degrees).round() * self.degrees
    }
}

/// To the nearest `1 / steps`, and never to a negative zero.
pub fn rounded(value: f32, steps: f64) -> f32 {
    ((f64::from(value) * steps).round() / steps) as f32 + 0.0
}

/// Drops the rounding error of a sum of tidy numbers.
pub fn cleaned(vector: Vec3) -> Vec3 {
    vector.map(|value| rounded(value, 1e4))
}

/// A scene file's three angles, to a hundredth of a degree.
pub fn degrees_of(rotation: Quat) -> Vec3 {
    let (y, x, z) = rotation.normalize().to_euler(EulerRot::YXZ);
    Vec3::new(x, y, z).map(|angle| rounded(angle.to_degrees(), 100.0))
}

/// As a scene file reads them.
pub fn rotation_of(degrees: Vec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, y, x, z)
}
