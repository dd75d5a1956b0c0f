//! The sky as a cube texture, and the moon and stars before it.

use std::f32::consts::TAU;

use zonelight::{
    TexelFormat, Texture,
    glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3},
};

use super::model::{Model, hex, spoke};
use crate::{
    Result,
    math::{between, ease, rough_noise},
};

/// Texels along a face.
const SIDE: u32 = 192;
/// Metres to the moon and stars.
const FAR: f32 = 800.0;
pub const TO_MOON: Vec3 = vec3(-0.2, 0.34, -0.919);
pub const TO_SUN: Vec3 = vec3(-0.42, 0.07, 0.905);

/// The colours of one hour's sky.
struct Palette {
    horizon: Vec3,
    low: Vec3,
    zenith: Vec3,
    glow: Vec3,
    cloud: Vec3,
    toward: Vec3,
}

impl Palette {
    fn color(&self, direction: Vec3) -> Vec3 {
        let (up, near) = (direction.y.max(0.0), direction.distance(self.toward));
        let clear =
            self.horizon.lerp(self.low, ease(0.0, 0.2, up)).lerp(self.zenith, ease(0.05, 0.6, up));
        let halo = self.glow * (0.35 * (-2.6 * near).exp() + (-11.0 * near).exp());
        // Clouds lie on a flat ceiling, so that they crowd into streaks towards the horizon.
        let overhead = direction.xz() / (up + 0.14);
        let thickness = rough_noise(overhead * vec2(0.8, 1.5) + 3.0) * ease(0.02, 0.12, up);
        let lining = self.glow * 0.7 * (-2.8 * near).exp() * ease(0.55, 0.1, thickness);
        (clear + halo).lerp(self.cloud + lining + 0.4 * clear, 0.85 * ease(-0.05, 0.3, thickness))
    }
}

/// The texels of the night's sky, and of the dawn's.
pub struct Skies([Vec<Vec3>; 2]);

impl Skies {
    pub fn new() -> Self {
        let night = Palette {
            horizon: vec3(0.044, 0.104, 0.184),
            low: vec3(0.007, 0.031, 0.094),
            zenith: vec3(0.001, 0.005, 0.027),
            glow: vec3(0.15, 0.22, 0.3),
            cloud: vec3(0.006, 0.013, 0.033),
            toward: TO_MOON,
        };
        let dawn = Palette {
            horizon: vec3(0.684, 0.264, 0.124),
            low: vec3(0.204, 0.154, 0.304),
            zenith: vec3(0.035, 0.095, 0.285),
            glow: vec3(1.3, 0.75, 0.14),
            cloud: vec3(0.124, 0.044, 0.094),
            toward: TO_SUN,
        };
        Self([night, dawn].map(|hour| cube_directions(SIDE).map(|it| hour.color(it)).collect()))
    }

    pub fn at(&self, dawn: f32) -> Result<Texture> {
        let Self([night, day]) = self;
        let texels = night.iter().zip(day).map(|(night, day)| night.lerp(*day, dawn).extend(1.0));
        let cube = Texture::cube(SIDE, TexelFormat::Rgba32Float, &texels.collect::<Vec<_>>())?;
        Ok(cube.with_name("sky"))
    }
}

/// The way to each texel of a cube, in the order in which they are stored.
pub fn cube_directions(side: u32) -> impl Iterator<Item = Vec3> {
    (0..6 * side * side).map(move |index| {
        let texel = vec2((index % side) as f32, (index / side % side) as f32);
        let Vec2 { x: u, y: v } = (texel + 0.5) / side as f32 * 2.0 - 1.0;
        let faces = [
            [1.0, -v, -u],
            [-1.0, -v, u],
            [u, 1.0, v],
            [u, -1.0, -v],
            [u, -v, 1.0],
            [-u, -v, -1.0],
        ];
        Vec3::from(faces[(index / (side * side)) as usize]).normalize()
    })
}

/// A disc in the sky that faces the origin. `color` takes a point of the unit disc.
pub fn disc(toward: Vec3, radius: f32, rings: usize, color: impl Fn(Vec2) -> Vec3) -> Model {
    let (mut model, turn) =
        (Model::default(), Quat::from_rotation_arc(Vec3::NEG_Y, toward.normalize()));
    model.grid([28, rings], |side, ring| {
        let point = spoke(side, 28, [1.0 - ring as f32 / rings as f32, 0.0]);
        ((toward + turn * point * radius) * FAR, color(point.xz()))
    });
    model
}

pub fn moon(rings: usize) -> Model {
    let seas = |point: Vec2| ease(-0.1, 0.4, rough_noise(point * 2.2 + 5.0));
    disc(TO_MOON, 0.036, rings, |point| hex(0xfff4dc).lerp(hex(0xb0b0b0), seas(point)))
}

pub fn stars(count: usize) -> Model {
    let (mut model, mut random) = (Model::default(), fastrand::Rng::with_seed(3));
    for _ in 0..count {
        let up = between(&mut random, 0.06, 1.0);
        let toward =
            (Vec2::from_angle(random.f32() * TAU) * (1.0 - up * up).sqrt()).extend(up).xzy();
        let size = random.f32().powi(4);
        let faded = ease(0.04, 0.3, up) * ease(0.1, 0.45, toward.distance(TO_MOON));
        let color = hex(0xa8c4ff).lerp(hex(0xffe8c8), random.f32()) * (0.16 + 0.8 * size) * faded;
        let turn = Quat::from_rotation_arc(Vec3::NEG_Y, toward);
        let corner = |side| toward * FAR + turn * spoke(side, 3, [0.9 + 0.8 * size, 0.0]);
        model.triangle([0, 1, 2].map(|side| (corner(side), color)));
    }
    model
}
