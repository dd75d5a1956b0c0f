//! Grass, reeds and flowers.

use std::f32::consts::TAU;

use zonelight::{
    Material, ObjectId, Scene, Zoning,
    glam::{Vec2, Vec3, Vec3Swizzles, vec3},
};

use super::{
    Studio, land,
    model::{Model, hex, placed},
    show,
};
use crate::{
    Result,
    math::{around, between, lift, noise},
    world::{
        beacons::{BEACONS, RING_RADIUS},
        island,
    },
};

pub struct Grass {
    patches: Vec<(ObjectId, Vec2)>,
    /// Metres from the keeper within which grass is drawn.
    reach: f32,
}

impl Grass {
    pub fn new(studio: &mut Studio) -> Result<Self> {
        let random = &mut fastrand::Rng::with_seed(11);
        let leaf = Material::new(Vec3::ONE).with_specular(0.0).with_double_sided(true);
        let leaf = studio.scene.add(leaf.with_translucency(0.7))?;
        let (tufts, reach) = studio.detail.choose((90, 15.0), (700, 36.0));
        let mut patches = Vec::new();
        for corner in land::pieces() {
            let mut model = Model::default();
            for _ in 0..tufts {
                let point = land::within(random, corner);
                tuft(&mut model, random, point);
            }
            if !model.is_empty() {
                let patch = studio.object("grass", model, leaf)?.with_cast_shadows(false);
                let patch = studio.scene.add(patch.with_zoning(Zoning::Pixel))?;
                patches.push((patch, studio.scene.bounds(patch)?.center().xz()));
            }
        }
        Ok(Self { patches, reach })
    }

    /// Hides what is distant.
    pub fn pose(&self, scene: &mut Scene, keeper: Vec3) -> Result {
        for &(patch, middle) in &self.patches {
            show(scene, patch, middle.distance(keeper.xz()) < self.reach)?;
        }
        Ok(())
    }
}

fn tuft(model: &mut Model, random: &mut fastrand::Rng, point: Vec2) {
    let (foot, clump) = (island::grounded(point), noise(point / 2.3));
    let is_reed = foot.y < 0.35 && (island::marshiness(point) > 0.3 || point.length() < 45.0);
    let is_bare = random.f32() < island::moonlessness(point) * 0.9
        || foot.y < if is_reed { -0.35 } else { 0.3 }
        || clump < if is_reed { 0.3 } else { -0.5 }
        || island::distance_to_trail(point) < between(random, 0.8, 1.7)
        || !island::is_open(point, 0.2)
        || BEACONS.iter().any(|beacon| point.distance(beacon.place) < RING_RADIUS + 0.4)
        || island::is_cliff(point);
    if is_bare {
        return;
    }
    let (tall, color) = match is_reed {
        true => (1.3, hex(0x74803c)),
        false => (0.34 + 0.2 * clump, land::ground_color(foot)),
    };
    let mut tip = foot;
    for _ in 0..4 {
        let root = lift(around(random, point, 0.16), foot.y - 0.05);
        let across = lift(Vec2::from_angle(random.f32() * TAU) * 0.045, 0.0);
        tip = root + lift(around(random, Vec2::ZERO, 0.4), 1.0) * tall * between(random, 0.6, 1.3);
        model.triangle([
            (root - across, color * 0.7),
            (root + across, color * 0.7),
            (tip, color * 1.7),
        ]);
    }
    if is_reed && random.f32() < 0.3 {
        model.beam([tip - vec3(0.0, 0.22, 0.0), tip], [0.035; 2], 3, hex(0x5a3820));
    } else if !is_reed && random.f32() < 0.25 * noise(point / 5.0 + 9.0) {
        let petals = hex([0xf4ecd8, 0xb8a8f0, 0xf0c850][random.usize(..3)]);
        model.lathe(placed(tip, 0.0, 0.06), 5, &[[0.0, -0.5], [1.0, 0.2]], petals);
    }
}
