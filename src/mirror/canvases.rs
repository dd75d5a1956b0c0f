//! The canvases of all a scene's painted masks, and the shapes that go on them.

use glam::DVec3;

use super::{canvas::CanvasMirror, maps::Maps};
use crate::{
    layout::{Tally, paint::PaintOptions},
    rules::painting::Painting,
    scene::{MaskId, Outline, Scene, Shape, changes::Cursor},
};

#[derive(Default)]
pub struct Canvases {
    pub all: Vec<CanvasMirror>,
    pub painting: Painting,
    /// Whether the last sync found a change on any.
    pub changed: bool,
    /// Of all the scene's shapes and walls, so that the pipeline does not follow which are seen.
    shape_options: Tally<PaintOptions>,
    wall_options: Tally<PaintOptions>,
    shape_cursor: Cursor,
    wall_cursor: Cursor,
    origin: DVec3,
}

impl Canvases {
    /// Marks what is out of date. Nothing is painted yet.
    pub fn sync(&mut self, scene: &Scene, maps: &Maps) {
        let is_painted = |mask: MaskId| scene.get(mask).is_ok_and(|mask| mask.canvas().is_some());
        if !scene.mask_order.iter().copied().any(is_painted) {
            *self = Self::default();
            return;
        }
        if self.origin != scene.origin() {
            *self = Self { origin: scene.origin(), ..Self::default() };
        }
        self.painting.sync(scene);
        for slot in scene.shapes.changes.drain(&mut self.shape_cursor) {
            self.shape_options.set(slot, scene.shapes.at(slot).map(options_of).unwrap_or_default());
        }
        for slot in scene.walls.changes.drain(&mut self.wall_cursor) {
            let options = scene.walls.at(slot).map(|wall| {
                PaintOptions::POLYGONS | PaintOptions::DEAD_GROUND.when(wall.height.is_finite())
            });
            self.wall_options.set(slot, options.unwrap_or_default());
        }

        self.all.retain(|canvas| is_painted(canvas.mask));
        self.changed = false;
        for (id, mask) in scene.masks() {
            if mask.canvas().is_some() {
                let index = self.index_of(id).unwrap_or_else(|| {
                    self.all.push(CanvasMirror::new(id));
                    self.all.len() - 1
                });
                let sheet = self.painting.sheet(id);
                let underlay = maps.get(mask.texture()).and_then(|map| map.changed);
                self.all[index].note_changes(scene, sheet, underlay);
                self.changed |= sheet.all_changed || !sheet.changes.is_empty();
            }
            self.painting.clear_changes(id);
        }
    }

    pub fn index_of(&self, mask: MaskId) -> Option<usize> {
        self.all.iter().position(|canvas| canvas.mask == mask)
    }

    pub fn options(&self) -> PaintOptions {
        self.shape_options.any | self.wall_options.any
    }
}

fn options_of(shape: &Shape) -> PaintOptions {
    PaintOptions::OUTLINES.when(!matches!(shape.outline, Outline::Circle { .. }))
        | PaintOptions::POLYGONS.when(matches!(shape.outline, Outline::Polygon { .. }))
        | PaintOptions::JOINS.when(shape.joins())
        | (PaintOptions::POLYGONS | PaintOptions::DEAD_GROUND).when(shape.terrain)
}
