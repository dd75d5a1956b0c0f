//! The tiles of a picture that need repainting, each with the shapes that reach it.

use glam::UVec2;

use super::{
    painting::Painting,
    planar::{Area, Planar},
};
use crate::scene::{MaskId, Rect, ShapeId};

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
    /// Holds every dirty tile. It may reach past the picture.
    pub bounds: Option<Rect>,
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
        self.bounds = None;
        self.columns = resolution.x.div_ceil(TILE);
        self.slots.resize((self.columns * resolution.y.div_ceil(TILE)) as usize, CLEAN);
    }

    pub fn mark(&mut self, texels: Rect) {
        for (index, origin) in covering(texels, self.columns) {
            if self.slots[index] == CLEAN {
                self.slots[index] = self.dirty.len() as u32;
                self.dirty.push(Tile { origin, first: 0, count: 0 });
                let tile = Rect::new(origin, UVec2::splat(TILE));
                self.bounds = Some(self.bounds.map_or(tile, |bounds| bounds.union(tile)));
            }
        }
    }

    /// Lists the shapes of `mask` that lie within `reach` metres of each dirty tile: once over to
    /// count them, and again to fill the runs.
    pub fn bin(&mut self, painting: &Painting, mask: MaskId, planar: &Planar, reach: f32) {
        self.used.clear();
        self.tiles_reached.clear();
        self.shapes.clear();
        let Some(bounds) = self.bounds else { return };
        let corners = [bounds.origin, bounds.end()].map(|texel| planar.center_of(texel).as_vec2());
        let near = Area::around(corners).grown(reach + planar.texel.max_element() as f32);
        painting.each_in(mask, near, |shape| self.used.push(shape));
        self.used.sort_unstable();

        let reached = |shape: ShapeId| {
            let texels = planar.texels_in(painting.area(shape).grown(reach));
            let tiles = texels.into_iter().flat_map(|texels| covering(texels, self.columns));
            tiles.map(|(index, _)| self.slots[index]).filter(|&slot| slot != CLEAN)
        };
        self.used.retain(|&shape| {
            let count =
                reached(shape).inspect(|&slot| self.dirty[slot as usize].count += 1).count();
            self.tiles_reached.extend((count > 0).then_some(count as u32));
            count > 0
        });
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
pub fn covering(texels: Rect, columns: u32) -> impl Iterator<Item = (usize, UVec2)> {
    let (first, end) = (texels.origin / TILE, (texels.end() + (TILE - 1)) / TILE);
    (first.y..end.y).flat_map(move |y| {
        (first.x..end.x).map(move |x| ((y * columns + x) as usize, UVec2::new(x, y) * TILE))
    })
}
