//! The keeper with the lantern, and the shades. Each faces -z.

use zonelight::{
    Aabb, Light, LightId, ObjectId, Scene, Transform,
    glam::{Affine3A, FloatExt, Quat, Vec3, Vec3Swizzles, vec2, vec3},
};

use super::{
    Detail, Studio,
    model::{Model, hex, placed, spoke},
    show,
};
use crate::{
    Result,
    math::{ease, lift, noise, turn_to},
    world::{Place, State, island},
};

/// Where the lantern hangs from the staff.
const HOOK: Vec3 = vec3(0.7, 2.35, -0.95);

const LANTERN_LIGHT: Vec3 = vec3(1.0, 0.54, 0.2);
/// What scales the lantern's light in the air. The marsh's mist scatters little, to stay dark.
const GLOW: f32 = 0.4;
const GLOW_IN_MARSH: f32 = 4.2;

pub struct Figures {
    keeper: ObjectId,
    legs: [ObjectId; 2],
    /// The staff, the lantern's frame and its glass.
    carried: [ObjectId; 3],
    light: LightId,
    /// A body and eyes each.
    shades: Vec<[ObjectId; 2]>,
}

fn keeper() -> Model {
    let (mut model, red, upright) = (Model::default(), hex(0xa83c2c), Affine3A::IDENTITY);
    model.lathe(upright, 9, &[[0.0, 0.45], [0.43, 0.36], [0.3, 0.9], [0.2, 1.3]], red * 0.8);
    model.lathe(upright, 9, &[[0.2, 1.02], [0.39, 0.98], [0.27, 1.3], [0.1, 1.42]], red);
    model.lathe(upright, 7, &[[0.15, 1.32], [0.22, 1.39], [0.13, 1.47]], hex(0x2c5058));
    let hood = [[0.12, -0.2], [0.22, -0.06], [0.2, 0.1], [0.09, 0.25], [0.0, 0.42]];
    let tilt = Affine3A::from_rotation_translation(Quat::from_rotation_x(0.45), Vec3::Y * 1.6);
    model.lathe(tilt, 7, &hood, red);
    model.rock(vec3(0.0, 1.56, -0.11), Vec3::splat(0.125), hex(0xe0b090));
    model.beam([vec3(0.2, 1.22, 0.0), vec3(0.42, 1.08, -0.32)], [0.11, 0.07], 5, red);
    model.block([0.0, 1.0, 0.34], [0.34, 0.4, 0.2], hex(0x7a5634));
    model.beam([vec3(-0.24, 1.27, 0.34), vec3(0.24, 1.27, 0.34)], [0.09; 2], 6, hex(0xb8a880));
    model
}

/// It hangs from its hip.
fn leg() -> Model {
    let mut model = Model::default();
    model.beam([Vec3::ZERO, Vec3::NEG_Y * 0.62], [0.08, 0.06], 5, hex(0x38302c));
    model.block([0.0, -0.64, -0.04], [0.13, 0.12, 0.25], hex(0x4c3422));
    model
}

fn staff() -> Model {
    let mut model = Model::default();
    let bends = [vec3(0.36, 0.2, -0.2), vec3(0.5, 2.2, -0.46), vec3(0.58, 2.46, -0.7), HOOK];
    for pair in bends.windows(2) {
        model.beam([pair[0], pair[1]], [0.026; 2], 4, hex(0x6a4a2c));
    }
    model
}

/// The frame and the glass, which hang from the origin.
fn lantern() -> [Model; 2] {
    let [mut frame, mut glass] = [Model::default(), Model::default()];
    let (upright, iron) = (Affine3A::IDENTITY, hex(0x181410));
    frame.lathe(upright, 6, &[[0.0, -0.17], [0.14, -0.17], [0.02, -0.07], [0.0, 0.0]], iron);
    frame.lathe(upright, 6, &[[0.0, -0.44], [0.1, -0.43], [0.1, -0.39], [0.0, -0.39]], iron);
    glass.lathe(upright, 6, &[[0.08, -0.39], [0.115, -0.27], [0.1, -0.17]], Vec3::ONE);
    [frame, glass]
}

/// The body and the eyes.
fn shade() -> [Model; 2] {
    const ROBE: [[f32; 2]; 7] =
        [[0.0, 0.7], [0.5, 0.3], [0.32, 1.0], [0.44, 1.6], [0.2, 1.85], [0.27, 2.1], [0.0, 2.55]];
    let ([mut body, mut eyes], ink) = ([Model::default(), Model::default()], hex(0x1c1430));
    body.grid([12, ROBE.len() - 1], |side, ring| {
        let point = spoke(side, 12, ROBE[ring]);
        let tatter = if ring == 1 && side % 2 == 0 { vec3(0.0, -0.45, 0.25) } else { Vec3::ZERO };
        (point + tatter + Vec3::Z * 0.22 * (point.y - 1.9).powi(2), ink)
    });
    for side in [-1.0, 1.0] {
        let (elbow, hand) = (vec3(0.68 * side, 1.35, -0.3), vec3(0.55 * side, 1.5, -0.8));
        body.beam([vec3(0.3 * side, 1.6, 0.0), elbow], [0.15, 0.09], 4, ink);
        body.beam([elbow, hand], [0.09, 0.03], 4, ink);
        for claw in [-0.14, 0.0, 0.14] {
            body.beam([hand, hand + vec3(claw, -0.15, -0.28)], [0.025, 0.0], 3, ink);
        }
        let corners = [vec3(0.05 * side, 2.03, -0.26), vec3(0.19 * side, 2.1, -0.2)];
        eyes.beam(corners, [0.02, 0.045], 4, Vec3::ONE);
    }
    [body, eyes]
}

impl Figures {
    pub fn new(studio: &mut Studio, state: &State) -> Result<Self> {
        let ([frame, glass], [body, eyes]) = (lantern(), shade());
        let (keeper, leg) = (studio.solid("keeper", keeper())?, studio.solid("leg", leg())?);
        let staff = studio.solid("staff", staff())?.with_cast_shadows(false);
        let frame = studio.solid("lantern", frame)?.with_cast_shadows(false);
        let glass = studio.glowing("lantern glass", glass, vec3(40.0, 22.0, 4.0))?;
        let body = studio.solid("shade", body)?;
        // Sharing the body's bounds, the eyes share its centre, and vanish with it.
        let bounds = Aabb::new([-1.0, -1.0, -1.2], [1.0, 3.0, 1.2]);
        let eyes = studio.glowing("shade's eyes", eyes, vec3(6.0, 7.0, 16.0))?;
        let shade = [body, eyes].map(|part| part.with_hide_in_dark(true).with_bounds(bounds));

        let light = Light::point(Vec3::ZERO).with_color(LANTERN_LIGHT).with_range(12.0);
        let light = studio.scene.add(light.with_shadows(studio.detail == Detail::Full))?;
        let mut put = |object| studio.put(object, Affine3A::IDENTITY);
        let shades = state.shades.iter().map(|_| Ok([put(&shade[0])?, put(&shade[1])?]));
        Ok(Self {
            shades: shades.collect::<Result<_>>()?,
            keeper: put(&keeper)?,
            legs: [put(&leg)?, put(&leg)?],
            carried: [put(&staff)?, put(&frame)?, put(&glass)?],
            light,
        })
    }

    pub fn pose(&self, scene: &mut Scene, state: &State) -> Result {
        let (pace, swing) = (ease(0.0, 4.0, state.velocity.length()), (state.stride * 2.6).sin());

        let joint =
            |at, angle| Affine3A::from_rotation_translation(Quat::from_rotation_x(angle), at);
        let swimming = joint(Vec3::Y * 0.3 * pace, -0.6 * pace);
        let afloat = if state.keeper.y < -1.0 { swimming } else { Affine3A::IDENTITY };
        let feet = placed(state.keeper, state.facing, 1.0) * afloat;
        let body = feet * joint(Vec3::Y * 0.06 * pace * swing.abs(), -0.08 * pace);
        scene.set_transform(self.keeper, body)?;
        for (leg, side) in self.legs.into_iter().zip([-1.0, 1.0]) {
            let hip = joint(vec3(0.13 * side, 0.7, 0.0), 0.7 * side * pace * swing);
            scene.set_transform(leg, feet * hip)?;
        }

        let lantern = body * joint(HOOK, 0.25 * pace * swing + 0.06 * (state.time * 2.0).sin());
        for (part, place) in self.carried.into_iter().zip([body, lantern, lantern]) {
            scene.set_transform(part, place)?;
        }
        show(scene, self.carried[2], state.oil > 0.0)?;
        let wick = lantern.transform_point3(Vec3::NEG_Y * 0.28);
        let flicker = 1.0 + 0.07 * noise(vec2(state.time * 9.0, 0.5));
        scene.edit(self.light, |light| {
            light.position = wick;
            light.scatter = GLOW.lerp(GLOW_IN_MARSH, island::marshiness(wick.xz()));
            light.intensity = 4.6 * state.lantern_reach() * (flicker + 1.5 * state.blaze());
            // Indoors the wick is turned down.
            light.intensity *= if state.is_in(Place::Lodge) { 0.25 } else { 1.0 };
        })?;

        for (index, (parts, shade)) in self.shades.iter().zip(state.shades).enumerate() {
            let hover = 0.35 + 0.12 * (state.time * 2.5 + index as f32).sin();
            let foot = lift(shade.position, island::fog_floor(shade.position) + hover);
            let girth = ease(0.0, 0.25, shade.life).max(0.01);
            let pose = Transform::at(foot)
                .with_rotation(Quat::from_rotation_y(turn_to(
                    0.0,
                    state.keeper.xz() - shade.position,
                )))
                .with_scale([girth, 1.4 - 0.4 * girth, girth]);
            for &part in parts {
                scene.set_transform(part, pose)?;
                show(scene, part, shade.life > 0.0)?;
            }
        }
        Ok(())
    }
}
