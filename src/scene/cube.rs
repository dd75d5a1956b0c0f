//! The geometry of a cube texture, with Vulkan's faces.

use glam::{UVec3, Vec2, Vec3};

/// To a point of a face, whose x and y run from -1 to 1, on a cube of side 2.
pub fn toward(face: u32, Vec2 { x, y }: Vec2) -> Vec3 {
    match face {
        0 => Vec3::new(1.0, -y, -x),
        1 => Vec3::new(-1.0, -y, x),
        2 => Vec3::new(x, 1.0, y),
        3 => Vec3::new(x, -1.0, -y),
        4 => Vec3::new(x, -y, 1.0),
        _ => Vec3::new(-x, -y, -1.0),
    }
}

/// To a texel's centre, likewise.
pub fn direction(texel: UVec3, side: u32) -> Vec3 {
    toward(texel.z, (texel.truncate().as_vec2() + 0.5) / side as f32 * 2.0 - 1.0)
}

pub fn steradians(texel: UVec3, side: u32) -> f32 {
    (2.0 / side as f32).powi(2) * direction(texel, side).length_recip().powi(3)
}
