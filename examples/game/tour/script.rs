//! A player that follows cues, with the same inputs that a person has.

use zonelight::{
    Camera, Projection, Scene,
    glam::{Vec2, Vec3Swizzles},
};

use crate::{
    Result,
    math::turn_to,
    world::{Input, STEP, State, World},
};

#[derive(Debug, Clone, Copy)]
pub enum Cue {
    /// To this x and z, flaring at any shade that comes close.
    Walk(f32, f32),
    /// The same, under water.
    Dive(f32, f32),
    /// Stands still for so many seconds.
    Wait(f32),
    /// Stands still until a shade is within so many metres.
    Lure(f32),
    /// What the player sees, with the HUD.
    Screenshot(&'static str),
    /// A picture from an eye, towards a target, with a vertical field of view in degrees.
    Photograph(&'static str, [f32; 3], [f32; 3], f32),
}

/// Seconds after which a cue has failed.
const PATIENCE: f32 = 300.0;

impl Cue {
    /// Plays until the cue is done, or the game ends on the way to a place.
    pub fn play(self, world: &mut World, scene: &mut Scene) -> Result {
        let start = world.state.time;
        while let Some(input) = self.input(&world.state, world.state.time - start) {
            if world.state.time - start > PATIENCE {
                return Err(format!("{self:?} is stuck at {}", world.state.keeper).into());
            }
            world.step(scene, input)?;
        }
        Ok(())
    }

    /// The name and camera of its picture, if it takes one.
    pub fn picture(self, state: &State) -> Option<(&'static str, Camera)> {
        match self {
            Self::Screenshot(name) => Some((name, state.camera())),
            Self::Photograph(name, eye, target, degrees) => {
                let lens = Projection::Perspective(degrees.to_radians());
                Some((name, Camera::looking_at(eye, target).with_projection(lens)))
            }
            _ => None,
        }
    }

    fn input(self, state: &State, seconds: f32) -> Option<Input> {
        let keeper = state.keeper.xz();
        let shade_within = |metres| {
            state.shades.iter().any(|it| it.life > 0.0 && it.position.distance(keeper) < metres)
        };
        match self {
            Self::Walk(x, z) | Self::Dive(x, z) => {
                let way = Vec2::new(x, z) - keeper;
                let turn = turn_to(state.look.x, way);
                (way.length() > 0.5 && state.outcome.is_none()).then(|| Input {
                    walk: Vec2::new(-turn.sin(), turn.cos()),
                    look: Vec2::X * turn.clamp(-2.0 * STEP, 2.0 * STEP),
                    act: matches!(self, Self::Dive(..)) || shade_within(3.0),
                })
            }
            Self::Wait(wait) => (seconds < wait).then(Input::default),
            Self::Lure(metres) => (!shade_within(metres)).then(Input::default),
            Self::Screenshot(_) | Self::Photograph(..) => None,
        }
    }
}
