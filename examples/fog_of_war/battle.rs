//! The units: they march, keep apart, and strike at the enemies that their team can see.

use std::rc::Rc;

use zonelight::{
    Canvas, Object, ObjectId, Scene, Transform,
    glam::{Vec2, Vec3, Vec3Swizzles},
};

use crate::{
    Result,
    fog::{self, Eyes, Fog},
    land,
    paths::{Grid, Route},
    scenery,
};

/// Seconds.
pub const STEP: f32 = 1.0 / 15.0;
/// Metres a second.
const SPEED: f32 = 7.0;
/// Metres that two units keep between their middles, and over which one can strike.
const SPACING: f32 = 1.15;
const REACH: f32 = 3.0;
/// The share of a unit's health that one enemy takes each second.
const DAMAGE: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Team {
    Blue,
    Red,
}

impl Team {
    pub const BOTH: [Self; 2] = [Self::Blue, Self::Red];

    pub fn enemy(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// Its cameras' and its masks'.
    pub fn view_mask(self) -> u32 {
        1 << self as u32
    }

    /// The sign of x on its side of the ravine.
    pub fn side(self) -> f32 {
        [-1.0, 1.0][self as usize]
    }

    /// Linear RGB.
    pub fn color(self) -> Vec3 {
        [Vec3::new(0.04, 0.26, 1.0), Vec3::new(0.95, 0.05, 0.03)][self as usize]
    }
}

#[derive(Clone)]
struct Order {
    route: Rc<Route>,
    /// Metres from the goal at which the unit stops, so that all who were sent find room.
    halt: f32,
}

pub struct Unit {
    pub team: Team,
    pub object: ObjectId,
    pub feet: Vec3,
    pub is_selected: bool,
    /// Where it stood a step ago.
    last_feet: Vec3,
    health: f32,
    order: Option<Order>,
    eyes: Eyes,
    /// Where those are.
    looked_from: Vec3,
}

pub struct Battle {
    pub scene: Scene,
    pub fog: Fog,
    pub units: Vec<Unit>,
    grid: Grid,
    /// Metres that a unit walks before its sight follows.
    sight_lag: f32,
}

impl Battle {
    pub fn new(units_a_team: usize) -> Result<Self> {
        let mut scene = Scene::new();
        scenery::build(&mut scene)?;
        let mut fog = Fog::new(&mut scene)?;
        let pawn = scene.add(scenery::pawn())?;
        let mut units = Vec::new();
        for team in Team::BOTH {
            let paint = scene.add(scenery::paint_of(team))?;
            for number in 0..units_a_team {
                // A sunflower's spiral.
                let place = Vec2::from_angle(2.4 * number as f32) * 0.72 * (number as f32).sqrt();
                let feet = land::surface((land::CAMP + place) * team.side());
                // Its own sight keeps it lit for its own team.
                let pawn = Object::new(pawn, paint, Transform::at(feet)).with_hide_in_dark(true);
                let (object, mut eyes) = (scene.add(pawn)?, Eyes::default());
                fog.enlist(team, object);
                fog.look_from(&mut scene, team, &mut eyes, feet)?;
                units.push(Unit {
                    team,
                    object,
                    feet,
                    is_selected: false,
                    last_feet: feet,
                    health: 1.0,
                    order: None,
                    eyes,
                    looked_from: feet,
                });
            }
        }
        fog.update(&mut scene)?;
        Ok(Self { scene, fog, units, grid: Grid::new(), sight_lag: 0.0 })
    }

    /// Leaves out what a software device cannot afford.
    pub fn spare_the_device(&mut self) -> Result {
        self.sight_lag = 2.0;
        let scene = &mut self.scene;
        for mask in Team::BOTH.into_iter().flat_map(|team| self.fog.of(team).masks) {
            scene.edit(mask, |mask| {
                mask.ground_fog = None;
                mask.source = Canvas::new((1.25 * land::SIZE).as_uvec2()).into();
            })?;
        }
        Ok(scene.set_settings(scene.settings().with_antialias(false))?)
    }

    /// Sends a team's selected units to `goal`.
    pub fn order(&mut self, team: Team, goal: Vec3) {
        let is_sent = |unit: &Unit| unit.team == team && unit.is_selected;
        let count = self.units.iter().filter(|unit| is_sent(unit)).count();
        let order = Order {
            route: Rc::new(self.grid.route_to(goal)),
            halt: 0.7 * SPACING * (count as f32).sqrt(),
        };
        for unit in self.units.iter_mut().filter(|unit| is_sent(unit)) {
            unit.order = Some(order.clone());
        }
    }

    /// Shows the units `share` of the way through the last step.
    pub fn pose(&mut self, share: f32) -> Result {
        for unit in self.units.iter().filter(|unit| unit.feet != unit.last_feet) {
            let feet = unit.last_feet.lerp(unit.feet, share);
            self.scene.set_transform(unit.object, Transform::at(feet))?;
        }
        Ok(())
    }

    pub fn step(&mut self) -> Result {
        self.pose(1.0)?;
        for index in 0..self.units.len() {
            self.units[index].last_feet = self.units[index].feet;
            match self.target_of(&self.units[index]) {
                Some(enemy) => self.units[enemy].health -= DAMAGE * STEP,
                None => self.march(index)?,
            }
        }
        for mut unit in self.units.extract_if(.., |unit| unit.health <= 0.0) {
            self.scene.remove(unit.object)?;
            unit.eyes.iter_mut().try_for_each(|eye| fog::close(&mut self.scene, eye))?;
        }
        let settings = *self.scene.settings();
        self.scene.set_settings(settings.with_time(settings.time + f64::from(STEP)))?;
        self.fog.update(&mut self.scene)
    }

    fn target_of(&self, unit: &Unit) -> Option<usize> {
        let in_sight = &self.fog.of(unit.team).enemies_in_sight;
        self.units.iter().position(|other| {
            other.feet.distance_squared(unit.feet) < REACH * REACH
                && in_sight.contains(&other.object)
        })
    }

    fn march(&mut self, index: usize) -> Result {
        let feet = self.units[index].feet;
        let gaps = self.units.iter().map(|other| feet - other.feet);
        let crowding = gaps.filter(|gap| gap.length_squared() < SPACING * SPACING);
        let push: Vec2 =
            crowding.map(|gap| gap.xz().normalize_or_zero() * (SPACING - gap.length())).sum();

        let (grid, unit) = (&self.grid, &mut self.units[index]);
        unit.order.take_if(|order| {
            grid.spot_at(feet).is_none_or(|spot| order.route.metres_left(spot) <= order.halt)
        });
        let heading = unit.order.as_ref().map_or(Vec2::ZERO, |it| grid.heading(&it.route, feet));
        let step = (heading * SPEED * STEP + 0.5 * push).clamp_length_max(SPEED * STEP);
        // A unit at rest changes nothing, so its sight is not traced again.
        if step.length() < 0.04 {
            return Ok(());
        }
        // Against a wall or a cliff, it slides.
        let steps = [step, step * Vec2::X, step * Vec2::Y];
        unit.feet = steps.into_iter().find_map(|step| grid.walk(feet, step)).unwrap_or(feet);
        self.scene.set_transform(unit.object, Transform::at(unit.feet))?;
        if unit.feet.distance(unit.looked_from) <= self.sight_lag {
            return Ok(());
        }
        unit.looked_from = unit.feet;
        self.fog.look_from(&mut self.scene, unit.team, &mut unit.eyes, unit.feet)
    }
}
