//! A zone's cube, coarse enough to be sampled by chance.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::{Mat3, UVec3, Vec2, Vec3};

use crate::scene::{Look, Texture, cube};

/// Texels along a face.
const SIDE: u32 = 32;
/// Light over this many times the mean is a highlight, such as a sun. Rays are aimed at those,
/// since they would seldom meet one.
const HIGHLIGHT: f32 = 8.0;

struct Highlight {
    texel: UVec3,
    /// Lux, in each channel.
    light: Vec3,
    /// Of this one and those before, in all channels.
    running_sum: f32,
}

/// Light from one direction.
pub struct Beam {
    pub toward: Vec3,
    /// Lux.
    pub light: Vec3,
}

pub struct Sky {
    to_world: Mat3,
    /// Without the highlights.
    texels: Vec<Vec3>,
    highlights: Vec<Highlight>,
    /// What a white surface reflects of it, on a cube of [`Self::IRRADIANCE_SIDE`].
    irradiance: Vec<Vec3>,
}

fn texels(side: u32) -> impl Iterator<Item = UVec3> {
    (0..6 * side * side).map(move |at| UVec3::new(at % side, at / side % side, at / (side * side)))
}

/// Of the texel that a direction meets.
fn texel_number(direction: Vec3, side: u32) -> usize {
    let axis = direction.abs().max_position();
    let face = 2 * axis as u32 + u32::from(direction[axis] < 0.0);
    let middle = cube::toward(face, Vec2::ZERO);
    let [x, y] = [Vec2::X, Vec2::Y].map(|along| {
        let across = direction.dot(cube::toward(face, along) - middle) / direction[axis].abs();
        (((across + 1.0) / 2.0 * side as f32) as u32).min(side - 1)
    });
    ((face * side + y) * side + x) as usize
}

/// The mean of the source's texels under one of ours.
fn shrunk(source: &Texture, texel: UVec3) -> Vec3 {
    let side = source.size().x;
    let under = |at: u32| at * side / SIDE..((at + 1) * side / SIDE).max(at * side / SIDE + 1);
    let places =
        under(texel.y).flat_map(|y| under(texel.x).map(move |x| UVec3::new(x, y, texel.z)));
    let sum: Vec3 = places.map(|place| source.color(place).truncate().max(Vec3::ZERO)).sum();
    sum / (under(texel.x).len() * under(texel.y).len()) as f32
}

impl Sky {
    const IRRADIANCE_SIDE: u32 = 7;

    /// With the look's intensity, tint and turn.
    pub fn new(source: &Texture, look: &Look) -> Self {
        let whole: Vec<_> =
            texels(SIDE).map(|at| shrunk(source, at) * look.texture_gain()).collect();
        let beam = |(texel, &light): (UVec3, &Vec3)| Beam {
            toward: cube::direction(texel, SIDE).normalize(),
            light: light * cube::steradians(texel, SIDE),
        };
        let beams: Vec<_> = texels(SIDE).zip(&whole).map(beam).collect();
        let irradiance = texels(Self::IRRADIANCE_SIDE).map(|texel| {
            let normal = cube::direction(texel, Self::IRRADIANCE_SIDE).normalize();
            beams.iter().map(|it| it.light * it.toward.dot(normal).max(0.0)).sum::<Vec3>() / PI
        });

        let mean = beams.iter().map(|beam| beam.light).sum::<Vec3>().max_element() / (4.0 * PI);
        let most = Vec3::splat(HIGHLIGHT * mean);
        let (mut highlights, mut running_sum) = (Vec::new(), 0.0);
        for (texel, &light) in texels(SIDE).zip(&whole).filter(|(_, it)| it.cmpgt(most).any()) {
            let light = (light - most).max(Vec3::ZERO) * cube::steradians(texel, SIDE);
            running_sum += light.element_sum();
            highlights.push(Highlight { texel, light, running_sum });
        }
        Self {
            to_world: Mat3::from_rotation_y(look.texture_turn),
            texels: whole.iter().map(|light| light.min(most)).collect(),
            highlights,
            irradiance: irradiance.collect(),
        }
    }

    /// Without the highlights.
    pub fn along(&self, direction: Vec3) -> Vec3 {
        self.texels[texel_number(self.to_world.transpose_mul_vec3(direction), SIDE)]
    }

    /// What a white surface in the open reflects of all of it.
    pub fn irradiance(&self, normal: Vec3) -> Vec3 {
        let normal = self.to_world.transpose_mul_vec3(normal);
        self.irradiance[texel_number(normal, Self::IRRADIANCE_SIDE)]
    }

    /// One beam that stands for all the highlights, if there are any.
    pub fn highlight(&self, random: &mut Rng) -> Option<Beam> {
        let (last, others) = self.highlights.split_last()?;
        let chosen = random.f32() * last.running_sum;
        let Highlight { texel, light, .. } =
            self.highlights[others.partition_point(|it| it.running_sum < chosen)];
        let within = texel.truncate().as_vec2() + Vec2::new(random.f32(), random.f32());
        let toward = cube::toward(texel.z, within / SIDE as f32 * 2.0 - 1.0).normalize();
        let light = light * (last.running_sum / light.element_sum());
        Some(Beam { toward: self.to_world * toward, light })
    }
}
