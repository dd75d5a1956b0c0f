//! The beacons: braziers on stone pillars, tall enough to show above the fog.

use zonelight::{
    Light, Scene,
    glam::{Affine3A, Vec3, vec3},
};

use super::{
    Detail, OUTDOORS, Studio, UNDERGROUND,
    fire::Fire,
    model::{Model, hex, placed, spoke},
};
use crate::{
    Result,
    math::ease,
    world::{
        State,
        island::{BEACONS, grounded},
    },
};

/// Metres from the ground to the coals.
const HEIGHT: f32 = 3.7;

pub struct Beacons(Vec<Fire>);

fn pillar() -> Model {
    let (mut model, stone, iron) = (Model::default(), hex(0x9a948c), hex(0x3a3330));
    let steps = [[1.5, -0.6], [1.45, 0.22], [1.1, 0.24], [1.05, 0.5], [0.0, 0.52]];
    model.lathe(Affine3A::IDENTITY, 8, &steps, stone * 0.8);
    for course in 0..5 {
        let (y, radius) = (0.5 + 0.48 * course as f32, 0.68 - 0.05 * course as f32);
        let drum = [[radius, 0.0], [radius - 0.03, 0.48], [0.0, 0.48]];
        model.lathe(
            placed(Vec3::Y * y, y * 0.8, 1.0),
            8,
            &drum,
            stone * (0.9 + 0.2 * (y * 9.0).sin()),
        );
    }
    let bowl = [
        [0.3, 2.9],
        [0.66, 2.92],
        [0.66, 3.08],
        [0.25, 3.2],
        [0.7, 3.45],
        [0.85, HEIGHT],
        [0.0, 3.6],
    ];
    model.lathe(Affine3A::IDENTITY, 8, &bowl, iron);
    for prong in 0..8 {
        let ends = [[0.78, 3.55], [0.98, 4.25]].map(|at| spoke(prong, 8, at));
        model.beam(ends, [0.06, 0.015], 4, iron);
    }
    model
}

impl Beacons {
    pub fn new(studio: &mut Studio) -> Result<Self> {
        // It would stand in its own fire's way, and shade all the ground about it.
        let pillar = studio.solid("beacon", pillar())?.with_cast_shadows(false);
        let mut fires = Vec::new();
        for (name, place, _) in BEACONS {
            let (foot, flame) = (grounded(place), vec3(1.0, 0.48, 0.1));
            let (scale, color, intensity, mask) = match name {
                "lake" => (0.7, vec3(0.35, 1.0, 0.8), 50.0, OUTDOORS),
                "cave" => (0.7, flame, 45.0, UNDERGROUND),
                "marsh" => (1.0, flame, 110.0, OUTDOORS),
                _ => (1.0, flame, 260.0, OUTDOORS),
            };
            studio.put(&pillar, placed(foot, 0.0, scale))?;
            let coals = foot + Vec3::Y * (HEIGHT - 0.1) * scale;
            let light = Light::point(coals + Vec3::Y * 1.2 * scale)
                .with_color(color)
                .with_intensity(intensity)
                .with_range(20.0)
                .with_light_mask(mask)
                .with_shadows(studio.detail == Detail::Full);
            fires.push(Fire::new(studio, coals, 2.3 * scale, light)?);
        }
        Ok(Self(fires))
    }

    pub fn pose(&self, scene: &mut Scene, state: &State, eye: Vec3) -> Result {
        let mut fires = self.0.iter().zip(state.fires);
        fires.try_for_each(|(fire, grown)| fire.pose(scene, ease(0.0, 0.4, grown), state.time, eye))
    }
}
