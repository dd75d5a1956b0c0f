//! Objects that share a mesh and a way of being drawn form a batch, which is one indirect draw.
//! Batches that differ only by mesh form a run, which is one draw call.

use std::ops::Range;

use super::{interned::Interned, meshes::Meshes};
use crate::{
    error::Result,
    gpu::{Recorder, Table},
    layout::object::{Draw, GpuBatch},
};

/// All that must be bound to draw something. Sorting by it brings pipelines together, with the
/// cheapest first so that they hide the dearer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DrawState {
    pub blended: bool,
    /// It needs more than its material's factors and its mesh's normals.
    pub rich: bool,
    pub options: u32,
    /// Its combination of textures.
    pub maps: u32,
    pub double_sided: bool,
    pub mirrored: bool,
    /// Its far side must be blended before its near side.
    pub backs_first: bool,
}

#[derive(Debug, Clone)]
pub struct Run {
    pub state: DrawState,
    pub draws: Range<u32>,
}

impl Run {
    /// Adds the next draw to the last run, or starts a run with it.
    pub fn extend(runs: &mut Vec<Self>, state: DrawState, draw: u32) {
        match runs.last_mut() {
            Some(run) if run.state == state => run.draws.end += 1,
            _ => runs.push(Self { state, draws: draw..draw + 1 }),
        }
    }
}

#[derive(Default)]
struct Room {
    draw: u32,
    first_instance: u32,
    instances: u32,
}

pub struct Batches {
    pub table: Table<GpuBatch>,
    /// What each view's draws start as.
    pub empty_draws: Table<Draw>,
    /// The opaque ones. Blended objects are drawn one by one, in each view's own order.
    pub runs: Vec<Run>,
    pub draw_count: u32,
    pub instance_count: u32,
    pub stale: bool,
    batches: Interned<(DrawState, u32), Room>,
    order: Vec<((DrawState, u32), u32)>,
}

impl Batches {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        Ok(Self {
            table: Table::new(recorder, "batches")?,
            empty_draws: Table::new(recorder, "empty draws")?,
            runs: Vec::new(),
            draw_count: 0,
            instance_count: 0,
            stale: false,
            batches: Interned::default(),
            order: Vec::new(),
        })
    }

    /// Its state and its mesh's slot.
    pub fn key(&self, batch: u32) -> (DrawState, u32) {
        self.batches[batch].key
    }

    /// Moves one object from a batch, if it had one, to the batch of `key`.
    pub fn rejoin(&mut self, old: Option<u32>, key: Option<(DrawState, u32)>) -> Option<u32> {
        if old.map(|old| self.key(old)) == key {
            return old;
        }
        let new = key.map(|key| self.batches.acquire(key));
        if let Some(entry) = new.map(|new| &self.batches[new]) {
            self.stale |= !entry.key.0.blended && entry.users > entry.value.instances;
        }
        self.stale |= old.is_some_and(|old| self.batches.release(old));
        new
    }

    pub fn sync(&mut self, recorder: &mut Recorder, meshes: &Meshes) -> Result {
        if !std::mem::take(&mut self.stale) {
            return Ok(());
        }
        self.order.clear();
        let opaque = self.batches.iter_mut().filter(|(_, entry)| !entry.key.0.blended);
        self.order.extend(opaque.map(|(batch, entry)| (entry.key, batch)));
        self.order.sort_unstable();

        self.runs.clear();
        (self.draw_count, self.instance_count) = (self.order.len() as u32, 0);
        for (draw, &((state, _), batch)) in (0..).zip(&self.order) {
            // A little slack, so that most additions need no new layout.
            let entry = &mut self.batches[batch];
            entry.value = Room {
                draw,
                first_instance: self.instance_count,
                instances: entry.users + entry.users / 32,
            };
            self.instance_count += entry.value.instances;
            Run::extend(&mut self.runs, state, draw);
        }

        let batches = &self.batches;
        let draws = self.order.iter().map(|&((_, mesh), batch)| {
            meshes.stored[mesh as usize].draw(batches[batch].value.first_instance)
        });
        self.empty_draws.write(recorder, self.order.len(), draws)?;
        let rooms = (0..batches.span()).map(|batch| &batches[batch].value);
        let rows =
            rooms.map(|&Room { draw, first_instance, .. }| GpuBatch { draw, first_instance });
        self.table.write(recorder, batches.span() as usize, rows)
    }
}
