//! Noise, curves and headings. A `Vec2` on the ground is world x and z.

use std::f32::consts::{PI, TAU};

use zonelight::glam::{FloatExt, IVec2, Vec2, Vec3};

/// Eases from 0 at `from` to 1 at `to`, either of which may be the greater.
pub fn ease(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Smooth noise from -1 to 1, with about one bump a unit.
pub fn noise(point: Vec2) -> f32 {
    let (cell, within) = (point.floor().as_ivec2(), point.fract_gl().map(|t| ease(0.0, 1.0, t)));
    let corner = |x, y| {
        let [x, y] = (cell + IVec2::new(x, y)).as_uvec2().to_array();
        let bits = x.wrapping_mul(0x9E37_79B1) ^ y.wrapping_mul(0x85EB_CA77);
        ((bits ^ (bits >> 15)).wrapping_mul(0x2C1B_3C6D) >> 16) as f32 / 32768.0 - 1.0
    };
    let row = |y| corner(0, y).lerp(corner(1, y), within.x);
    row(0).lerp(row(1), within.y)
}

/// Three octaves of [`noise`].
pub fn rough_noise(point: Vec2) -> f32 {
    0.6 * noise(point) + 0.28 * noise(point.perp() * 2.1 + 7.3) + 0.12 * noise(point * 4.7 - 3.1)
}

/// Metres from `point` to the line through `corners`.
pub fn distance_to_path(point: Vec2, corners: &[[f32; 2]]) -> f32 {
    let to_leg = |leg: &[[f32; 2]]| {
        let (from, along) = (Vec2::from(leg[0]), Vec2::from(leg[1]) - Vec2::from(leg[0]));
        let share = ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0);
        point.distance(from + along * share)
    };
    corners.windows(2).map(to_leg).fold(f32::MAX, f32::min)
}

/// The way that something turned by `yaw` radians about +y faces. At 0 it is north, -z.
pub fn heading(yaw: f32) -> Vec2 {
    -Vec2::new(yaw.sin(), yaw.cos())
}

/// The shortest turn, in radians, from `yaw` to face along `direction`.
pub fn turn_to(yaw: f32, direction: Vec2) -> f32 {
    ((-direction.x).atan2(-direction.y) - yaw + PI).rem_euclid(TAU) - PI
}

/// The point at height `y` over `ground`.
pub fn lift(ground: Vec2, y: f32) -> Vec3 {
    Vec3::new(ground.x, y, ground.y)
}

/// A random number from `least` to `most`.
pub fn between(random: &mut fastrand::Rng, least: f32, most: f32) -> f32 {
    least.lerp(most, random.f32())
}

/// A random point of the disc of `radius` about `center`.
pub fn around(random: &mut fastrand::Rng, center: Vec2, radius: f32) -> Vec2 {
    center + Vec2::from_angle(random.f32() * TAU) * radius * random.f32().sqrt()
}
