//! The goal, the oil, a compass and the controls.

use zonelight::{
    glam::{UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec4},
    standalone::Overlay,
};

use super::pen::{Pen, Type};
use crate::{
    Result,
    math::{ease, turn_to},
    world::{
        Outcome, Place, State,
        beacons::{Approach, BEACONS, Beacon},
    },
};

const PAPER: Vec4 = vec4(0.96, 0.94, 0.88, 1.0);
const FLAME: Vec4 = vec4(1.0, 0.7, 0.28, 1.0);
const ALARM: Vec4 = vec4(1.0, 0.33, 0.24, 1.0);
/// Metres from a ring at which the compass starts to speak of it.
const RING_IN_SIGHT: f32 = 10.0;
const CONTROLS: &str = "WASD  walk       Q, E or drag  turn       Space  flare or dive       \
    P  pause       R  restart       V  debug views       F12  capture       Esc  quit";

pub struct Hud {
    pen: Pen,
}

/// Pixels a point, in eighths so that a resize seldom needs new glyphs.
fn zoom(size: UVec2) -> f32 {
    let fit = (size.as_vec2() / vec2(1120.0, 660.0)).min_element();
    ((fit * 8.0).floor() / 8.0).clamp(0.25, 4.0)
}

impl Hud {
    pub fn new(size: UVec2) -> Result<Self> {
        Ok(Self { pen: Pen::new(zoom(size))? })
    }

    pub fn draw(
        &mut self,
        size: UVec2,
        state: &State,
        paused: bool,
        notice: &str,
    ) -> Result<&Overlay> {
        if self.pen.zoom != zoom(size) {
            *self = Self::new(size)?;
        }
        self.pen.overlay.clear();
        let screen = size.as_vec2() / self.pen.zoom;
        if state.chill > 0.0 {
            self.pen.rectangle(Vec2::ZERO, screen, vec4(0.25, 0.1, 0.45, 0.45 * state.chill))?;
        }
        self.gauges(state)?;
        self.compass(state, screen.x / 2.0)?;

        let (title, line, opacity) = banner(state, paused);
        let (middle, color) = (screen * vec2(0.5, 0.26), PAPER.with_w(opacity));
        self.pen.text(title, Type::Large, middle, 0.5, color)?;
        self.pen.text(line, Type::Small, middle + Vec2::Y * 32.0, 0.5, color)?;
        let foot = vec2(screen.x / 2.0, screen.y - 18.0);
        self.pen.text(notice, Type::Small, foot - Vec2::Y * 34.0, 0.5, FLAME)?;
        self.pen.text(CONTROLS, Type::Small, foot, 0.5, PAPER.with_w(0.7))?;
        Ok(&self.pen.overlay)
    }

    fn gauges(&mut self, state: &State) -> Result {
        let goal = format!("Light the beacons: {} of {}", state.beacons_lit(), BEACONS.len());
        self.pen.text(&goal, Type::Small, vec2(26.0, 38.0), 0.0, PAPER)?;
        self.pen.text("Oil", Type::Small, vec2(26.0, 64.0), 0.0, PAPER)?;
        let (corner, bar) = (vec2(58.0, 54.0), vec2(160.0, 9.0));
        let color = if state.oil < 0.25 { ALARM } else { FLAME };
        self.pen.rectangle(corner - 2.0, bar + 4.0, Vec4::W * 0.5)?;
        self.pen.rectangle(corner, bar * vec2(state.oil, 1.0), color)
    }

    /// A mark for each beacon, by its bearing. The nearest unlit one has directions.
    fn compass(&mut self, state: &State, middle: f32) -> Result {
        const HALF_WIDTH: f32 = 220.0;
        let line = vec2(middle - HALF_WIDTH, 32.0);
        self.pen.rectangle(line, vec2(2.0 * HALF_WIDTH, 1.0), PAPER.with_w(0.3))?;
        let mark = |beacon: Beacon| {
            let bearing = turn_to(state.look.x, beacon.place - state.keeper.xz());
            vec2(middle - (bearing / 1.6).clamp(-1.0, 1.0) * HALF_WIDTH, line.y)
        };
        for (beacon, fire) in BEACONS.into_iter().zip(state.fires) {
            let color = if fire > 0.0 { FLAME } else { PAPER.with_w(0.6) };
            self.pen.diamond(mark(beacon), 5.0, color)?;
        }
        if let Some(beacon) = state.nearest_unlit() {
            let (at, label) = (mark(beacon), directions(beacon, state.keeper));
            self.pen.diamond(at, 8.0, PAPER)?;
            self.pen.text(&label, Type::Small, at + Vec2::Y * 28.0, 0.5, PAPER)?;
        }
        Ok(())
    }
}

/// What is left to do to light `beacon`. Metres are rounded up, so they never read 0 too soon.
fn directions(beacon: Beacon, keeper: Vec3) -> String {
    let name = beacon.name;
    match beacon.approach(keeper) {
        Approach::Walk(metres) if metres > RING_IN_SIGHT => format!("{name}, {} m", metres.ceil()),
        Approach::Walk(metres) => format!("{name}: {} m to the ring", metres.ceil()),
        Approach::Dive(metres) => format!("{name}: hold Space to dive, {} m", metres.ceil()),
        Approach::Arrived => name.to_owned(),
    }
}

/// A title, the line under it, and their opacity.
fn banner(state: &State, paused: bool) -> (&'static str, &'static str, f32) {
    let (title, line) = match state.outcome {
        _ if paused => return ("Paused", "P goes on.", 1.0),
        Some(Outcome::Won) => return ("Dawn", "Every beacon burns. R plays again.", state.dawn),
        Some(Outcome::Lost) => return ("The lantern is out", "R tries again.", 1.0),
        None => match state.place.map(|(place, _)| place) {
            Some(Place::Lodge) => ("The Lodge", "Your lantern fills, and no shade comes in."),
            Some(Place::Tunnel) => ("The Tunnel", "Something glows ahead."),
            Some(Place::Cave) => ("The Cave", "The shades do not follow you here."),
            Some(Place::Marsh) => ("The Marsh", "The going is slow."),
            Some(Place::Lake) => ("The Lake", "Hold Space to dive."),
            Some(Place::Rim) => ("The Rim", "No moon shines here, and the shades are quick."),
            Some(Place::Bridge) => ("The Bridge", "No shade dares cross."),
            Some(Place::Mouth) | None => {
                let line =
                    "Step into each beacon's ring before the oil runs out. Flare at the shades.";
                return ("Last Light", line, ease(8.0, 6.0, state.time));
            }
        },
    };
    let since = state.place.map_or(0.0, |(_, arrived)| state.time - arrived);
    (title, line, ease(0.0, 0.5, since) * ease(4.0, 3.0, since))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{math::lift, world::beacons::RING_RADIUS};

    #[test]
    fn the_compass_counts_down_to_the_ring_and_then_to_the_dive() {
        let lake = BEACONS[3];
        let afloat = |metres: f32| lift(lake.place + Vec2::X * (RING_RADIUS + metres), -1.1);
        assert_eq!(directions(lake, afloat(11.5)), "lake, 12 m");
        assert_eq!(directions(lake, afloat(0.1)), "lake: 1 m to the ring");
        assert!(directions(lake, afloat(-0.1)).starts_with("lake: hold Space to dive"));
    }
}
