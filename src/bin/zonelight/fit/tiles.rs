//! Finds the tiles of the plan that have a roof, so that open ground costs next to nothing.

use std::collections::HashSet;

use zonelight::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{
    Error, HEADROOM, TALLEST_ROOM,
    bvh::{Bounds, Bvh},
    field::{Grid, TILE, block},
};

/// About 8 million columns.
const MOST_TILES: usize = 8192;
/// Of hillsides and the like, which have to be probed to show that they have no roof.
const MOST_PROBED_TILES: usize = 1 << 19;
/// Vertical rays along each side of a tile.
const PROBES: i32 = 4;
/// The furthest tile from the level's middle, which keeps cells within an `i32`.
const LAST_TILE: i32 = 1 << 24;

/// Every roofed tile, and the tiles beside those.
pub fn roofed(bvh: &Bvh, grid: Grid) -> Result<Vec<IVec2>, Error> {
    let mut search = Search { bvh, grid, found: Vec::new(), probed: 0 };
    if let Some(bounds) = bvh.bounds() {
        search.visit(tile_at(grid, bounds.min.xz()), tile_at(grid, bounds.max.xz()))?;
    }
    Ok(in_order(search.found.into_iter().flat_map(block).collect()))
}

/// Likewise, but only of the building that `point` is in, and within `reach` of it.
pub fn roofed_round(bvh: &Bvh, grid: Grid, point: Vec2, reach: f32) -> Result<Vec<IVec2>, Error> {
    let low = tile_at(grid, point - reach);
    let high = tile_at(grid, point + reach);
    let mut pending: Vec<_> = block(tile_at(grid, point)).collect();
    let mut seen: HashSet<_> = pending.iter().copied().collect();
    let mut count = 0;
    while let Some(tile) = pending.pop() {
        if tile.clamp(low, high) == tile && has_roof(bvh, grid, tile) {
            pending.extend(block(tile).filter(|&beside| seen.insert(beside)));
            count += 1;
            check_count(count, grid)?;
        }
    }
    Ok(in_order(seen))
}

struct Search<'a> {
    bvh: &'a Bvh,
    grid: Grid,
    found: Vec<IVec2>,
    probed: usize,
}

impl Search<'_> {
    /// Halves the tiles from `low` to `high`, inclusive, for as long as they may hold a roof.
    fn visit(&mut self, low: IVec2, high: IVec2) -> Result<(), Error> {
        if !self.may_have_roof(self.grid.bounds_of_tiles(low, high)) {
            return Ok(());
        }
        if low == high {
            self.probed += 1;
            if self.probed > MOST_PROBED_TILES {
                return Err(too_large(self.grid));
            }
            self.found.extend(has_roof(self.bvh, self.grid, low).then_some(low));
            return check_count(self.found.len(), self.grid);
        }
        let axis = (high - low).max_position();
        let mut first_end = high;
        first_end[axis] = (low[axis] + high[axis]).div_euclid(2);
        let mut second_start = low;
        second_start[axis] = first_end[axis] + 1;
        self.visit(low, first_end)?;
        self.visit(second_start, high)
    }

    /// Whether anything stands high enough above a face that could be a floor.
    fn may_have_roof(&self, bounds: Bounds) -> bool {
        let mut lowest_floor = f32::INFINITY;
        let mut highest = self.grid.ceiling.unwrap_or(f32::NEG_INFINITY);
        self.bvh.overlapping(bounds).any(|triangle| {
            let Bounds { min, max } = triangle.bounds();
            if triangle.double_sided || triangle.normal().y > 0.0 {
                lowest_floor = lowest_floor.min(min.y);
            }
            highest = highest.max(max.y);
            highest - lowest_floor >= HEADROOM
        })
    }
}

fn has_roof(bvh: &Bvh, grid: Grid, tile: IVec2) -> bool {
    let Some(bounds) = bvh.bounds() else { return false };
    let bottom = bounds.min.y - 1.0;
    (0..PROBES * PROBES).any(|probe| {
        let cell = IVec2::new(probe % PROBES, probe / PROBES) * (TILE / PROBES) + TILE / PROBES / 2;
        let at = grid.center(tile * TILE + cell);
        let mut lowest_floor = f32::INFINITY;
        let mut heights = Vec::from_iter(grid.ceiling);
        for hit in bvh.hits(Vec3::new(at.x, bottom, at.y), Vec3::Y, f32::INFINITY) {
            heights.push(bottom + hit.distance);
            // A floor shows its back to a ray from below.
            if hit.is_back || hit.double_sided {
                lowest_floor = lowest_floor.min(bottom + hit.distance);
            }
        }
        heights.retain(|&y| y >= lowest_floor);
        heights.sort_unstable_by(f32::total_cmp);
        heights.windows(2).any(|pair| (HEADROOM..TALLEST_ROOM).contains(&(pair[1] - pair[0])))
    })
}

fn check_count(count: usize, grid: Grid) -> Result<(), Error> {
    if count > MOST_TILES { Err(too_large(grid)) } else { Ok(()) }
}

fn too_large(grid: Grid) -> Error {
    Error::TooLarge { most: MOST_TILES as f32 * (TILE as f32 * grid.cell).powi(2) }
}

fn tile_at(grid: Grid, point: Vec2) -> IVec2 {
    let tile = grid.cell_at(point).div_euclid(IVec2::splat(TILE));
    tile.clamp(IVec2::splat(-LAST_TILE), IVec2::splat(LAST_TILE))
}

/// So that the same level always gives the same rooms.
fn in_order(tiles: HashSet<IVec2>) -> Vec<IVec2> {
    let mut tiles = Vec::from_iter(tiles);
    tiles.sort_unstable_by_key(|tile| [tile.y, tile.x]);
    tiles
}
