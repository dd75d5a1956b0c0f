//! Small drifting things: fireflies, wisps, the cave's dust, and fish.

use zonelight::{
    ObjectId, Scene,
    glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec3},
};

use super::{
    Studio,
    model::{Model, hex, placed},
};
use crate::{
    Result,
    math::{around, between, heading, lift},
    world::{
        State,
        island::{self, CAVE, LAKE, MARSH},
    },
};

/// It circles its home, bobbing.
struct Mote {
    object: ObjectId,
    home: Vec3,
    /// Metres.
    orbit: f32,
    size: f32,
    phase: f32,
    blinks: bool,
}

pub struct Motes(Vec<Mote>);

/// An octahedron of radius 1.
pub fn speck() -> Model {
    let mut model = Model::default();
    model.lathe(Affine3A::IDENTITY, 4, &[[0.0, -1.0], [1.0, 0.0], [0.0, 1.0]], Vec3::ONE);
    model
}

fn fish() -> Model {
    let (mut model, body) =
        (Model::default(), [[0.0, -1.0], [0.3, -1.1], [0.05, -0.6], [0.32, 0.3], [0.0, 1.0]]);
    let swimming = Affine3A::from_rotation_x(-90f32.to_radians());
    model.lathe(Affine3A::from_scale(vec3(0.4, 1.0, 1.0)) * swimming, 4, &body, hex(0xffc890));
    model
}

impl Motes {
    pub fn new(studio: &mut Studio) -> Result<Self> {
        let firefly = studio.glowing("firefly", speck(), vec3(7.0, 6.0, 1.2))?;
        let wisp = studio.glowing("wisp", speck(), vec3(2.0, 8.0, 4.0))?;
        let dust = studio.glowing("dust", speck(), vec3(1.5, 3.0, 6.0))?;
        let fish = studio.solid("fish", fish())?.with_cast_shadows(false);
        let (mut motes, random) = (Vec::new(), &mut fastrand::Rng::with_seed(2));
        for (object, count, center, spread, size, blinks) in [
            (&firefly, 130, Vec2::new(0.0, 36.0), 24.0, 0.04, true),
            (&wisp, 50, MARSH, 15.0, 0.05, true),
            (&dust, 40, CAVE.xz(), 7.0, 0.022, true),
            (&fish, 45, LAKE, 2.5, 0.22, false),
        ] {
            for _ in 0..count {
                let point = around(random, center, spread);
                let home = lift(point, island::height(point) + between(random, 1.0, 4.2));
                let orbit =
                    if blinks { between(random, 0.4, 1.2) } else { between(random, 3.0, 5.0) };
                let (object, phase) =
                    (studio.put(object, Affine3A::IDENTITY)?, random.f32() * 99.0);
                motes.push(Mote { object, home, orbit, size, phase, blinks });
            }
        }
        Ok(Self(motes))
    }

    pub fn pose(&self, scene: &mut Scene, state: &State, eye: Vec3) -> Result {
        for mote in &self.0 {
            let angle = mote.phase + state.time * 0.3;
            let position = mote.home + lift(heading(angle) * mote.orbit, 0.3 * (2.7 * angle).sin());
            let blink = (0.7 + 0.5 * (5.0 * angle).sin()).min(1.0) * (1.01 - state.dawn);
            // One that flew up to the lens would fill it.
            let shy = (position.distance(eye) / 14.0).clamp(0.1, 1.0);
            let size = mote.size * if mote.blinks { blink * shy } else { 1.0 };
            scene.set_transform(mote.object, placed(position, angle + 90f32.to_radians(), size))?;
        }
        Ok(())
    }
}
