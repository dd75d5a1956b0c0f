//! Conservative rasterisation of one tile's triangles into columns.

use zonelight::glam::{IVec2, Vec3};

use super::{
    TALLEST_ROOM,
    bvh::Bvh,
    field::{Grid, LEAST_GAP, Span, TILE, TILE_COLUMNS},
};

/// The heights that surfaces take up in a column.
#[derive(Clone, Copy)]
struct Solid {
    bottom: f32,
    top: f32,
}

/// A convex polygon. A triangle that is clipped to a cell has at most seven corners.
#[derive(Clone, Copy)]
struct Piece {
    corners: [Vec3; 8],
    count: usize,
}

/// The air of each column of a tile: row by row, and from the bottom up.
pub fn spans_of_tile(bvh: &Bvh, grid: Grid, tile: IVec2) -> Vec<Span> {
    let bounds = grid.bounds_of_tiles(tile, tile);
    let corner = bounds.min.with_y(0.0);
    let scale = Vec3::new(grid.cell, 1.0, grid.cell).recip();
    let ceiling = grid.ceiling.map(|y| Solid { bottom: y, top: y });
    let mut columns = vec![Vec::from_iter(ceiling); TILE_COLUMNS];
    for triangle in bvh.overlapping(bounds) {
        let piece = Piece::new(triangle.corners.map(|it| (it - corner) * scale));
        piece.slice::<2>(|z, row| {
            row.slice::<0>(|x, in_cell| {
                let [bottom, top] = in_cell.extent::<1>();
                insert(&mut columns[z * TILE as usize + x], Solid { bottom, top });
            });
        });
    }

    let mut spans = Vec::with_capacity(3 * TILE_COLUMNS);
    for (index, solids) in (0..).zip(&columns) {
        let cell = tile * TILE + IVec2::new(index % TILE, index / TILE);
        let mut floor = f32::NEG_INFINITY;
        for solid in solids {
            if floor.is_finite() && solid.bottom - floor > TALLEST_ROOM {
                break;
            }
            spans.push(Span { cell, floor, ceiling: solid.bottom });
            floor = solid.top;
        }
        spans.push(Span { cell, floor, ceiling: f32::INFINITY });
    }
    spans
}

/// Keeps `solids` in rising order, with at least `LEAST_GAP` between them.
fn insert(solids: &mut Vec<Solid>, mut new: Solid) {
    let mut start = 0;
    while start < solids.len() && solids[start].top + LEAST_GAP < new.bottom {
        start += 1;
    }
    let mut end = start;
    while end < solids.len() && solids[end].bottom - LEAST_GAP <= new.top {
        new.bottom = new.bottom.min(solids[end].bottom);
        new.top = new.top.max(solids[end].top);
        end += 1;
    }
    if start == end {
        solids.insert(start, new);
    } else {
        solids[start] = new;
        if end > start + 1 {
            solids.drain(start + 1..end);
        }
    }
}

impl Piece {
    const EMPTY: Self = Self { corners: [Vec3::ZERO; 8], count: 0 };

    fn new(corners: [Vec3; 3]) -> Self {
        let mut piece = Self::EMPTY;
        corners.into_iter().for_each(|corner| piece.push(corner));
        piece
    }

    fn push(&mut self, corner: Vec3) {
        if self.count < self.corners.len() {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }

    /// The least and the greatest coordinate.
    fn extent<const AXIS: usize>(&self) -> [f32; 2] {
        let mut extent = [f32::INFINITY, f32::NEG_INFINITY];
        for corner in &self.corners[..self.count] {
            extent = [extent[0].min(corner[AXIS]), extent[1].max(corner[AXIS])];
        }
        extent
    }

    /// Visits its part in each row or column of the tile, whose cells are of unit size.
    fn slice<const AXIS: usize>(mut self, mut visit: impl FnMut(usize, &Self)) {
        let [least, greatest] = self.extent::<AXIS>();
        if greatest < 0.0 || least >= TILE as f32 {
            return;
        }
        if least < 0.0 {
            self.cut_below::<AXIS>(0.0);
        }
        for index in least as usize..TILE as usize {
            let end = index as f32 + 1.0;
            if greatest < end {
                return visit(index, &self);
            }
            visit(index, &self.cut_below::<AXIS>(end));
        }
    }

    /// Takes off the part below `limit`, and returns it.
    fn cut_below<const AXIS: usize>(&mut self, limit: f32) -> Self {
        let mut below = Self::EMPTY;
        let mut above = Self::EMPTY;
        let mut from = self.corners[self.count - 1];
        for &to in &self.corners[..self.count] {
            let is_below = to[AXIS] < limit;
            if (from[AXIS] < limit) != is_below {
                let mut crossing = from + (to - from) * (limit - from[AXIS]) / (to - from)[AXIS];
                crossing[AXIS] = limit;
                below.push(crossing);
                above.push(crossing);
            }
            if is_below {
                below.push(to)
            } else {
                above.push(to)
            }
            from = to;
        }
        *self = above;
        below
    }
}
