//! A spatial index of zones that the GPU reads as it is: hashed grids, each with cells four times
//! the size of the last.
//!
//! A zone lives in the finest grid where it covers few cells, so a world-sized zone costs a
//! lookup one more grid, and hashing makes empty space free. Each bucket lists zones best first.
//! `zone_index.glsl` walks the same layout.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec3};

use super::zone_shape::PlacedShape;
use crate::scene::{Aabb, Zone, changes::ChangeLog};

/// Metres along a cell of level 0. A power of two, so that finding a point's cell is exact.
const FINEST_CELL: f32 = 0.25;
const LEVELS: usize = 17;
/// The most cells that one zone may cover.
const CELL_BUDGET: f32 = 64.0;
/// Keeps cell coordinates within `i32`. No zone reaches this far.
const FARTHEST: f32 = 5e8;
const FEWEST_BUCKETS: usize = 256;
/// Entries are journalled and uploaded in rows of this many.
pub const ROW: usize = 4;

/// Sorts the best zone first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub priority: Reverse<i32>,
    /// The bits of an `f32`, which sort as it does since it is not negative.
    pub volume: u32,
    pub serial: u64,
}

impl Rank {
    pub fn of(zone: &Zone, serial: u64) -> Self {
        Self { priority: Reverse(zone.priority), volume: zone.volume().to_bits(), serial }
    }
}

/// A run of `entries`. The shaders know it as `ZlBucket`.
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Bucket {
    pub first: u32,
    pub count: u32,
    pub capacity: u32,
    /// The last update in which a zone that reaches it changed.
    pub epoch: u32,
}

/// The cells that one zone covers.
pub struct Footprint<'a> {
    shape: &'a PlacedShape,
    level: usize,
    first: IVec3,
    last: IVec3,
}

impl<'a> Footprint<'a> {
    pub fn of(shape: &'a PlacedShape) -> Self {
        let reach = shape.reach();
        let cells = |level| ((reach.size() / cell_size(level)).ceil() + 1.0).element_product();
        let level = (0..LEVELS).find(|&level| cells(level) <= CELL_BUDGET).unwrap_or(LEVELS - 1);
        Self { shape, level, first: cell_of(reach.min, level), last: cell_of(reach.max, level) }
    }

    fn cells(&self) -> impl Iterator<Item = IVec3> {
        cells_between(self.first, self.last).filter(|&cell| self.covers(self.level, cell))
    }

    /// A rotated zone leaves the corners of its world bounds uncovered.
    fn covers(&self, level: usize, cell: IVec3) -> bool {
        if level != self.level || cell.cmplt(self.first).any() || cell.cmpgt(self.last).any() {
            return false;
        }
        let size = cell_size(level);
        self.shape.may_reach_cube((cell.as_vec3() + 0.5) * size, size)
    }
}

#[derive(Debug)]
pub struct ZoneIndex {
    /// A power of two of them.
    pub buckets: Vec<Bucket>,
    /// Zone numbers, in whole rows.
    pub entries: Vec<u32>,
    pub bucket_changes: ChangeLog,
    pub row_changes: ChangeLog,
    /// Counts updates.
    pub epoch: u32,
    /// A bit for each level that this update touched.
    pub changed_levels: u32,
    zones_in_level: [u32; LEVELS],
    /// Unused runs of `entries`, by the logarithm of their capacity.
    vacant: [Vec<u32>; 32],
    used_buckets: usize,
}

impl Default for ZoneIndex {
    fn default() -> Self {
        let mut index = Self {
            buckets: Vec::new(),
            entries: Vec::new(),
            bucket_changes: ChangeLog::default(),
            row_changes: ChangeLog::default(),
            epoch: 0,
            changed_levels: 0,
            zones_in_level: [0; LEVELS],
            vacant: Default::default(),
            used_buckets: 0,
        };
        index.clear(0);
        index
    }
}

impl ZoneIndex {
    /// Empties the index, with room for about `cells` occupied cells.
    pub fn clear(&mut self, cells: usize) {
        let length = (2 * cells).next_power_of_two().max(FEWEST_BUCKETS).max(self.buckets.len());
        self.buckets.clear();
        self.buckets.resize(length, Bucket::default());
        (0..length as u32).for_each(|bucket| self.bucket_changes.mark(bucket));
        self.entries.clear();
        self.vacant.iter_mut().for_each(Vec::clear);
        self.zones_in_level = [0; LEVELS];
        self.used_buckets = 0;
    }

    /// How many cells to make room for, once buckets are shared often enough to slow lookups.
    pub fn wanted_room(&self) -> Option<usize> {
        (self.used_buckets * 2 > self.buckets.len()).then_some(self.buckets.len() * 2)
    }

    pub fn begin_update(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
        self.changed_levels = 0;
    }

    /// A bit for each level that holds a zone.
    pub fn levels(&self) -> u32 {
        self.zones_in_level.iter().rev().fold(0, |bits, &count| bits << 1 | u32::from(count > 0))
    }

    /// Moves `zone` from one footprint to another, and stamps both. Cells in both keep their
    /// entry, so a zone whose rank changes must leave and then return.
    pub fn shift(
        &mut self,
        zone: u32,
        from: Option<&Footprint>,
        to: Option<&Footprint>,
        rank: impl Fn(u32) -> Rank,
    ) {
        if let Some(from) = from {
            self.zones_in_level[from.level] -= 1;
            for cell in from.cells() {
                let bucket = self.stamp(from.level, cell);
                if !to.is_some_and(|to| to.covers(from.level, cell)) {
                    self.remove(bucket, zone);
                }
            }
        }
        if let Some(to) = to {
            self.zones_in_level[to.level] += 1;
            for cell in to.cells() {
                if !from.is_some_and(|from| from.covers(to.level, cell)) {
                    let bucket = self.stamp(to.level, cell);
                    self.insert(bucket, zone, &rank);
                }
            }
        }
    }

    /// One list for each level, best first. Together they hold every zone that reaches `point`,
    /// some that do not, and perhaps repeats.
    pub fn lists_at(&self, point: Vec3) -> impl Iterator<Item = &[u32]> {
        self.occupied().map(move |level| self.list(self.bucket(level, cell_of(point, level))))
    }

    /// As [`Self::lists_at`] for every cell that `bounds` covers, unless they are more than `most`.
    pub fn lists_in(
        &self,
        bounds: Aabb,
        most: usize,
    ) -> Option<impl Iterator<Item = &[u32]> + Clone> {
        let corners = move |level| (cell_of(bounds.min, level), cell_of(bounds.max, level));
        let cells = self
            .occupied()
            .map(corners)
            .map(|(first, last)| (last.as_dvec3() - first.as_dvec3() + 1.0).element_product());
        (cells.sum::<f64>() <= most as f64).then(|| {
            self.occupied().flat_map(move |level| {
                let (first, last) = corners(level);
                cells_between(first, last).map(move |cell| self.list(self.bucket(level, cell)))
            })
        })
    }

    fn occupied(&self) -> impl Iterator<Item = usize> + Clone {
        (0..LEVELS).filter(|&level| self.zones_in_level[level] > 0)
    }

    fn bucket(&self, level: usize, cell: IVec3) -> usize {
        let terms =
            cell.as_uvec3().wrapping_mul(glam::uvec3(0x8DA6_B343, 0xD816_3841, 0xCB1A_B31F));
        let sum = terms.to_array().into_iter().fold(level as u32 * 0x0165_667B, u32::wrapping_add);
        let mixed = (sum ^ (sum >> 15)).wrapping_mul(0x2C1B_3C6D);
        (mixed ^ (mixed >> 16)) as usize & (self.buckets.len() - 1)
    }

    fn list(&self, bucket: usize) -> &[u32] {
        let Bucket { first, count, .. } = self.buckets[bucket];
        &self.entries[first as usize..][..count as usize]
    }

    fn stamp(&mut self, level: usize, cell: IVec3) -> usize {
        let bucket = self.bucket(level, cell);
        self.buckets[bucket].epoch = self.epoch;
        self.bucket_changes.mark(bucket as u32);
        self.changed_levels |= 1 << level;
        bucket
    }

    fn insert(&mut self, bucket: usize, zone: u32, rank: impl Fn(u32) -> Rank) {
        let own = rank(zone);
        let index = self.list(bucket).partition_point(|&other| rank(other) < own);
        if self.buckets[bucket].count == self.buckets[bucket].capacity {
            self.enlarge(bucket);
        }
        let Bucket { first, count, .. } = self.buckets[bucket];
        let entry = first as usize + index;
        let end = (first + count) as usize;
        self.entries.copy_within(entry..end, entry + 1);
        self.entries[entry] = zone;
        self.buckets[bucket].count += 1;
        self.used_buckets += usize::from(count == 0);
        self.mark_entries(entry, end + 1);
    }

    fn remove(&mut self, bucket: usize, zone: u32) {
        let Some(index) = self.list(bucket).iter().position(|&other| other == zone) else { return };
        let Bucket { first, count, .. } = self.buckets[bucket];
        let entry = first as usize + index;
        let end = (first + count) as usize;
        self.entries.copy_within(entry + 1..end, entry);
        self.buckets[bucket].count -= 1;
        self.used_buckets -= usize::from(count == 1);
        self.mark_entries(entry, end);
    }

    fn enlarge(&mut self, bucket: usize) {
        let old = self.buckets[bucket];
        let capacity = (old.capacity * 2).max(ROW as u32);
        let first = self.vacant[capacity.ilog2() as usize].pop().unwrap_or_else(|| {
            let end = self.entries.len();
            self.entries.resize(end + capacity as usize, 0);
            end as u32
        });
        self.entries
            .copy_within(old.first as usize..(old.first + old.count) as usize, first as usize);
        self.mark_entries(first as usize, (first + old.count) as usize);
        if old.capacity > 0 {
            self.vacant[old.capacity.ilog2() as usize].push(old.first);
        }
        self.buckets[bucket] = Bucket { first, capacity, ..old };
    }

    fn mark_entries(&mut self, start: usize, end: usize) {
        (start / ROW..end.div_ceil(ROW)).for_each(|row| self.row_changes.mark(row as u32));
    }
}

fn cell_size(level: usize) -> f32 {
    FINEST_CELL * (1u64 << (2 * level)) as f32
}

fn cell_of(point: Vec3, level: usize) -> IVec3 {
    let point = point.clamp(Vec3::splat(-FARTHEST), Vec3::splat(FARTHEST));
    (point / cell_size(level)).floor().as_ivec3()
}

fn cells_between(first: IVec3, last: IVec3) -> impl Iterator<Item = IVec3> + Clone {
    (first.z..=last.z).flat_map(move |z| {
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec3::new(x, y, z)))
    })
}
