//! All that changes in a game, as plain data that can be blended between two steps.

use zonelight::glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use super::{
    Place,
    beacons::{BEACONS, Beacon},
    boom::Boom,
    island,
    shades::{self, Shade},
};
use crate::math::ease;

/// What the player is doing during one step.
#[derive(Debug, Clone, Copy, Default)]
pub struct Input {
    /// To the right and ahead, as the camera faces; of length 1 at most.
    pub walk: Vec2,
    /// Radians to the left, and upwards.
    pub look: Vec2,
    /// Flares the lantern, or in the lake dives.
    pub act: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outcome {
    Won,
    Lost,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct State {
    /// Seconds.
    pub time: f32,
    /// The keeper's feet.
    pub keeper: Vec3,
    /// The keeper's yaw.
    pub facing: f32,
    /// Metres a second over the ground.
    pub velocity: Vec2,
    /// Metres walked.
    pub stride: f32,
    /// The camera's yaw and pitch, as the player has set them.
    pub look: Vec2,
    pub boom: Boom,
    /// From 0 to 1, as are the four that follow.
    pub oil: f32,
    /// What is left of the last flare.
    pub flare: f32,
    /// What is left of the last shade's touch.
    pub chill: f32,
    /// How far each beacon's fire has grown.
    pub fires: [f32; BEACONS.len()],
    pub dawn: f32,
    pub shades: [Shade; shades::COUNT],
    /// Where the keeper is, and the time of arriving.
    pub place: Option<(Place, f32)>,
    pub outcome: Option<Outcome>,
}

impl State {
    pub fn new() -> Self {
        Self {
            time: 0.0,
            keeper: island::grounded(island::START),
            facing: 0.0,
            velocity: Vec2::ZERO,
            stride: 0.0,
            look: Vec2::new(0.0, -Boom::AT_REST.elevation),
            boom: Boom::AT_REST,
            oil: 1.0,
            flare: 0.0,
            chill: 0.0,
            fires: [0.0; BEACONS.len()],
            dawn: 0.0,
            shades: shades::asleep(),
            place: None,
            outcome: None,
        }
    }

    /// The moment `share` of the way from this step to the `next`.
    pub fn blend(&self, next: &Self, share: f32) -> Self {
        Self {
            time: self.time.lerp(next.time, share),
            keeper: self.keeper.lerp(next.keeper, share),
            facing: self.facing.lerp(next.facing, share),
            stride: self.stride.lerp(next.stride, share),
            look: self.look.lerp(next.look, share),
            boom: self.boom.blend(next.boom, share),
            flare: self.flare.lerp(next.flare, share),
            fires: std::array::from_fn(|index| self.fires[index].lerp(next.fires[index], share)),
            shades: std::array::from_fn(|index| {
                self.shades[index].blend(next.shades[index], share)
            }),
            ..*next
        }
    }

    pub fn is_in(&self, place: Place) -> bool {
        self.place.is_some_and(|(own, _)| own == place)
    }

    pub fn beacons_lit(&self) -> usize {
        self.fires.iter().filter(|&&fire| fire > 0.0).count()
    }

    pub fn nearest_unlit(&self) -> Option<Beacon> {
        let unlit = BEACONS.into_iter().zip(self.fires).filter(|&(_, fire)| fire == 0.0);
        let metres = |beacon: &Beacon| beacon.place.distance(self.keeper.xz());
        unlit.map(|(beacon, _)| beacon).min_by(|a, b| metres(a).total_cmp(&metres(b)))
    }

    /// The flare's brightness, 0 to 1: it swells quickly and dies slowly.
    pub fn blaze(&self) -> f32 {
        ease(1.0, 0.85, self.flare) * ease(0.0, 0.7, self.flare)
    }

    /// Metres that the lantern lights.
    pub fn lantern_reach(&self) -> f32 {
        3.0 * ease(0.0, 0.03, self.oil) + 4.0 * self.oil + 5.0 * self.blaze()
    }
}
