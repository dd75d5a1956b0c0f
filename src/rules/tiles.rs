//! The tiles of a picture that need repainting, each with the shapes that reach it.

use glam::UVec2;

use super::{painting::Painting, planar::Planar};
use crate::scene::{Rect, ShapeId};

/// Texels along a tile.
pub const TILE: u32 = 16;

const CLEAN: u32 = u32::MAX;

#[derive(Debug, Clone, Copy)]
pub struct Tile {
    /// Its first texel.
    pub origin: UVec2,
    /// Its run of [`Tiles::shapes`].
    pub first: u32,
    pub count: u32,
}

#[derive(Debug, Default)]
pub struct Tiles {
    pub dirty: Vec<Tile>,
    /// Indices into `used`, in drawing order within each tile's run.
    pub shapes: Vec<u32>,
    /// The shapes that reach any dirty tile.
    pub used: Vec<ShapeId>,
    /// For each of those, how many dirty tiles it reaches.
    pub tiles_reached: Vec<u32>,
    /// For each tile, its index in `dirty`, or `CLEAN`.
    slots: Vec<u32>,
    columns: u32,
}

impl Tiles {
    /// Starts again with no dirty tile.
    pub fn begin(&mut self, resolution: UVec2) {
        for tile in self.dirty.drain(..) {
            let index = tile.origin.y / TILE * self.columns + tile.origin.x / TILE;
            self.slots[index as usize] = CLEAN;
        }
        self.columns = resolution.x.div_ceil(TILE);
        self.slots.resize((self.columns * resolution.y.div_ceil(TILE)) as usize, CLEAN);
    }

    pub fn mark(&mut self, texels: Rect) {
        for (index, origin) in covering(texels, self.columns) {
            if self.slots[index] == CLEAN {
                self.slots[index] = self.dirty.len() as u32;
                self.dirty.push(Tile { origin, first: 0, count: 0 });
            }
        }
    }

    /// Marks whatever changed in `painting` since this was last called.
    pub fn take_damage(&mut self, painting: &mut Painting, planar: &Planar) {
        let reach = painting.reach;
        let damage = painting.damage.drain(..);
        damage
            .filter_map(|area| planar.texels_in(area.grown(reach)))
            .for_each(|rect| self.mark(rect));
    }

    /// Lists each dirty tile's shapes: once over to count them, and again to fill the runs.
    pub fn bin(&mut self, painting: &Painting, planar: &Planar) {
        self.used.clear();
        self.tiles_reached.clear();
        self.shapes.clear();
        if self.dirty.is_empty() {
            return;
        }
        let reached = |shape: ShapeId| {
            let texels = planar.texels_in(painting[shape].area.grown(painting.reach));
            let tiles = texels.into_iter().flat_map(|texels| covering(texels, self.columns));
            tiles.map(|(index, _)| self.slots[index]).filter(|&slot| slot != CLEAN)
        };
        for &shape in &painting.order {
            let count =
                reached(shape).inspect(|&slot| self.dirty[slot as usize].count += 1).count();
            if count > 0 {
                self.used.push(shape);
                self.tiles_reached.push(count as u32);
            }
        }
        let mut total = 0;
        for tile in &mut self.dirty {
            tile.first = total;
            total += std::mem::take(&mut tile.count);
        }
        self.shapes.resize(total as usize, 0);
        for (number, &shape) in (0..).zip(&self.used) {
            for slot in reached(shape) {
                let tile = &mut self.dirty[slot as usize];
                self.shapes[(tile.first + tile.count) as usize] = number;
                tile.count += 1;
            }
        }
    }

    pub fn run_of(&self, tile: &Tile) -> &[u32] {
        &self.shapes[tile.first as usize..][..tile.count as usize]
    }

    pub fn shapes_of(&self, tile: &Tile) -> impl Iterator<Item = ShapeId> {
        self.run_of(tile).iter().map(|&number| self.used[number as usize])
    }
}

/// The index and first texel of each tile that `texels` overlaps.
fn covering(texels: Rect, columns: u32) -> impl Iterator<Item = (usize, UVec2)> {
    let (first, end) = (texels.origin / TILE, (texels.end() + (TILE - 1)) / TILE);
    (first.y..end.y).flat_map(move |y| {
        (first.x..end.x).map(move |x| ((y * columns + x) as usize, UVec2::new(x, y) * TILE))
    })
}
