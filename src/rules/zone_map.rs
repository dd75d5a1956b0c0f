//! A scene's zones and their index, kept in step with it one change at a time.

use super::{
    neighbours::{self, Face, Neighbour},
    obb::{Obb, Point},
    zone_index::{Footprint, Rank, ZoneIndex},
    zone_shape::PlacedShape,
};
use crate::scene::{
    Aabb, Object, Scene, Zoning,
    changes::{ChangeLog, Cursor},
};

/// Zones go by number here and in the shaders: one more than their slot, and this for the default.
pub const DEFAULT_ZONE: u32 = 0;
/// How many zones blend at one point.
pub const LAYERS: usize = 4;

/// With more changes than this, and than a quarter of the zones, sorting afresh is quicker.
const BULK_CHANGES: usize = 1024;

/// All that decides which objects lie in an enabled zone, and what masks they get.
#[derive(Debug, Clone, PartialEq)]
pub struct ZoneEntry {
    pub shape: PlacedShape,
    pub rank: Rank,
    pub zone_mask: u32,
    light_mask: u32,
    shadow_mask: u32,
    gradient: bool,
    inherits_fog: bool,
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
    /// Zones, by number, that were edited or whose neighbours or source of fog changed.
    pub changes: ChangeLog,
    /// Where the last sync may have changed an object's zone or masks.
    pub disturbed: Option<Aabb>,
    /// The last sync rebuilt the index, so its buckets' epochs do not say what changed.
    pub rebuilt: bool,
    zones: Vec<Option<ZoneEntry>>,
    /// For a gradient, the zones at its min and max z faces.
    neighbours: Vec<[Option<Neighbour>; 2]>,
    gradients: usize,
    /// For a zone that inherits its fog, the zone that it takes it from.
    fog_sources: Vec<u32>,
    heirs: usize,
    cursor: Cursor,
    /// Scratch: zone numbers.
    pending: Vec<u32>,
    /// Scratch: where each changed zone was, and where it is.
    regions: Vec<Region>,
}

#[derive(Debug, Clone, Copy)]
struct Region {
    zone: u32,
    reach: Aabb,
}

impl ZoneMap {
    /// Catches up with `scene`, which must be the same one each time.
    #[profiling::function]
    pub fn sync(&mut self, scene: &Scene) {
        self.disturbed = None;
        self.rebuilt = false;
        let changed = scene.zones.changes.most_since(self.cursor);
        if changed == 0 {
            return;
        }
        let span = scene.zones.span() as usize + 1;
        self.zones.resize(span, None);
        self.neighbours.resize(span, [None; 2]);
        self.fog_sources.resize(span, DEFAULT_ZONE);
        self.index.begin_update();
        self.regions.clear();

        let bulk = changed > BULK_CHANGES.max(span / 4);
        for slot in scene.zones.changes.drain(&mut self.cursor) {
            let zone = scene.zones.entry(slot).filter(|(_, zone)| zone.enabled);
            let entry = zone.map(|(handle, zone)| ZoneEntry {
                shape: PlacedShape::of(zone, self.get(slot + 1).map(|before| &before.shape)),
                rank: Rank::of(zone, handle.serial),
                zone_mask: zone.zone_mask,
                light_mask: zone.look.light_mask,
                shadow_mask: zone.look.shadow_mask,
                gradient: zone.gradient,
                inherits_fog: zone.inherit_fog,
            });
            self.changes.mark(slot + 1);
            self.set(slot + 1, entry, !bulk);
        }
        if bulk {
            self.rebuild(2 * span);
        }
        while let Some(cells) = self.index.wanted_room() {
            self.rebuild(cells);
        }
        self.disturbed = self.regions.iter().map(|region| region.reach).reduce(Aabb::union);
        if self.gradients > 0 {
            self.find_neighbours(bulk);
        }
        if self.heirs > 0 {
            self.find_fog_sources(bulk);
        }
    }

    fn set(&mut self, zone: u32, new: Option<ZoneEntry>, update_index: bool) {
        let old = std::mem::replace(&mut self.zones[zone as usize], new);
        let [old, new] = [old.as_ref(), self.zones[zone as usize].as_ref()];
        if old == new {
            return;
        }
        let region = |entry: &ZoneEntry| Region { zone, reach: entry.shape.reach() };
        self.regions.extend([old, new].into_iter().flatten().map(region));
        self.gradients += usize::from(new.is_some_and(|new| new.gradient));
        self.gradients -= usize::from(old.is_some_and(|old| old.gradient));
        self.heirs += usize::from(new.is_some_and(|new| new.inherits_fog));
        self.heirs -= usize::from(old.is_some_and(|old| old.inherits_fog));
        if !update_index {
            return;
        }
        let [from, to] = [old, new].map(|entry| entry.map(|entry| Footprint::of(&entry.shape)));
        let rank = |zone| entry_of(&self.zones, zone).rank;
        if old.map(|old| old.rank) == new.map(|new| new.rank) {
            self.index.shift(zone, from.as_ref(), to.as_ref(), rank);
        } else {
            self.index.shift(zone, from.as_ref(), None, rank);
            self.index.shift(zone, None, to.as_ref(), rank);
        }
    }

    fn rebuild(&mut self, cells: usize) {
        let rank = |zone| entry_of(&self.zones, zone).rank;
        self.pending.clear();
        self.pending.extend(enabled(&self.zones));
        self.pending.sort_unstable_by_key(|&zone| rank(zone));
        self.index.clear(cells);
        for &zone in &self.pending {
            let footprint = Footprint::of(&entry_of(&self.zones, zone).shape);
            self.index.shift(zone, None, Some(&footprint), rank);
        }
        self.rebuilt = true;
    }

    /// A gradient that changed searches for its neighbours. One that lies near a change only
    /// weighs the changed zone against the neighbours that it has.
    fn find_neighbours(&mut self, bulk: bool) {
        let mut gradients = std::mem::take(&mut self.pending);
        gradients.clear();
        if bulk {
            gradients.extend(enabled(&self.zones));
        } else {
            gradients.extend(self.regions.iter().map(|region| region.zone));
            gradients.dedup();
        }
        gradients.retain(|&zone| self.is_gradient(zone));
        for &gradient in &gradients {
            let found = Face::both(self, gradient).map(|face| face.search());
            self.set_neighbours(gradient, found);
        }

        if gradients.len() < self.gradients {
            for region in 0..self.regions.len() {
                self.update_neighbours(self.regions[region], &mut gradients);
            }
        }
        self.pending = gradients;
    }

    /// `gradients` is scratch space.
    fn update_neighbours(&mut self, changed: Region, gradients: &mut Vec<u32>) {
        let near = self.near(neighbours::search_bounds(changed.reach));
        gradients.clear();
        gradients.extend(near.filter(|&zone| self.is_gradient(zone)));
        gradients.sort_unstable();
        gradients.dedup();
        for &gradient in gradients.iter() {
            let faces = Face::both(self, gradient);
            let before = self.neighbours[gradient as usize];
            let after = [0, 1].map(|side| faces[side].update(before[side], changed.zone));
            self.set_neighbours(gradient, after);
        }
    }

    /// For each heir near a change.
    fn find_fog_sources(&mut self, bulk: bool) {
        let mut heirs = std::mem::take(&mut self.pending);
        heirs.clear();
        let inherits = |&zone: &u32| self[zone].inherits_fog;
        for region in &self.regions {
            if bulk || heirs.len() > self.zones.len() {
                heirs.clear();
                heirs.extend(enabled(&self.zones).filter(inherits));
                break;
            }
            heirs.extend(self.near(region.reach).filter(inherits));
        }
        heirs.sort_unstable();
        heirs.dedup();
        for &heir in &heirs {
            let source =
                self.best_at(self[heir].shape.bounds.center(), |it| !self[it].inherits_fog);
            if std::mem::replace(&mut self.fog_sources[heir as usize], source) != source {
                self.changes.mark(heir);
            }
        }
        self.pending = heirs;
    }

    /// The zone whose fog and height fog this one shows: itself, unless it inherits them.
    pub fn fog_source(&self, zone: u32) -> u32 {
        let inherits = self.get(zone).is_some_and(|entry| entry.inherits_fog);
        if inherits { self.fog_sources[zone as usize] } else { zone }
    }

    pub fn is_gradient(&self, zone: u32) -> bool {
        self.get(zone).is_some_and(|entry| entry.gradient)
    }

    fn set_neighbours(&mut self, gradient: u32, found: [Option<Neighbour>; 2]) {
        let before = self.neighbours(gradient);
        self.neighbours[gradient as usize] = found;
        if self.neighbours(gradient) != before {
            self.changes.mark(gradient);
        }
    }

    pub fn get(&self, zone: u32) -> Option<&ZoneEntry> {
        self.zones.get(zone as usize)?.as_ref()
    }

    /// The zones at a gradient's min and max z faces. A face with none gives the gradient itself.
    pub fn neighbours(&self, zone: u32) -> [u32; 2] {
        self.neighbours[zone as usize].map(|found| found.map_or(zone, |found| found.zone))
    }

    /// Every zone that may reach into `bounds`, in no order and with repeats.
    pub fn near(&self, bounds: Aabb) -> impl Iterator<Item = u32> {
        let most = self.zones.len();
        // Nested zones are listed in every cell, and then it is quicker to take each zone once.
        let lists = self.index.lists_in(bounds, most);
        let lists = lists.filter(|lists| lists.clone().map(<[u32]>::len).sum::<usize>() <= most);
        let all = lists.is_none().then(|| enabled(&self.zones));
        lists.into_iter().flatten().flatten().copied().chain(all.into_iter().flatten())
    }

    /// The best zone that may reach into `bounds` and passes `accept`.
    pub fn best_near(&self, bounds: Aabb, accept: impl Fn(u32) -> bool) -> Option<u32> {
        let rank = |&zone: &u32| self[zone].rank;
        let Some(lists) = self.index.lists_in(bounds, self.zones.len()) else {
            return enabled(&self.zones).filter(|&zone| accept(zone)).min_by_key(rank);
        };
        lists.fold(None, |best, list| {
            let beats = |zone: &u32| best.is_none_or(|best| rank(zone) < rank(&best));
            list.iter().copied().take_while(beats).find(|&zone| accept(zone)).or(best)
        })
    }

    /// The best zone that holds `point` and passes `accept`.
    pub fn best_at(&self, point: Point, accept: impl Fn(u32) -> bool) -> u32 {
        self.best_where(point, |zone| accept(zone) && self[zone].shape.holds(point))
    }

    /// The best zone that may reach `point` and passes `accept`.
    pub fn best_where(&self, point: Point, accept: impl Fn(u32) -> bool) -> u32 {
        let lists = self.index.lists_at(point.world());
        self.best_of(lists.filter_map(|list| list.iter().copied().find(|&zone| accept(zone))))
    }

    /// The zone that the classify pass gives an object, before any fallback.
    pub fn zone_of(&self, object: &Object, obb: Obb) -> u32 {
        if let Some(pin) = object.zone
            && self.get(pin.slot + 1).is_some_and(|zone| zone.rank.serial == pin.serial)
        {
            return pin.slot + 1;
        }
        let shares_a_bit = |zone: u32| self[zone].zone_mask & object.zone_mask != 0;
        match object.zoning {
            Zoning::Center | Zoning::Pixel => self.best_at(obb.center, shares_a_bit),
            Zoning::Touch => {
                let touches = |&zone: &u32| shares_a_bit(zone) && self[zone].shape.touches(&obb);
                self.best_of(self.near(obb.world_bounds()).filter(touches))
            }
        }
    }

    fn best_of(&self, zones: impl Iterator<Item = u32>) -> u32 {
        zones.min_by_key(|&zone| self[zone].rank).unwrap_or(DEFAULT_ZONE)
    }

    /// Going down the ranks, each zone takes its weight of what is left, and the last all of it.
    pub fn layers_at(&self, point: Point) -> Layers {
        let mut layers = Layers { zones: [DEFAULT_ZONE; LAYERS], weights: [0.0; LAYERS] };
        let mut left = 1.0;
        let mut previous = None;
        for layer in 0..LAYERS {
            let zone = self.best_where(point, |zone| {
                Some(self[zone].rank) > previous && self[zone].shape.weight(point) > 0.0
            });
            let last = zone == DEFAULT_ZONE || layer == LAYERS - 1;
            let weight = if last { left } else { left * self[zone].shape.weight(point) };
            layers.zones[layer] = zone;
            layers.weights[layer] = weight;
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
    type Output = ZoneEntry;

    fn index(&self, zone: u32) -> &ZoneEntry {
        entry_of(&self.zones, zone)
    }
}

fn entry_of(zones: &[Option<ZoneEntry>], zone: u32) -> &ZoneEntry {
    zones[zone as usize].as_ref().expect("the index holds only enabled zones")
}

fn enabled(zones: &[Option<ZoneEntry>]) -> impl Iterator<Item = u32> {
    (0..).zip(zones).filter_map(|(zone, entry)| entry.is_some().then_some(zone))
}
