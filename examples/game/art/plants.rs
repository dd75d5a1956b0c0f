//! Trees, grass, reeds and flowers.

use std::f32::consts::TAU;

use zonelight::{
    Material, ObjectId, Scene, Zoning,
    glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec3},
};

use super::{
    Studio, land,
    model::{Model, hex, placed, spoke},
    show,
};
use crate::{
    Result,
    math::{around, between, distance_to_path, lift, noise},
    world::island::{self, Tree},
};

pub struct Plants {
    trees: Vec<(ObjectId, Vec2)>,
    patches: Vec<(ObjectId, Vec2)>,
    /// Metres from the keeper within which grass is drawn.
    grass_reach: f32,
}

impl Plants {
    pub fn new(studio: &mut Studio, woods: &[Tree]) -> Result<Self> {
        let random = &mut fastrand::Rng::with_seed(11);
        let (mut pines, mut snags, mut trees) = (Vec::new(), Vec::new(), Vec::new());
        for needles in [0x3c5c54, 0x48664c, 0x385458, 0x546848] {
            pines.push(studio.solid("pine", pine(random, hex(needles)))?);
            let mut snag = Model::default();
            bough(&mut snag, random, Vec3::NEG_Y * 0.4, Vec3::Y * 2.8, 3);
            snags.push(studio.solid("dead tree", snag)?);
        }
        for tree in woods {
            let kinds = if tree.dead { &snags } else { &pines };
            let place = placed(tree.foot, random.f32() * TAU, tree.scale);
            trees.push((studio.put(&kinds[random.usize(..kinds.len())], place)?, tree.foot.xz()));
        }

        let leaf = Material::new(Vec3::ONE).with_specular(0.0).with_double_sided(true);
        let leaf = studio.scene.add(leaf.with_translucency(0.7))?;
        let (tufts, grass_reach) = studio.detail.choose((90, 15.0), (700, 36.0));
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
        Ok(Self { trees, patches, grass_reach })
    }

    /// Hides distant grass, and the trees that the camera is in or has just passed.
    pub fn pose(&self, scene: &mut Scene, eye: Vec3, keeper: Vec3) -> Result {
        let sight = [eye.xz(), eye.xz().lerp(keeper.xz(), 0.7) + 0.01].map(Into::into);
        for &(tree, foot) in &self.trees {
            show(scene, tree, distance_to_path(foot, &sight) > 2.2)?;
        }
        for &(patch, middle) in &self.patches {
            show(scene, patch, middle.distance(keeper.xz()) < self.grass_reach)?;
        }
        Ok(())
    }
}

fn pine(random: &mut fastrand::Rng, needles: Vec3) -> Model {
    const TIERS: usize = 6;
    const SIDES: usize = 10;
    let mut model = Model::default();
    model.lathe(placed(Vec3::ZERO, 0.0, 1.0), 5, &[[0.3, -0.5], [0.14, 3.2]], hex(0x60452f));
    for tier in 0..TIERS {
        let up = tier as f32 / TIERS as f32;
        let (radius, hem) = (1.85 * (1.0 - up) + 0.15, 1.9 + 5.8 * up);
        let turn = Quat::from_rotation_y(random.f32() * TAU);
        // Every other corner of the hem is a drooping tip.
        let tips: [f32; SIDES] =
            std::array::from_fn(
                |side| if side % 2 == 0 { between(random, 0.9, 1.2) } else { 0.62 },
            );
        let corner = |side: usize| {
            let tip = tips[side % SIDES];
            turn * spoke(side, SIDES, [radius * tip, hem + 0.45 * radius * (1.0 - tip)])
        };
        model.grid([SIDES, 2], |side, ring| match ring {
            0 => (Vec3::Y * (hem + 0.5), needles * 0.4),
            1 => (corner(side), needles * (0.4 + tips[side % SIDES])),
            _ => (Vec3::Y * (hem + 2.3 - 0.6 * up), needles * 0.6),
        });
    }
    model
}

/// A limb that forks `forks` more times.
fn bough(model: &mut Model, random: &mut fastrand::Rng, from: Vec3, along: Vec3, forks: u8) {
    let radius = |forks: u8| 0.015 + 0.016 * f32::from(forks * forks);
    let (axis, length) = along.normalize_and_length();
    let place = Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, axis), from);
    model.lathe(place, 4, &[[radius(forks + 1), 0.0], [radius(forks), length]], hex(0x54483f));
    for fork in 0..(forks + 1).min(3) * forks.min(1) {
        let bend = Vec2::from_angle(random.f32() * TAU) * (0.35 + 0.45 * f32::from(fork));
        let onward = (axis + lift(bend, 0.15)).normalize() * length * between(random, 0.55, 0.8);
        bough(model, random, from + along * (0.98 - 0.2 * f32::from(fork)), onward, forks - 1);
    }
}

fn tuft(model: &mut Model, random: &mut fastrand::Rng, point: Vec2) {
    let (foot, clump) = (island::grounded(point), noise(point / 2.3));
    let is_reed = foot.y < 0.35 && (island::marshiness(point) > 0.3 || point.length() < 45.0);
    let is_bare = random.f32() < island::moonlessness(point) * 0.9
        || foot.y < if is_reed { -0.35 } else { 0.3 }
        || clump < if is_reed { 0.3 } else { -0.5 }
        || island::distance_to_trail(point) < between(random, 0.8, 1.7)
        || !island::is_open(point, 0.2);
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
