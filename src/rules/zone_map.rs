//! A scene's zones, placed and indexed, kept in step with it one change at a time.

use glam::Vec3;

use super::{
    zone_box::{Point, Rank, Solid, ZoneBox},
    zone_index::{Footprint, ZoneIndex},
};
use crate::scene::{
    Aabb, Object, Scene, Zoning,
    changes::{ChangeLog, Cursor},
};

/// Zones go by number here and in the shaders: one more than their slot, and this for the default.
pub const DEFAULT_ZONE: u32 = 0;
/// How many zones blend at one point.
pub const LAYERS: usize = 4;

/// Metres from a gradient's face within which a zone is its neighbour.
const NEIGHBOUR_GAP: f32 = 1e-3;
/// Metres at the edges of that face that do not count.
const NEIGHBOUR_MARGIN: f32 = 1e-2;
/// With more changes than this, and than a quarter of the zones, sorting afresh is quicker.
const BULK_CHANGES: usize = 1024;

/// All that decides which objects lie in an enabled zone, and what masks they get.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placed {
    pub shape: ZoneBox,
    pub rank: Rank,
    pub zone_mask: u32,
    lighting_masks: [u32; 2],
    gradient: bool,
}

/// The zones that blend at a point, best first. The weights sum to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Layers {
    pub zones: [u32; LAYERS],
    pub weights: [f32; LAYERS],
}

#[derive(Debug, Default)]
pub struct ZoneMap {
    pub index: ZoneIndex,
    /// Zones, by number, that were edited or whose neighbours changed.
    pub changes: ChangeLog,
    /// Where the last sync may have changed an object's zone or masks.
    pub disturbed: Option<Aabb>,
    /// The last sync rebuilt the index, so its stamps say nothing.
    pub rebuilt: bool,
    placed: Vec<Option<Placed>>,
    /// For a gradient, the zones at its min and max z faces.
    neighbours: Vec<[u32; 2]>,
    gradients: usize,
    cursor: Cursor,
    /// Scratch: zone numbers, and the bounds of each change.
    pending: Vec<u32>,
    regions: Vec<Aabb>,
}

impl ZoneMap {
    /// Catches up with `scene`, which must be the same one each time.
    #[profiling::function]
    pub fn sync(&mut self, scene: &Scene) {
        (self.disturbed, self.rebuilt) = (None, false);
        let changed = scene.zones.changes.most_since(self.cursor);
        if changed == 0 {
            return;
        }
        let span = scene.zones.span() as usize + 1;
        self.placed.resize(span, None);
        self.neighbours.resize(span, [DEFAULT_ZONE; 2]);
        self.index.begin_update();
        self.regions.clear();

        let bulk = changed > BULK_CHANGES.max(span / 4);
        for slot in scene.zones.changes.drain(&mut self.cursor) {
            let zone = scene.zones.entry(slot).filter(|(_, zone)| zone.enabled);
            let placed = zone.map(|(handle, zone)| Placed {
                shape: ZoneBox::of(zone),
                rank: Rank::of(zone, handle.serial),
                zone_mask: zone.zone_mask,
                lighting_masks: [zone.look.light_mask, zone.look.shadow_mask],
                gradient: zone.gradient,
            });
            self.changes.mark(slot + 1);
            self.place(slot + 1, placed, !bulk);
        }
        if bulk {
            self.rebuild(2 * span);
        }
        while let Some(cells) = self.index.wanted_room() {
            self.rebuild(cells);
        }
        self.disturbed = self.regions.iter().copied().reduce(Aabb::union);
        self.find_neighbours();
    }

    fn place(&mut self, zone: u32, new: Option<Placed>, update_index: bool) {
        let old = std::mem::replace(&mut self.placed[zone as usize], new);
        if old == new {
            return;
        }
        self.regions.extend([old, new].iter().flatten().map(|placed| placed.shape.reach()));
        self.gradients += usize::from(new.is_some_and(|new| new.gradient));
        self.gradients -= usize::from(old.is_some_and(|old| old.gradient));
        if !update_index {
            return;
        }
        let [from, to] = [old, new].map(|placed| placed.map(|placed| Footprint::of(placed.shape)));
        let rank = |zone| placed(&self.placed, zone).rank;
        if old.map(|old| old.rank) == new.map(|new| new.rank) {
            self.index.shift(zone, from.as_ref(), to.as_ref(), rank);
        } else {
            self.index.shift(zone, from.as_ref(), None, rank);
            self.index.shift(zone, None, to.as_ref(), rank);
        }
    }

    fn rebuild(&mut self, cells: usize) {
        let rank = |zone| placed(&self.placed, zone).rank;
        self.pending.clear();
        self.pending.extend(enabled(&self.placed));
        self.pending.sort_unstable_by_key(|&zone| rank(zone));
        self.index.clear(cells);
        for &zone in &self.pending {
            let footprint = Footprint::of(placed(&self.placed, zone).shape);
            self.index.shift(zone, None, Some(&footprint), rank);
        }
        self.rebuilt = true;
    }

    /// Finds the neighbours of each gradient that lies near a change.
    fn find_neighbours(&mut self) {
        if self.gradients == 0 {
            return;
        }
        let mut pending = std::mem::take(&mut self.pending);
        pending.clear();
        let is_gradient = |&zone: &u32| self[zone].gradient;
        if self.rebuilt {
            pending.extend(enabled(&self.placed).filter(is_gradient));
        } else {
            for region in &self.regions {
                let region = Aabb::new(region.min - NEIGHBOUR_GAP, region.max + NEIGHBOUR_GAP);
                pending.extend(self.near(region).filter(is_gradient));
            }
            pending.sort_unstable();
            pending.dedup();
        }
        for &zone in &pending {
            let shape = self[zone].shape;
            let found = [shape.min.z, shape.max.z].map(|face| self.neighbour(zone, face));
            if std::mem::replace(&mut self.neighbours[zone as usize], found) != found {
                self.changes.mark(zone);
            }
        }
        self.pending = pending;
    }

    fn neighbour(&self, zone: u32, face_z: f32) -> u32 {
        let shape = &self[zone].shape;
        let middle = ((shape.min + shape.max) / 2.0).with_z(face_z);
        let inset = ((shape.max - shape.min) / 2.0 - NEIGHBOUR_MARGIN).max(Vec3::ZERO);
        let [face, center] = [inset, Vec3::ZERO].map(|half| {
            let half = half.with_z(NEIGHBOUR_GAP);
            shape.solid(middle - half, middle + half)
        });
        self.near(face.world_bounds())
            .filter(|&other| other != zone && self[other].shape.touches(&face))
            .min_by_key(|&other| {
                let Placed { shape, rank, .. } = &self[other];
                (rank.priority, !shape.touches(&center), *rank)
            })
            .unwrap_or(zone)
    }

    pub fn get(&self, zone: u32) -> Option<&Placed> {
        self.placed.get(zone as usize)?.as_ref()
    }

    /// The zones at a gradient's min and max z faces.
    pub fn neighbours(&self, zone: u32) -> [u32; 2] {
        self.neighbours[zone as usize]
    }

    /// Every zone that may reach into `bounds`, in no order and with repeats.
    pub fn near(&self, bounds: Aabb) -> impl Iterator<Item = u32> {
        let lists = self.index.lists_in(bounds, self.placed.len());
        let all = lists.is_none().then(|| enabled(&self.placed));
        lists.into_iter().flatten().flatten().copied().chain(all.into_iter().flatten())
    }

    /// The best zone that holds `point` and passes `accept`.
    pub fn best_at(&self, point: Point, accept: impl Fn(u32) -> bool) -> u32 {
        let first_hits = self.index.lists_at(point.world()).filter_map(|list| {
            list.iter().copied().find(|&zone| accept(zone) && self[zone].shape.holds(point))
        });
        self.best_of(first_hits)
    }

    /// The zone that the classify pass gives an object, before any fallback.
    pub fn zone_of(&self, object: &Object, solid: Solid) -> u32 {
        if let Some(pin) = object.zone
            && self.get(pin.slot + 1).is_some_and(|zone| zone.rank.serial == pin.serial)
        {
            return pin.slot + 1;
        }
        let shares_a_bit = |zone: u32| self[zone].zone_mask & object.zone_mask != 0;
        match object.zoning {
            Zoning::Center | Zoning::Pixel => self.best_at(solid.center, shares_a_bit),
            Zoning::Touch => {
                let touches = |&zone: &u32| shares_a_bit(zone) && self[zone].shape.touches(&solid);
                self.best_of(self.near(solid.world_bounds()).filter(touches))
            }
        }
    }

    fn best_of(&self, zones: impl Iterator<Item = u32>) -> u32 {
        zones.min_by_key(|&zone| self[zone].rank).unwrap_or(DEFAULT_ZONE)
    }

    /// Going down the ranks, each zone takes its weight of what is left, and the last all of it.
    pub fn layers_at(&self, point: Point) -> Layers {
        let mut layers = Layers { zones: [DEFAULT_ZONE; LAYERS], weights: [0.0; LAYERS] };
        let (mut left, mut previous) = (1.0, None);
        for layer in 0..LAYERS {
            let next = self.index.lists_at(point.world()).filter_map(|list| {
                let mut worse =
                    list.iter().copied().filter(|&zone| Some(self[zone].rank) > previous);
                worse.find(|&zone| self[zone].shape.weight(point) > 0.0)
            });
            let zone = self.best_of(next);
            let last = zone == DEFAULT_ZONE || layer == LAYERS - 1;
            let weight = if last { left } else { left * self[zone].shape.weight(point) };
            (layers.zones[layer], layers.weights[layer]) = (zone, weight);
            left -= weight;
            if left <= 0.0 {
                break;
            }
            previous = Some(self[zone].rank);
        }
        layers
    }
}

/// For zone numbers that came from the index.
impl std::ops::Index<u32> for ZoneMap {
    type Output = Placed;

    fn index(&self, zone: u32) -> &Placed {
        placed(&self.placed, zone)
    }
}

fn placed(zones: &[Option<Placed>], zone: u32) -> &Placed {
    zones[zone as usize].as_ref().expect("the index holds only enabled zones")
}

fn enabled(zones: &[Option<Placed>]) -> impl Iterator<Item = u32> {
    (0..).zip(zones).filter_map(|(zone, placed)| placed.is_some().then_some(zone))
}
