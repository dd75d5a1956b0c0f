//! Cuts a crowd of shapes into batches that one dispatch can paint.
//!
//! Lavapipe ends every loop of a thread once they have run 65,535 times in all, with no error, and
//! a buffer binding may hold as little as 128 MiB. Nearly every frame is one batch.

use std::ops::Range;

use crate::{
    layout::paint::{PaintStage, PaintTile},
    rules::{dead_ground, sight, tiles::Tiles},
    scene::limits,
};

/// The most loop iterations that the shapes of one tile may take in one dispatch.
const MOST_ITERATIONS: usize = 60_000;
/// Iterations for a shape besides its corners. On lavapipe a loop that is skipped runs once.
const SHAPE_ITERATIONS: usize = 5;
/// The most corners, and separately the most entries of tiles' lists, in one batch.
const MOST_ITEMS: usize = 1 << 22;

const _: () = assert!(
    SHAPE_ITERATIONS + limits::POLYGON_POINTS + sight::MOST_CORNERS + dead_ground::MOST_CORNERS
        <= MOST_ITERATIONS,
    "any one shape fits in a batch"
);

#[derive(Debug, Default)]
pub struct PaintBatches {
    /// The present batch's tiles, each with its run of `lists`.
    pub tiles: Vec<PaintTile>,
    /// Shapes by their index in the present batch.
    pub lists: Vec<u32>,
    /// For each of [`Tiles::used`], the corners of its polygon and its contours.
    corners: Vec<usize>,
    /// For each dirty tile, how many of its shapes earlier batches took.
    drawn: Vec<u32>,
    /// The next batch's first shape, or `None` once all are taken.
    next_shape: Option<usize>,
}

impl PaintBatches {
    /// `corners` counts those of each shape that `tiles` uses.
    pub fn begin(&mut self, tiles: &Tiles, corners: impl Iterator<Item = usize>) {
        self.corners.clear();
        self.corners.extend(corners);
        self.drawn.clear();
        self.drawn.resize(tiles.dirty.len(), 0);
        self.next_shape = (!tiles.dirty.is_empty()).then_some(0);
    }

    /// Fills `tiles` and `lists` with the next batch, and gives its run of [`Tiles::used`].
    pub fn advance(&mut self, tiles: &Tiles) -> Option<Range<usize>> {
        let start = self.next_shape?;
        let end = self.end_within_loops(tiles, self.end_within_buffers(tiles, start));
        self.next_shape = (end < tiles.used.len()).then_some(end);

        self.tiles.clear();
        self.lists.clear();
        for (tile, drawn) in tiles.dirty.iter().zip(&mut self.drawn) {
            let left = &tiles.run_of(tile)[*drawn as usize..];
            let taken = &left[..left.partition_point(|&shape| (shape as usize) < end)];
            // The first batch also clears the tiles that no shape reaches.
            if taken.is_empty() && !(start == 0 && tile.count == 0) {
                continue;
            }
            let resumes = PaintStage::RESUMED.when(*drawn > 0);
            let pauses = PaintStage::UNFINISHED.when(taken.len() < left.len());
            self.tiles.push(PaintTile {
                origin: tile.origin,
                first: self.lists.len() as u32,
                count: taken.len() as u32,
                stage: resumes | pauses,
                padding: 0,
            });
            self.lists.extend(taken.iter().map(|&shape| shape - start as u32));
            *drawn += taken.len() as u32;
        }
        Some(start..end)
    }

    fn end_within_buffers(&self, tiles: &Tiles, start: usize) -> usize {
        let mut corners = 0;
        let mut entries = 0;
        let overflows = |&shape: &usize| {
            corners += self.corners[shape];
            entries += tiles.tiles_reached[shape] as usize;
            shape > start && corners.max(entries) > MOST_ITEMS
        };
        (start..tiles.used.len()).find(overflows).unwrap_or(tiles.used.len())
    }

    /// The first shape before `end` that would take any tile past its iterations, or else `end`.
    fn end_within_loops(&self, tiles: &Tiles, end: usize) -> usize {
        tiles.dirty.iter().zip(&self.drawn).fold(end, |end, (tile, &drawn)| {
            let left = tiles.run_of(tile)[drawn as usize..].iter().map(|&shape| shape as usize);
            let mut iterations = 0;
            let overflows = |&shape: &usize| {
                iterations += SHAPE_ITERATIONS + self.corners[shape];
                iterations > MOST_ITERATIONS
            };
            left.take_while(|&shape| shape < end).find(overflows).unwrap_or(end)
        })
    }
}
