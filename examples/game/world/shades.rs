//! The shades, which hunt in the dark and wither in the light.

use zonelight::{
    Query,
    glam::{FloatExt, Vec2, Vec3Swizzles},
};

use super::{Place, Places, STEP, State, island};
use crate::math::{between, heading, lift};

pub const COUNT: usize = 6;
/// Metres a second in the dark.
const SPEED: f32 = 3.6;
/// Seconds of light that a shade survives: enough to cross a dwindling pool, but not a full one.
const ENDURANCE: f32 = 2.4;
/// The oil that a touch takes.
const THEFT: f32 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shade {
    pub position: Vec2,
    /// From 1 down to 0, at which it is gone.
    pub life: f32,
    /// The time at which it comes back.
    wakes: f32,
}

pub fn asleep() -> [Shade; COUNT] {
    let wakes = |index| 5.0 + 4.0 * index as f32;
    std::array::from_fn(|index| Shade { position: Vec2::ZERO, life: 0.0, wakes: wakes(index) })
}

impl Shade {
    pub fn blend(self, next: Self, share: f32) -> Self {
        if self.life <= 0.0 {
            return next;
        }
        Self { position: self.position.lerp(next.position, share), ..next }
    }
}

pub fn step(state: &mut State, query: Query<'_>, places: &Places, random: &mut fastrand::Rng) {
    let (keeper, blaze) = (state.keeper.xz(), state.blaze());
    let lit = |point: Vec2| query.lit(point).unwrap_or_default();
    let place = |point| places.place(query.zone_at(lift(point, island::height(point) + 1.0))?);
    let is_barred = |point| {
        matches!(
            place(point),
            Some(Place::Lodge | Place::Tunnel | Place::Cave | Place::Lake | Place::Bridge)
        )
    };
    let can_be_touched = state.outcome.is_none() && !is_barred(keeper);

    for shade in &mut state.shades {
        if shade.life <= 0.0 {
            let aside = between(random, -1.8, 1.8);
            let position = keeper + heading(state.facing + aside) * between(random, 15.0, 22.0);
            if state.time > shade.wakes && lit(position) == 0.0 && !is_barred(position) {
                *shade = Shade { position, life: 1.0, ..*shade };
            }
            continue;
        }
        let light = lit(shade.position);
        let haste = if place(shade.position) == Some(Place::Rim) { 1.4 } else { 1.0 };
        let pace = SPEED * haste * 1f32.lerp(0.6, light);
        let next = shade.position.move_towards(keeper, pace * STEP);
        if !is_barred(next) {
            shade.position = next;
        }
        shade.life -= STEP * (light * (1.0 + 12.0 * blaze) / ENDURANCE + state.dawn);

        let distance = shade.position.distance(keeper);
        let touches = can_be_touched && distance < 0.9;
        if touches {
            (state.oil, state.chill) = ((state.oil - THEFT).max(0.0), 1.0);
        }
        if touches || distance > 30.0 {
            shade.life = 0.0;
        }
        shade.wakes = state.time + between(random, 5.0, 10.0);
    }
}
