//! Where the beacons stand, and how near is near enough to light one.

use zonelight::glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::island::{self, CAVE, LAKE, STACK};

/// Metres from a beacon to the ring about it. A keeper inside the ring lights it.
pub const RING_RADIUS: f32 = 3.2;
/// The most metres that the keeper's feet may then be above the beacon's.
const HIGHEST_REACH: f32 = 2.5;

#[derive(Clone, Copy)]
pub struct Beacon {
    pub name: &'static str,
    pub place: Vec2,
    /// Metres that its fire clears of fog.
    pub pool: f32,
}

pub const BEACONS: [Beacon; 5] = [
    Beacon { name: "hill", place: island::HILL, pool: 13.0 },
    Beacon { name: "marsh", place: vec2(-43.0, 5.0), pool: 19.0 },
    Beacon { name: "cave", place: vec2(CAVE.x, CAVE.z), pool: 9.0 },
    Beacon { name: "lake", place: LAKE, pool: 19.0 },
    Beacon { name: "stack", place: STACK, pool: 6.0 },
];

/// What is left to do to light a beacon. The rules and the HUD both go by it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Approach {
    /// So many metres to the ring.
    Walk(f32),
    /// The keeper is over the ring, so many metres too high.
    Dive(f32),
    Arrived,
}

impl Beacon {
    pub fn approach(&self, keeper: Vec3) -> Approach {
        let across = keeper.xz().distance(self.place) - RING_RADIUS;
        let down = keeper.y - island::height(self.place) - HIGHEST_REACH;
        if across > 0.0 {
            Approach::Walk(across)
        } else if down > 0.0 {
            Approach::Dive(down)
        } else {
            Approach::Arrived
        }
    }
}
