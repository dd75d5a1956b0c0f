//! The trees. Those between the camera and the keeper draw in their boughs.

use std::f32::consts::TAU;

use zonelight::{
    Mesh, Object, ObjectId, Scene,
    glam::{Affine3A, FloatExt, Quat, Vec2, Vec3, Vec3Swizzles, vec3},
};

use super::{
    Detail, Studio, air,
    model::{Model, hex, placed, spoke},
    show,
};
use crate::{
    Result,
    math::{between, lift},
    world::woods::{Species, Tree},
};

const NEEDLES: [u32; 4] = [0x3c5c54, 0x48664c, 0x385458, 0x546848];
/// Metres that are kept clear about the line of sight, at the keeper and at the camera.
const BERTH: [f32; 2] = [0.35, 2.0];
/// Metres between the points at which that line is tested.
const SIGHT_STEP: f32 = 0.2;
/// A tree drawn in to less than this share of its girth is hidden.
const LEAST_GIRTH: f32 = 0.12;

/// How far a model reaches from its axis, in each metre of its height.
struct Silhouette(Vec<f32>);

impl Silhouette {
    fn of(mesh: &Mesh) -> Self {
        let mut radii = Vec::new();
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| mesh.positions[index as usize]);
            let radius = Vec3::from(corners.map(|it| it.xz().length())).max_element();
            let heights = Vec3::from(corners.map(|it| it.y));
            let (lowest, highest) =
                (heights.min_element() as usize, heights.max_element() as usize);
            radii.resize(radii.len().max(highest + 1), 0.0);
            radii[lowest..=highest].iter_mut().for_each(|it| *it = radius.max(*it));
        }
        Self(radii)
    }

    /// It changes smoothly with `height`, so that no tree jumps as the camera rises.
    fn radius(&self, height: f32) -> f32 {
        let band = |metre: f32| self.0.get(metre as usize).copied().unwrap_or_default();
        let at_seam = |metre: f32| band(metre - 1.0).max(band(metre));
        at_seam(height.floor()).lerp(at_seam(height.floor() + 1.0), height.rem_euclid(1.0))
    }
}

struct Kind {
    species: Species,
    object: Object,
    silhouette: Silhouette,
}

struct Planted {
    object: ObjectId,
    /// A place in [`Trees::kinds`].
    kind: usize,
    foot: Vec3,
    yaw: f32,
    scale: f32,
}

pub struct Trees {
    kinds: Vec<Kind>,
    planted: Vec<Planted>,
}

impl Trees {
    pub fn new(studio: &mut Studio, woods: &[Tree]) -> Result<Self> {
        let random = &mut fastrand::Rng::with_seed(11);
        let mut kinds = Vec::new();
        for needles in NEEDLES.map(hex) {
            for (species, name, model) in [
                (Species::Pine, "pine", pine(random, needles, studio.detail)),
                (Species::OldPine, "old pine", old_pine(random, needles, studio.detail)),
                (Species::Snag, "snag", snag(random)),
            ] {
                let object = studio.solid(name, model)?;
                let silhouette = Silhouette::of(studio.scene.get(object.mesh)?);
                kinds.push(Kind { species, object, silhouette });
            }
        }
        let mut planted = Vec::new();
        for &Tree { foot, scale, species } in woods {
            let alike = (0..kinds.len()).filter(|&kind| kinds[kind].species == species);
            let kind = random.choice(alike.collect::<Vec<_>>()).ok_or("a species has no model")?;
            let yaw = random.f32() * TAU;
            let mut object = kinds[kind].object.clone();
            object.cast_shadows |= air::makes_shafts(foot);
            let object = studio.put(&object, placed(foot, yaw, scale))?;
            planted.push(Planted { object, kind, foot, yaw, scale });
        }
        Ok(Self { kinds, planted })
    }

    pub fn pose(&self, scene: &mut Scene, eye: Vec3, keeper: Vec3) -> Result {
        for tree in &self.planted {
            let girth = self.girth(tree, eye, keeper + Vec3::Y);
            let slimmed =
                Affine3A::from_scale(vec3(girth, 1.0, girth).max(Vec3::splat(LEAST_GIRTH)));
            let place = placed(tree.foot, tree.yaw, tree.scale) * slimmed;
            if scene.get(tree.object)?.transform != place {
                scene.set_transform(tree.object, place)?;
            }
            show(scene, tree.object, girth > LEAST_GIRTH)?;
        }
        Ok(())
    }

    /// The share of its width that `tree` can keep, and not hide `subject` from `eye`.
    fn girth(&self, tree: &Planted, eye: Vec3, subject: Vec3) -> f32 {
        /// Metres from a trunk beyond which no bough is in the way.
        const WIDEST: f32 = 8.0;
        let length = eye.distance(subject);
        if tree.foot.xz().distance(eye.midpoint(subject).xz()) > length / 2.0 + WIDEST {
            return 1.0;
        }
        let steps = (length / SIGHT_STEP).ceil().max(1.0);
        let girth_at = |step: u32| {
            let share = step as f32 / steps;
            let point = subject.lerp(eye, share) - tree.foot;
            let room = point.xz().length() - BERTH[0].lerp(BERTH[1], share * share);
            let radius = tree.scale * self.kinds[tree.kind].silhouette.radius(point.y / tree.scale);
            if radius > 0.0 { room / radius } else { 1.0 }
        };
        (0..=steps as u32).map(girth_at).fold(1.0, f32::min)
    }
}

fn pine(random: &mut fastrand::Rng, needles: Vec3, detail: Detail) -> Model {
    let mut model = Model::default();
    model.lathe(Affine3A::IDENTITY, 5, &[[0.3, -0.5], [0.14, 3.4]], hex(0x60452f));
    let tiers = detail.choose(4, 6);
    for tier in 0..tiers {
        let up = tier as f32 / tiers as f32;
        let cone = Tier {
            hem: Vec3::Y * (2.1 + 5.8 * up),
            radius: 1.85 * (1.0 - up) + 0.15,
            height: detail.choose(3.1, 2.3) - 0.6 * up,
        };
        cone.build(&mut model, random, needles, detail);
    }
    let mut distant = Model::default();
    for cone in [[[1.8, 1.6], [0.0, 7.0]], [[1.1, 4.9], [0.0, 8.9]]] {
        distant.lathe(Affine3A::IDENTITY, 5, &cone, needles * 0.85);
    }
    model.add_lod(distant, 0.6);
    model
}

/// A bare trunk under a ragged crown, whose gaps make the shafts of moonlight.
fn old_pine(random: &mut fastrand::Rng, needles: Vec3, detail: Detail) -> Model {
    const TIERS: usize = 5;
    let mut model = Model::default();
    let trunk = [[0.55, -0.5], [0.32, 0.9], [0.12, 13.0]];
    model.lathe(Affine3A::IDENTITY, 6, &trunk, hex(0x6c4c36));
    for tier in 0..TIERS {
        let up = tier as f32 / TIERS as f32;
        let cone = Tier {
            hem: Vec3::Y * (between(random, 5.5, 6.1) + 8.5 * up),
            radius: between(random, 2.3, 2.9) * (1.0 - 0.8 * up),
            height: 1.7 + up,
        };
        cone.build(&mut model, random, needles, detail);
    }
    model
}

/// One cone of a pine's boughs, in metres.
struct Tier {
    /// The middle of its lower edge.
    hem: Vec3,
    radius: f32,
    height: f32,
}

impl Tier {
    fn build(&self, model: &mut Model, random: &mut fastrand::Rng, needles: Vec3, detail: Detail) {
        let sides = detail.choose(8, 10);
        let turn = Quat::from_rotation_y(random.f32() * TAU);
        // Every other corner of the hem is a drooping tip.
        let tip = |side| if side % 2 == 0 { between(random, 0.9, 1.2) } else { 0.62 };
        let tips: Vec<f32> = (0..sides).map(tip).collect();
        let corner = |side: usize| {
            let tip = tips[side % sides];
            turn * spoke(side, sides, [self.radius * tip, 0.45 * self.radius * (1.0 - tip)])
        };
        model.grid([sides, 2], |side, ring| match ring {
            0 => (self.hem + Vec3::Y * 0.5, needles * 0.4),
            1 => (self.hem + corner(side), needles * (0.4 + tips[side % sides])),
            _ => (self.hem + Vec3::Y * self.height, needles * 0.6),
        });
    }
}

fn snag(random: &mut fastrand::Rng) -> Model {
    let mut model = Model::default();
    bough(&mut model, random, Vec3::NEG_Y * 0.4, Vec3::Y * 2.8, 3);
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
