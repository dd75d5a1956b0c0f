//! The zones between which a gradient fades: the best one at each of its two z faces.

use std::cmp::Reverse;

use super::{obb::Obb, zone_index::Rank, zone_map::ZoneMap};
use crate::scene::Aabb;

/// Metres from a gradient's face within which a zone is its neighbour.
const GAP: f32 = 1e-3;
/// Metres at the edges of that face that do not count.
const MARGIN: f32 = 1e-2;

/// A zone that touches a face. The best sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Neighbour {
    priority: Reverse<i32>,
    misses_center: bool,
    rank: Rank,
    pub zone: u32,
}

/// Holds every gradient that has a face within `reach`.
pub fn search_bounds(reach: Aabb) -> Aabb {
    Aabb::new(reach.min - GAP, reach.max + GAP)
}

/// One z face of a gradient.
pub struct Face<'a> {
    zones: &'a ZoneMap,
    gradient: u32,
    slab: Obb,
    center: Obb,
}

impl<'a> Face<'a> {
    /// The faces at min z and at max z.
    pub fn both(zones: &'a ZoneMap, gradient: u32) -> [Self; 2] {
        let bounds = &zones[gradient].shape.bounds;
        let slabs = bounds.z_faces(GAP, MARGIN);
        let centers = bounds.z_faces(GAP, f32::INFINITY);
        [0, 1].map(|side| Self { zones, gradient, slab: slabs[side], center: centers[side] })
    }

    /// Finds the best neighbour among all the zones.
    pub fn search(&self) -> Option<Neighbour> {
        // The best zone at the centre loses only to a higher priority, so most need no test.
        let at_center = self.best_at_center().and_then(|zone| self.contact(zone));
        self.zones.near(self.slab.world_bounds()).fold(at_center, |best, zone| {
            let could_win = best.is_none_or(|best| self.neighbour(zone, true) < best);
            if could_win { better(best, self.contact(zone)) } else { best }
        })
    }

    /// The best neighbour once `changed` has moved, come or gone, given the best before that.
    /// It searches only if that zone was the best, and is now worse.
    pub fn update(&self, best: Option<Neighbour>, changed: u32) -> Option<Neighbour> {
        let contact = self.contact(changed);
        let winner = better(best, contact);
        let is_outdated = winner != contact && winner.is_some_and(|best| best.zone == changed);
        if is_outdated { self.search() } else { winner }
    }

    fn best_at_center(&self) -> Option<u32> {
        let touches =
            |zone: u32| zone != self.gradient && self.zones[zone].shape.touches(&self.center);
        self.zones.best_near(self.center.world_bounds(), touches)
    }

    /// `zone` as a neighbour, if it is enabled and touches this face.
    fn contact(&self, zone: u32) -> Option<Neighbour> {
        let shape = &self.zones.get(zone)?.shape;
        (zone != self.gradient && shape.touches(&self.slab))
            .then(|| self.neighbour(zone, !shape.touches(&self.center)))
    }

    fn neighbour(&self, zone: u32, misses_center: bool) -> Neighbour {
        let rank = self.zones[zone].rank;
        Neighbour { priority: rank.priority, misses_center, rank, zone }
    }
}

fn better(a: Option<Neighbour>, b: Option<Neighbour>) -> Option<Neighbour> {
    a.into_iter().chain(b).min()
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;
    use crate::scene::{Scene, Transform, Zone};

    /// On a coarse grid, so that faces meet, boxes nest and ranks tie.
    fn any_zone(random: &mut fastrand::Rng) -> Zone {
        let mut steps = |most: u8| Vec3::from_array([(); 3].map(|()| random.u8(..most).into()));
        let position = steps(6);
        let size = 2.0 * (steps(4) + 1.0);
        let turn = Quat::from_rotation_y([0.0, 0.0, 0.6][random.usize(..3)]);
        Zone::new(Transform::at(position).with_rotation(turn), size)
            .with_priority(random.i32(0..8) / 6)
            .with_gradient(random.bool())
    }

    #[test]
    fn through_random_edits_each_face_has_the_best_of_all_the_zones_that_touch_it() {
        let random = &mut fastrand::Rng::with_seed(1);
        let (mut scene, mut map, mut zones) = (Scene::new(), ZoneMap::default(), Vec::new());
        let mut off_center = 0;
        for round in 0..600 {
            for _ in 0..random.usize(1..5) {
                let zone = any_zone(random);
                let index = random.usize(..zones.len().max(1));
                match if zones.len() < 24 { 0 } else { random.u8(..4) } {
                    0 => zones.push(scene.add(zone).unwrap()),
                    1 => _ = scene.remove(zones.swap_remove(index)).unwrap(),
                    2 => _ = scene.replace(zones[index], zone).unwrap(),
                    _ => scene.edit(zones[index], |zone| zone.enabled ^= true).unwrap(),
                }
            }
            map.sync(&scene);
            let numbers = || zones.iter().map(|zone| zone.slot + 1);
            for gradient in numbers().filter(|&zone| map.is_gradient(zone)) {
                let best = Face::both(&map, gradient)
                    .map(|face| numbers().filter_map(|zone| face.contact(zone)).min());
                let want = best.map(|best| best.map_or(gradient, |best| best.zone));
                assert_eq!(map.neighbours(gradient), want, "round {round}");
                off_center += best.iter().flatten().filter(|best| best.misses_center).count();
            }
        }
        assert!(off_center > 1000, "{off_center}");
    }
}
