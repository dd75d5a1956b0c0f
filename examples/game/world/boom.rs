//! The camera's boom, which keeps it on this side of walls, and over the hills and their fog.

use zonelight::{
    Camera, Projection,
    glam::{FloatExt, Vec2, Vec3, Vec3Swizzles},
};

use super::{Place, STEP, State, beacons::BEACONS, island};
use crate::math::{heading, lift};

/// Metres from the keeper's feet to the boom's pivot.
const PIVOT_HEIGHT: f32 = 1.5;
/// Metres long: in the open, in the cave and the lake, indoors, and in front of a pillar.
const LONGEST: f32 = 9.0;
const MIDDLING: f32 = 5.0;
const SHORT: f32 = 3.4;
const SHORTEST: f32 = 2.0;
/// Metres over the fog's floor that the boom keeps, once it has left the lantern's pool.
const CLEARANCE: f32 = island::FOG_TOP + 0.3;
/// Metres along the boom over which its clearance grows to that.
const CLEARANCE_RAMP: f32 = 6.75;
/// Radians.
const STEEPEST: f32 = 1.4;
/// Metres ahead at which a slope is measured.
const FORESIGHT: f32 = 6.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Boom {
    /// Metres.
    pub length: f32,
    /// Radians above level.
    pub elevation: f32,
    /// Radians by which the slope of the land has raised it from where the player put it.
    lean: f32,
}

impl Boom {
    pub const AT_REST: Self = Self { length: LONGEST, elevation: 0.24, lean: 0.0 };

    pub fn blend(self, next: Self, share: f32) -> Self {
        Self {
            length: self.length.lerp(next.length, share),
            elevation: self.elevation.lerp(next.elevation, share),
            ..next
        }
    }
}

impl State {
    pub fn camera(&self) -> Camera {
        let target = self.keeper + Vec3::Y * (PIVOT_HEIGHT + 0.17 * self.boom.length);
        Camera::looking_at(self.on_boom(self.boom.length, self.boom.elevation), target)
            .with_projection(Projection::Perspective(55f32.to_radians()))
    }

    /// Turns the camera by `look`, and then moves it out of whatever is in its way.
    pub(super) fn swing_boom(&mut self, look: Vec2) {
        self.look += look;
        self.look.y = self.look.y.clamp(-1.0, -0.05);
        let wanted = self.wanted_length();
        let haste = if wanted < self.boom.length { 6.0 } else { 2.5 };
        let length = self.boom.length.lerp(wanted, haste * STEP);

        // It sinks slowly to look up a slope, and rises at once to clear one.
        let chosen = -self.look.y;
        let settled = chosen + self.boom.lean.lerp(-self.climb_ahead(), 2.0 * STEP);
        let elevation = self.least_clear_elevation(length, settled);

        // It may trail the keeper out of a door, but not reach back in through one.
        let is_outside = !island::is_roofed(self.on_boom(0.0, elevation));
        let to_wall = tenths_up_to(length).find(|&metres| {
            let point = self.on_boom(metres, elevation);
            island::is_solid(point) || (is_outside && metres > SHORT && island::is_roofed(point))
        });
        self.boom = Boom { length: to_wall.unwrap_or(length), elevation, lean: elevation - chosen };
    }

    /// What suits the place, or less to stay in front of a pillar.
    fn wanted_length(&self) -> f32 {
        let suited = match self.place {
            Some((Place::Lodge | Place::Mouth | Place::Tunnel, _)) => SHORT,
            Some((Place::Cave | Place::Lake, _)) => MIDDLING,
            _ => LONGEST,
        };
        let is_blocked = |&metres: &f32| is_by_pillar(self.on_boom(metres, self.boom.elevation));
        let to_pillar = tenths_up_to(suited).filter(|&metres| metres >= SHORTEST).find(is_blocked);
        to_pillar.unwrap_or(suited)
    }

    /// The point `metres` along a boom at `elevation`.
    fn on_boom(&self, metres: f32, elevation: f32) -> Vec3 {
        let way = lift(-heading(self.look.x) * elevation.cos(), elevation.sin());
        self.keeper + Vec3::Y * PIVOT_HEIGHT + way * metres
    }

    /// Radians by which the land rises in front of the camera, or 0 if it falls.
    fn climb_ahead(&self) -> f32 {
        let ahead = self.keeper.xz() + heading(self.look.x) * FORESIGHT;
        let rise = island::height(ahead) - self.keeper.y.max(0.0);
        (rise / FORESIGHT).max(0.0).atan()
    }

    /// `least`, or as little more as lifts the boom clear.
    fn least_clear_elevation(&self, length: f32, least: f32) -> f32 {
        if self.is_clear(length, least) {
            return least;
        }
        let (mut blocked, mut clear) = (least, STEEPEST);
        for _ in 0..12 {
            let middle = blocked.midpoint(clear);
            *if self.is_clear(length, middle) { &mut clear } else { &mut blocked } = middle;
        }
        clear
    }

    fn is_clear(&self, length: f32, elevation: f32) -> bool {
        const SAMPLES: usize = 8;
        // The camera follows a diver down through the fog on the water.
        let sunk = (-self.keeper.y).max(0.0);
        (1..=SAMPLES).all(|sample| {
            let metres = length * sample as f32 / SAMPLES as f32;
            let point = self.on_boom(metres, elevation);
            let floor = island::height(point.xz()).max(island::fog_floor(point.xz()) - sunk);
            point.y > floor + CLEARANCE * (metres / CLEARANCE_RAMP).min(1.0)
        })
    }
}

/// The metres along a boom of `length` at which it is tested.
fn tenths_up_to(length: f32) -> impl Iterator<Item = f32> {
    (4..).map(|tenths| tenths as f32 / 10.0).take_while(move |&metres| metres < length)
}

/// Whether a beacon, its flame or a column of the shrine is close enough to `point` to fill a view.
fn is_by_pillar(point: Vec3) -> bool {
    const BEACON_BERTH: f32 = 1.7;
    const COLUMN_BERTH: f32 = 1.0;
    const FLAME_TOP: f32 = 6.5;
    let by_beacon = BEACONS.iter().any(|beacon| {
        point.xz().distance(beacon.place) < BEACON_BERTH
            && point.y < island::height(beacon.place) + FLAME_TOP
            && (beacon.place != island::LAKE || point.y < 0.0)
    });
    let by_column = island::COLUMN_HEIGHTS.iter().enumerate().any(|(index, height)| {
        let from_foot = point - island::column(index);
        from_foot.xz().length() < COLUMN_BERTH && from_foot.y < height + COLUMN_BERTH
    });
    by_beacon || by_column
}
