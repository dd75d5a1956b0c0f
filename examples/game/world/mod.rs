//! The simulation. It moves in fixed steps, and asks the scene's zones and mask, on the CPU, the
//! same questions that the shaders answer.

pub mod beacons;
mod boom;
pub mod bridge;
pub mod island;
mod places;
mod pools;
mod shades;
mod state;
#[cfg(test)]
mod tests;
pub mod woods;

use zonelight::{
    Crossing, Queries, Scene, ZoneWatcher,
    glam::{Vec2, Vec3, Vec3Swizzles},
};

use self::{
    beacons::{Approach, BEACONS},
    woods::Tree,
};
pub use self::{
    places::{Place, Places},
    pools::{Pools, Storey},
    state::{Input, Outcome, State},
};
use crate::{
    Result,
    math::{heading, lift, turn_to},
};

/// Seconds.
pub const STEP: f32 = 1.0 / 60.0;
/// Metres a second.
const WALKING_SPEED: f32 = 4.8;
/// Seconds that a full lantern burns.
const OIL_SECONDS: f32 = 80.0;
const FLARE_COST: f32 = 0.03;
/// The oil that lighting a beacon gives back.
const BEACON_OIL: f32 = 0.25;
/// The y of a swimmer's feet.
const AFLOAT: f32 = -1.1;

pub struct World {
    pub state: State,
    pub places: Places,
    pub pools: Pools,
    pub woods: Vec<Tree>,
    queries: Queries,
    watcher: ZoneWatcher,
    random: fastrand::Rng,
}

impl World {
    /// Adds the island's zones and mask to `scene`.
    pub fn new(scene: &mut Scene) -> Result<Self> {
        Ok(Self {
            state: State::new(),
            places: Places::new(scene)?,
            pools: Pools::new(scene, Storey::Ground)?,
            woods: woods::plant(),
            queries: Queries::new(),
            watcher: ZoneWatcher::new(),
            random: fastrand::Rng::with_seed(1),
        })
    }

    pub fn restart(&mut self) {
        (self.state, self.watcher) = (State::new(), ZoneWatcher::new());
    }

    pub fn step(&mut self, scene: &mut Scene, input: Input) -> Result {
        let has_lost = self.state.outcome == Some(Outcome::Lost);
        let input = if has_lost { Input { look: input.look, ..Input::default() } } else { input };
        self.state.time += STEP;
        self.walk(input);
        self.state.swing_boom(input.look);
        self.burn(input.act);
        self.pools.paint(scene, &self.state)?;

        let query = self.queries.of(scene);
        for event in self.watcher.update(query, self.state.keeper + Vec3::Y * 0.9) {
            let entered =
                self.places.place(event.zone).filter(|_| event.crossing == Crossing::Enter);
            self.state.place = entered.map(|place| (place, self.state.time));
        }
        shades::step(&mut self.state, query, &self.places, &mut self.random);
        Ok(())
    }

    fn walk(&mut self, input: Input) {
        let state = &mut self.state;
        let is_wet = state.is_in(Place::Marsh) || state.is_in(Place::Lake);
        let ahead = heading(state.look.x);
        let wish = ahead * input.walk.y + ahead.perp() * input.walk.x;
        let speed = WALKING_SPEED * if is_wet { 0.72 } else { 1.0 };
        state.velocity = state.velocity.lerp(wish * speed, 10.0 * STEP);
        if wish != Vec2::ZERO {
            state.facing += turn_to(state.facing, wish) * 12.0 * STEP;
        }

        // Swerving further and further slides the keeper round whatever is in the way.
        let (from, stride) = (state.keeper.xz(), state.velocity * STEP);
        let swerves = [0f32, 0.5, -0.5, 1.0, -1.0, 1.4, -1.4].into_iter();
        let to = swerves
            .map(|angle| from + Vec2::from_angle(angle).rotate(stride) * angle.cos())
            .find(|&to| island::is_walkable(to, &self.woods))
            .unwrap_or(from);
        state.stride += from.distance(to);

        let rise = if input.act { -3.0 } else { 1.6 };
        let swimming = (state.keeper.y + rise * STEP).min(AFLOAT);
        state.keeper = lift(to, swimming.max(island::footing(to)));
    }

    /// Burns the oil, tends the fires, and decides the game.
    fn burn(&mut self, act: bool) {
        let state = &mut self.state;
        state.chill = (state.chill - 1.5 * STEP).max(0.0);
        state.flare = (state.flare - STEP).max(0.0);
        for fire in state.fires.iter_mut().filter(|fire| **fire > 0.0) {
            *fire = (*fire + STEP / 2.5).min(1.0);
        }
        match state.outcome {
            Some(Outcome::Won) => state.dawn = (state.dawn + STEP / 10.0).min(1.0),
            Some(Outcome::Lost) => {}
            None => {
                if act && state.flare == 0.0 && !state.is_in(Place::Lake) && state.oil > FLARE_COST
                {
                    (state.flare, state.oil) = (1.0, state.oil - FLARE_COST);
                }
                state.oil +=
                    STEP * if state.is_in(Place::Lodge) { 0.4 } else { -1.0 / OIL_SECONDS };
                for (fire, beacon) in state.fires.iter_mut().zip(BEACONS) {
                    if *fire == 0.0 && beacon.approach(state.keeper) == Approach::Arrived {
                        (*fire, state.oil) = (f32::EPSILON, state.oil + BEACON_OIL);
                    }
                }
                state.oil = state.oil.clamp(0.0, 1.0);
                if state.beacons_lit() == BEACONS.len() {
                    state.outcome = Some(Outcome::Won);
                } else if state.oil == 0.0 {
                    state.outcome = Some(Outcome::Lost);
                }
            }
        }
    }
}
