//! Finds the items that overlap an area, among many that move.
//!
//! Items lie along a Z curve, under a tree of bounding rectangles. An edit only widens the
//! rectangles above it. Once a good share of the items has been edited, they are sorted again, so
//! the cost of that follows the edits too.

use glam::{UVec2, Vec4, Vec4Swizzles};

use super::planar::Area;

/// Children of a node.
const FAN: usize = 8;
/// The tree is built again after one edit for this many items.
const ITEMS_AN_EDIT: usize = 4;

/// An area as its least corner and the negative of its greatest, so that one `min` joins two.
type Bounds = Vec4;

const EMPTY: Bounds = Vec4::INFINITY;

fn bounds_of(area: Area) -> Bounds {
    Vec4::from((area.min, -area.max))
}

/// Names an item until it is removed.
#[derive(Debug, Clone, Copy, Default)]
pub struct Key(u32);

#[derive(Debug, Clone, Copy)]
struct Leaf<T> {
    item: T,
    key: Key,
    bounds: Bounds,
}

#[derive(Debug)]
pub struct AreaTree<T> {
    /// One that was removed stays, with empty bounds, until the tree is built again.
    leaves: Vec<Leaf<T>>,
    /// By key, the leaf's index.
    places: Vec<u32>,
    free_keys: Vec<Key>,
    /// Each node bounds `FAN` of the level before. The first level bounds the leaves.
    levels: Vec<Vec<Bounds>>,
    edits: usize,
    /// Scratch space for sorting: a place on the curve in the high half, and a leaf in the low.
    curve: Vec<u64>,
    sorted: Vec<Leaf<T>>,
}

impl<T> Default for AreaTree<T> {
    fn default() -> Self {
        let (leaves, places, free_keys, levels, curve, sorted) = Default::default();
        Self { leaves, places, free_keys, levels, edits: 0, curve, sorted }
    }
}

impl<T: Copy> AreaTree<T> {
    pub fn insert(&mut self, item: T, area: Area) -> Key {
        let key = self.free_keys.pop().unwrap_or_else(|| {
            self.places.push(0);
            Key(self.places.len() as u32 - 1)
        });
        self.places[key.0 as usize] = self.leaves.len() as u32;
        self.leaves.push(Leaf { item, key, bounds: EMPTY });
        self.place(key, area);
        key
    }

    pub fn place(&mut self, key: Key, area: Area) {
        let mut index = self.places[key.0 as usize] as usize;
        let bounds = bounds_of(area);
        self.leaves[index].bounds = bounds;
        self.edits += 1;
        for level in &mut self.levels {
            index /= FAN;
            match level.get_mut(index) {
                Some(node) => *node = node.min(bounds),
                None => level.push(bounds),
            }
        }
    }

    pub fn remove(&mut self, key: Key) {
        self.leaves[self.places[key.0 as usize] as usize].bounds = EMPTY;
        self.free_keys.push(key);
        self.edits += 1;
    }

    /// Call it after a round of edits. It changes no answer, only how soon it is found.
    pub fn balance(&mut self) {
        if self.edits * ITEMS_AN_EDIT <= self.leaves.len() {
            return;
        }
        self.edits = 0;
        self.sort();
        let depth = self.leaves.len().saturating_sub(1).max(1).ilog(FAN) as usize;
        self.levels.resize_with(depth, Vec::new);
        for index in 0..depth {
            let (below, above) = self.levels.split_at_mut(index);
            above[0].clear();
            match below.last() {
                None => above[0].extend(join_each(&self.leaves, |leaf| leaf.bounds)),
                Some(nodes) => above[0].extend(join_each(nodes, |&node| node)),
            }
        }
    }

    fn sort(&mut self) {
        self.leaves.retain(|leaf| leaf.bounds != EMPTY);
        let twice_center = |leaf: &Leaf<T>| leaf.bounds.xy() - leaf.bounds.zw();
        let all = Area::around(self.leaves.iter().map(twice_center));
        let cells_per_unit = f32::from(u16::MAX) / (all.max - all.min).max_element();
        self.curve.clear();
        self.curve.extend((0..).zip(&self.leaves).map(|(index, leaf): (u64, _)| {
            z_order(((twice_center(leaf) - all.min) * cells_per_unit).as_uvec2()) << 32 | index
        }));
        self.curve.sort_unstable();
        self.sorted.clear();
        self.sorted.extend(self.curve.iter().map(|&entry| self.leaves[entry as u32 as usize]));
        self.leaves.copy_from_slice(&self.sorted);
        for (index, leaf) in (0..).zip(&self.leaves) {
            self.places[leaf.key.0 as usize] = index;
        }
    }

    /// Calls `visit` with each item that overlaps `area`, in an order that follows past edits.
    pub fn each_in(&self, area: Area, mut visit: impl FnMut(T)) {
        let most = Vec4::from((area.max, -area.min)).min(Vec4::MAX);
        let top = self.levels.last().map_or(self.leaves.len(), Vec::len);
        for first in (0..top).step_by(FAN) {
            self.descend(self.levels.len(), first, most, &mut visit);
        }
    }

    /// Takes `FAN` siblings from `first`. `height` is 0 for leaves.
    fn descend(&self, height: usize, first: usize, most: Vec4, visit: &mut impl FnMut(T)) {
        match height.checked_sub(1) {
            None => overlapping(&self.leaves[first..], |leaf| leaf.bounds, most)
                .for_each(|sibling| visit(self.leaves[first + sibling].item)),
            Some(level) => overlapping(&self.levels[level][first..], |&node| node, most)
                .for_each(|sibling| self.descend(level, (first + sibling) * FAN, most, visit)),
        }
    }
}

/// Which of the first `FAN` overlap. All are tested before any is taken, as that mispredicts less.
#[inline]
fn overlapping<T>(
    nodes: &[T],
    bounds: fn(&T) -> Bounds,
    most: Vec4,
) -> impl Iterator<Item = usize> {
    let tests = nodes.iter().take(FAN).map(|node| u32::from(bounds(node).cmple(most).all()));
    let mut bits = tests.enumerate().fold(0, |bits, (index, test)| bits | test << index);
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

fn join_each<T>(children: &[T], bounds: fn(&T) -> Bounds) -> impl Iterator<Item = Bounds> {
    children.chunks(FAN).map(move |chunk| chunk.iter().map(bounds).fold(EMPTY, Vec4::min))
}

/// Interleaves the bits of two 16-bit numbers.
fn z_order(cell: UVec2) -> u64 {
    let spread = |bits: u32| {
        let bits = (bits | bits << 8) & 0x00FF_00FF;
        let bits = (bits | bits << 4) & 0x0F0F_0F0F;
        let bits = (bits | bits << 2) & 0x3333_3333;
        (bits | bits << 1) & 0x5555_5555
    };
    u64::from(spread(cell.x) | spread(cell.y) << 1)
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    #[test]
    fn it_finds_what_a_scan_finds_through_any_edits() {
        let mut random = fastrand::Rng::with_seed(2);
        let area = |random: &mut fastrand::Rng| {
            let center = Vec2::new(random.f32(), random.f32()) * 100.0;
            Area::around([center]).grown(random.f32().powi(4) * 20.0)
        };
        let (mut tree, mut items) = (AreaTree::default(), Vec::<(u32, Key, Area)>::new());
        let mut most_found = 0;
        for step in 0..6000 {
            let (new, chosen) = (area(&mut random), random.usize(..items.len().max(1)));
            let shrinks = step > 3000;
            match random.u32(..4) {
                _ if items.is_empty() => items.push((step, tree.insert(step, new), new)),
                0 => {
                    tree.place(items[chosen].1, new);
                    items[chosen].2 = new;
                }
                roll if (roll == 1) != shrinks => tree.remove(items.swap_remove(chosen).1),
                _ => items.push((step, tree.insert(step, new), new)),
            }
            if random.bool() {
                tree.balance();
            }
            let wanted = if step % 50 == 0 { Area::EVERYWHERE } else { area(&mut random) };
            let mut found = Vec::new();
            tree.each_in(wanted, |item| found.push(item));
            let scanned = items.iter().filter(|it| it.2.overlaps(&wanted)).map(|it| it.0);
            let mut scanned: Vec<_> = scanned.collect();
            found.sort_unstable();
            scanned.sort_unstable();
            assert_eq!(found, scanned);
            most_found = most_found.max(found.len());
        }
        assert!(most_found > FAN.pow(3));
    }
}
