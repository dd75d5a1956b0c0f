//! The beacons: braziers on stone pillars, tall enough to show above the fog. A ring glows about
//! each unlit one, to show how near the keeper must come.

use zonelight::{
    Light, Material, MaterialId, Scene,
    glam::{Affine3A, FloatExt, Vec3, Vec3Swizzles, vec3},
};

use super::{
    Detail, OUTDOORS, Studio, UNDERGROUND,
    fire::Fire,
    model::{Model, hex, placed, spoke},
};
use crate::{
    Result,
    math::{ease, lift},
    world::{
        State,
        beacons::{Approach, BEACONS, Beacon, RING_RADIUS},
        island::{self, grounded},
    },
};

/// Metres from the ground to the coals.
const HEIGHT: f32 = 3.7;

/// A cold light, which no fire on the island has.
const RING_LIGHT: Vec3 = vec3(0.25, 0.8, 1.0);
/// Once its beacon burns.
const SPENT_RING_LIGHT: Vec3 = vec3(0.3, 0.13, 0.03);
/// Metres from a ring at which it starts to brighten.
const RING_WAKES: f32 = 12.0;

struct Brazier {
    fire: Fire,
    ring: MaterialId,
}

pub struct Beacons(Vec<Brazier>);

/// A kerb of stones, whose outer edge lies where `beacon` comes within reach.
fn ring(beacon: Beacon) -> Model {
    const STONES: usize = 20;
    /// Metres out from the ring and up from the ground, round a stone from outside to inside.
    const SECTION: [[f32; 2]; 4] = [[0.0, -0.3], [0.0, 0.12], [-0.16, 0.12], [-0.16, -0.3]];
    // In the marsh it stands clear of the puddles.
    let waterline = if beacon.place == island::LAKE { f32::MIN } else { 0.0 };
    let mut model = Model::default();
    for stone in 0..STONES {
        // Each stone takes two thirds of its arc, and a gap the rest.
        model.grid([2, SECTION.len() - 1], |joint, corner| {
            let [out, up] = SECTION[corner];
            let way = spoke(3 * stone + joint, 3 * STONES, [RING_RADIUS + out, 0.0]);
            let point = beacon.place + way.xz();
            (lift(point, island::height(point).max(waterline) + up), hex(0x9a948c))
        });
    }
    model
}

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
        let mut braziers = Vec::new();
        for beacon in BEACONS {
            let (foot, flame) = (grounded(beacon.place), vec3(1.0, 0.48, 0.1));
            let (scale, color, intensity, mask) = match beacon.name {
                "lake" => (0.7, vec3(0.35, 1.0, 0.8), 50.0, OUTDOORS),
                "cave" => (0.7, flame, 30.0, UNDERGROUND),
                "marsh" => (1.0, flame, 90.0, OUTDOORS),
                _ => (1.0, flame, 260.0, OUTDOORS),
            };
            studio.put(&pillar, placed(foot, 0.0, scale))?;
            let coals = foot + Vec3::Y * (HEIGHT - 0.1) * scale;
            let light = Light::point(coals + Vec3::Y * 1.2 * scale)
                .with_color(color)
                .with_intensity(intensity)
                .with_range(20.0)
                .with_scatter(0.4)
                .with_light_mask(mask)
                .with_shadows(studio.detail == Detail::Full);
            let fire = Fire::new(studio, coals, 2.3 * scale, light)?;

            let glow = studio.scene.add(Material::new(Vec3::ONE).with_specular(0.0))?;
            let stones = studio.object("ring", ring(beacon), glow)?;
            studio.scene.add(stones.with_cast_shadows(false))?;
            braziers.push(Brazier { fire, ring: glow });
        }
        Ok(Self(braziers))
    }

    pub fn pose(&self, scene: &mut Scene, state: &State) -> Result {
        for ((brazier, beacon), grown) in self.0.iter().zip(BEACONS).zip(state.fires) {
            let blaze = ease(0.0, 0.4, grown);
            brazier.fire.pose(scene, blaze, state.time)?;
            let nearness = match beacon.approach(state.keeper) {
                Approach::Walk(metres) => ease(RING_WAKES, 0.0, metres),
                Approach::Dive(_) | Approach::Arrived => 1.0,
            };
            let pulse = 1.0 + 0.25 * (state.time * 4.0).sin();
            let glow = (RING_LIGHT * 0.6.lerp(2.0 * pulse, nearness)).lerp(SPENT_RING_LIGHT, blaze);
            if scene.get(brazier.ring)?.emissive != glow {
                scene.edit(brazier.ring, |ring| ring.emissive = glow)?;
            }
        }
        Ok(())
    }
}
