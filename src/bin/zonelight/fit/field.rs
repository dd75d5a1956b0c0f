//! A heightfield of air: square columns, each cut into spans by the surfaces that cross it.

use std::{
    collections::HashMap,
    num::NonZero,
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use zonelight::glam::{IVec2, Vec2, Vec3};

use super::{
    Error,
    bvh::{Bounds, Bvh},
    raster,
};

/// Columns along a tile's side.
pub const TILE: i32 = 32;
pub const TILE_COLUMNS: usize = (TILE * TILE) as usize;
/// A gap that is lower than this, in metres, is a crack, and counts as solid.
pub const LEAST_GAP: f32 = 0.2;
/// The steps to a column's four neighbours. Each is a quarter turn on from the last.
pub const STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Levels are built on round numbers. This shift, in cells, keeps walls off the columns' borders.
const SHIFT: f32 = 0.47;
const MOST_SPANS: usize = 40_000_000;

/// Where the columns stand. A `Vec2` or an `IVec2` is an x and a z throughout.
#[derive(Clone, Copy)]
pub struct Grid {
    /// A column's width, in metres.
    pub cell: f32,
    /// The y of an imagined ceiling.
    pub ceiling: Option<f32>,
}

/// The air between two surfaces of a column. The lowest and the highest have an infinite end.
#[derive(Clone, Copy)]
pub struct Span {
    pub cell: IVec2,
    pub floor: f32,
    pub ceiling: f32,
}

pub struct Field {
    pub grid: Grid,
    /// Column by column, and from the bottom up.
    pub spans: Vec<Span>,
    /// Each span's column.
    columns: Vec<u32>,
    /// Each column's first span, and then the count of spans.
    starts: Vec<u32>,
    /// Each tile's first column.
    tiles: HashMap<IVec2, usize>,
}

impl Grid {
    pub fn cell_at(self, point: Vec2) -> IVec2 {
        (point / self.cell + SHIFT).floor().as_ivec2()
    }

    pub fn center(self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + (0.5 - SHIFT)) * self.cell
    }

    /// From `low` to `high`, inclusive, and of every height.
    pub fn bounds_of_tiles(self, low: IVec2, high: IVec2) -> Bounds {
        let corner = |tile: IVec2, y| at_height(self.center(tile * TILE) - self.cell / 2.0, y);
        Bounds { min: corner(low, f32::NEG_INFINITY), max: corner(high + 1, f32::INFINITY) }
    }
}

/// A cell or a tile, and its eight neighbours.
pub fn block(center: IVec2) -> impl Iterator<Item = IVec2> {
    (0..9).map(move |index| center + IVec2::new(index % 3 - 1, index / 3 - 1))
}

pub fn at_height(point: Vec2, y: f32) -> Vec3 {
    Vec3::new(point.x, y, point.y)
}

impl Span {
    pub fn height(&self) -> f32 {
        self.ceiling - self.floor
    }

    /// Whether it has both a floor and a ceiling.
    pub fn is_closed(&self) -> bool {
        self.height().is_finite()
    }

    pub fn holds(&self, y: f32) -> bool {
        self.floor < y && y < self.ceiling
    }

    /// The height that they share, which is negative if they share none.
    pub fn overlap(&self, other: &Self) -> f32 {
        self.ceiling.min(other.ceiling) - self.floor.max(other.floor)
    }
}

impl Field {
    pub fn new(bvh: &Bvh, grid: Grid, tiles: &[IVec2]) -> Result<Self, Error> {
        let mut field = Self {
            grid,
            spans: Vec::new(),
            columns: Vec::new(),
            starts: Vec::new(),
            tiles: tiles.iter().copied().zip((0..).step_by(TILE_COLUMNS)).collect(),
        };
        field.set_spans(rasterize(bvh, grid, tiles)?);
        Ok(field)
    }

    /// Every column must have a span, in the order that it had.
    pub fn set_spans(&mut self, spans: Vec<Span>) {
        self.columns.clear();
        self.starts.clear();
        for (index, span) in spans.iter().enumerate() {
            if index == 0 || spans[index - 1].cell != span.cell {
                self.starts.push(index as u32);
            }
            self.columns.push(self.starts.len() as u32 - 1);
        }
        self.starts.push(spans.len() as u32);
        self.spans = spans;
    }

    /// The spans of a cell. Past the field's edge there are none.
    pub fn column_at(&self, cell: IVec2) -> Range<usize> {
        let within = cell & (TILE - 1);
        let first = self.tiles.get(&((cell - within) / TILE));
        first.map_or(0..0, |first| self.column(first + (within.y * TILE + within.x) as usize))
    }

    /// The spans of the column that `span` is in.
    pub fn column_of(&self, span: usize) -> Range<usize> {
        self.column(self.columns[span] as usize)
    }

    /// The spans of the column that is one step from `span`.
    pub fn column_beside(&self, span: usize, step: IVec2) -> Range<usize> {
        let cell = self.spans[span].cell;
        let x = cell.x.rem_euclid(TILE) + step.x;
        let z = cell.y.rem_euclid(TILE) + step.y;
        if (0..TILE).contains(&x) && (0..TILE).contains(&z) {
            self.column(self.columns[span].wrapping_add_signed(step.y * TILE + step.x) as usize)
        } else {
            self.column_at(cell + step)
        }
    }

    /// The spans one step from `span` that are open to it, from the bottom up.
    pub fn neighbours(&self, span: usize, step: IVec2) -> impl DoubleEndedIterator<Item = usize> {
        let own = self.spans[span];
        let beside = self.column_beside(span, step);
        beside.filter(move |&other| own.overlap(&self.spans[other]) >= LEAST_GAP)
    }

    fn column(&self, index: usize) -> Range<usize> {
        self.starts[index] as usize..self.starts[index + 1] as usize
    }
}

/// Deals the tiles out to every core.
fn rasterize(bvh: &Bvh, grid: Grid, tiles: &[IVec2]) -> Result<Vec<Span>, Error> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let count = AtomicUsize::new(0);
    let mut results = vec![Vec::new(); tiles.len()];
    let mut shares: Vec<_> = (0..cores).map(|_| Vec::new()).collect();
    for (index, job) in tiles.iter().zip(&mut results).enumerate() {
        shares[index % cores].push(job);
    }
    thread::scope(|scope| {
        for share in shares {
            scope.spawn(|| {
                for (&tile, spans) in share {
                    *spans = raster::spans_of_tile(bvh, grid, tile);
                    if count.fetch_add(spans.len(), Ordering::Relaxed) > MOST_SPANS {
                        break;
                    }
                }
            });
        }
    });
    if count.into_inner() > MOST_SPANS { Err(Error::TooDense) } else { Ok(results.concat()) }
}
