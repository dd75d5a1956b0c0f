//! Bounds each run in the world, so that no draw call is recorded for one that is out of view.

use super::viewpoint::Viewpoint;
use crate::{
    layout::object::DrawableFlags,
    mirror::{DrawData, Run},
    scene::{Aabb, Scene, changes::Cursor},
};

/// So few draw calls cost less than following their objects does.
const FEW_RUNS: usize = 32;
/// The bounds only widen, so all is measured again once each object may have changed this often.
const CHANGES_AN_OBJECT: usize = 32;

#[derive(Default)]
pub struct RunBounds {
    /// Empty while there are few.
    runs: Vec<Aabb>,
    batches: Vec<Aabb>,
    /// The batches' layout that `runs` is for.
    layout: u64,
    changes: usize,
    change_cursor: Cursor,
    move_cursor: Cursor,
}

impl RunBounds {
    pub fn sync(&mut self, scene: &Scene, draw_data: &DrawData) {
        let batches = &draw_data.batches;
        let has_few = batches.runs.len() <= FEW_RUNS;
        if has_few || self.changes > CHANGES_AN_OBJECT * scene.objects.len() {
            self.runs.clear();
            self.batches.clear();
            let (runs, batches) =
                (std::mem::take(&mut self.runs), std::mem::take(&mut self.batches));
            *self = Self { runs, batches, ..Self::default() };
        }
        if has_few {
            return;
        }
        if std::mem::replace(&mut self.layout, batches.layout) != batches.layout {
            self.runs.clear();
            self.runs.resize(batches.runs.len(), Aabb::EMPTY);
            let end = batches.opaque().max().map_or(0, |last| last as usize + 1);
            self.batches.resize(end, Aabb::EMPTY);
            for batch in batches.opaque() {
                let run = &mut self.runs[batches.run_of(batch)];
                *run = run.union(self.batches[batch as usize]);
            }
        }

        let changed = draw_data.changes.drain(&mut self.change_cursor);
        for slot in changed.chain(scene.moves.drain(&mut self.move_cursor)) {
            self.changes += 1;
            let is_opaque = draw_data.flags_of(slot).contains(DrawableFlags::OPAQUE);
            let object = scene.objects.at(slot).filter(|_| is_opaque);
            let Some((object, batch)) = object.zip(batches.tickets[slot as usize].batch) else {
                continue;
            };
            let bounds = scene.bounds_of(slot, object).transformed(&object.transform);
            for held in [&mut self.batches[batch as usize], &mut self.runs[batches.run_of(batch)]] {
                *held = held.union(bounds);
            }
        }
    }

    /// Those of the scene's `runs` that may have an object in view.
    pub fn in_view<'a>(&self, runs: &'a [Run], from: &Viewpoint) -> impl Iterator<Item = &'a Run> {
        let may_show = |index: usize| self.runs.get(index).is_none_or(|&it| from.may_keep(it));
        runs.iter().enumerate().filter(move |&(index, _)| may_show(index)).map(|(_, run)| run)
    }
}
