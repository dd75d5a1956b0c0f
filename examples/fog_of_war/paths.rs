//! Where a unit can walk: a grid of square metres, with a second level for the bridge.

use std::{cmp::Reverse, collections::BinaryHeap};

use zonelight::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::land;

const CELLS: [u32; 2] = [land::SIZE.x as u32, land::SIZE.y as u32];
/// Metres that a unit can climb from one cell to the next.
const STEP_UP: f32 = 0.85;
const STEEPEST: f32 = 0.8;
/// Metres that a unit keeps from a wall.
const CLEARANCE: f32 = 0.9;
/// Of a step along an axis, and of a diagonal one.
const COSTS: [u32; 2] = [5, 7];

/// A place to stand: twice a cell's index, and one more on the bridge.
pub type Spot = usize;

pub struct Grid {
    /// By spot. `None` where nobody can stand.
    places: Vec<Option<Vec3>>,
}

/// The cost of the way to one goal, by spot.
pub struct Route {
    costs: Vec<u32>,
}

impl Route {
    pub fn metres_left(&self, spot: Spot) -> f32 {
        self.costs[spot] as f32 / COSTS[0] as f32
    }
}

impl Grid {
    pub fn new() -> Self {
        let places = land::texel_centers(CELLS).flat_map(|point| {
            let deck = land::has_bridge(point).then(|| land::surface(point));
            let ground = Vec3::new(point.x, land::height(point), point.y);
            let is_clear = land::slope(point).length() < STEEPEST
                && land::distance_to_barrier(point) > CLEARANCE
                && deck.is_none_or(|deck| deck.y - ground.y > 2.5);
            [is_clear.then_some(ground), deck]
        });
        Self { places: places.collect() }
    }

    /// The spot in the cell under `point` that a unit at its y can step to.
    pub fn spot_at(&self, point: Vec3) -> Option<Spot> {
        let cell = (point.xz() + land::SIZE / 2.0).floor().as_ivec2();
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.as_uvec2().cmplt(CELLS.into()).all();
        let first = is_inside.then(|| 2 * (cell.y * CELLS[0] as i32 + cell.x) as usize)?;
        let is_near = |place: Vec3| (place.y - point.y).abs() <= STEP_UP;
        (first..first + 2).find(|&spot| self.places[spot].is_some_and(is_near))
    }

    /// Where a unit at `from` stands once it has taken `step`, if it can.
    pub fn walk(&self, from: Vec3, step: Vec2) -> Option<Vec3> {
        let to = from.xz() + step;
        let level = self.places[self.spot_at(from)?]?.y;
        let spot = self.spot_at(Vec3::new(to.x, level, to.y))?;
        let y = if spot % 2 == 1 { land::DECK_HEIGHT } else { land::height(to) };
        Some(Vec3::new(to.x, y, to.y))
    }

    /// Each with the cost of the step. None cuts a corner.
    fn neighbours(&self, spot: Spot) -> impl Iterator<Item = (Spot, u32)> {
        let place = self.places[spot].unwrap_or_default();
        let toward = move |x: f32, z: f32| self.spot_at(place + Vec3::new(x, 0.0, z));
        let steps =
            (0..9).filter(|&it| it != 4).map(|it| [it % 3 - 1, it / 3 - 1].map(|n| n as f32));
        steps.filter_map(move |[x, z]| {
            toward(x, 0.0).and(toward(0.0, z))?;
            Some((toward(x, z)?, COSTS[usize::from(x != 0.0 && z != 0.0)]))
        })
    }

    /// To the spot that is nearest to `goal`, by Dijkstra's method.
    pub fn route_to(&self, goal: Vec3) -> Route {
        let distance = |spot: &Spot| self.places[*spot].map_or(f32::MAX, |it| it.distance(goal));
        let nearest = (0..self.places.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let mut costs = vec![u32::MAX; self.places.len()];
        let mut open = BinaryHeap::from_iter(nearest.map(|spot| Reverse((0, spot))));
        while let Some(Reverse((cost, spot))) = open.pop() {
            if cost < costs[spot] {
                costs[spot] = cost;
                let unreached = self.neighbours(spot).filter(|&(next, _)| costs[next] == u32::MAX);
                open.extend(unreached.map(|(next, step)| Reverse((cost + step, next))));
            }
        }
        Route { costs }
    }

    /// The way to go from `point`. Zero if there is none.
    pub fn heading(&self, route: &Route, point: Vec3) -> Vec2 {
        let next = self.spot_at(point).and_then(|spot| {
            let nearer = self.neighbours(spot).filter(|it| route.costs[it.0] < route.costs[spot]);
            nearer.min_by_key(|&(next, step)| route.costs[next] + step)
        });
        let place = next.and_then(|(next, _)| self.places[next]);
        place.map_or(Vec2::ZERO, |place| (place - point).xz().normalize_or_zero())
    }
}
