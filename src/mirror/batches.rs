//! Objects that share a mesh and a way of being drawn form a batch, which is one indirect draw for
//! each level of detail. Batches that differ only by mesh form a run, which is one draw call.

use std::ops::Range;

use super::{interned::Interned, meshes::Meshes, seating::Seating};
use crate::{
    error::Result,
    gpu::{GpuArray, MemoryUse, PAGE_LENGTH, Recorder},
    layout::{
        material::SurfaceOptions,
        object::{DrawableFlags, GpuBatch, GpuLevel},
    },
};

/// All that must be bound to draw something. Sorting by it brings pipelines together, with the
/// cheapest first so that they hide the dearer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DrawState {
    pub blended: bool,
    /// It needs more than its material's factors and its mesh's normals.
    pub rich: bool,
    pub options: SurfaceOptions,
    pub double_sided: bool,
    pub mirrored: bool,
    /// Orders combinations of textures by what they are, since their numbers follow history.
    pub maps_rank: u64,
    /// Its combination of textures. In a run that reads pages, its page.
    pub maps: u32,
    /// Its far side must be blended before its near side.
    pub backs_first: bool,
    /// It is coloured glass, which multiplies what is behind it in a draw of its own.
    pub tints: bool,
}

impl DrawState {
    /// Only what matters to a shadow map. It is the default if the mesh is rigid and uncut.
    pub fn for_depth(self) -> Self {
        use SurfaceOptions as O;
        let of_cutting = O::COLOR_MAP | O::MAPS_APART | O::ALPHA_MASK;
        let is_cut = self.options.contains(O::ALPHA_MASK);
        let options = self.options & (O::SKIN | O::MORPH | of_cutting.when(is_cut));
        if options.is_empty() {
            return Self::default();
        }
        Self { rich: true, options, maps_rank: self.maps_rank, maps: self.maps, ..Self::default() }
    }

    /// What matters where a draw finds its own textures in their page.
    fn for_page(self) -> Self {
        Self { maps_rank: 0, maps: self.maps / PAGE_LENGTH, ..self }
    }

    /// The kind of occluder that an opaque object can be, if any.
    pub fn occluder_flag(self) -> DrawableFlags {
        let kind = match self {
            Self { double_sided: true, .. } => DrawableFlags::DOUBLE_SIDED_OCCLUDER,
            Self { mirrored: true, .. } => DrawableFlags::MIRRORED_OCCLUDER,
            _ => DrawableFlags::OCCLUDER,
        };
        kind.when(!self.for_depth().rich)
    }
}

/// What the objects of a batch share.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BatchKey {
    pub state: DrawState,
    /// A slot.
    pub mesh: u32,
}

#[derive(Debug, Clone)]
pub struct Run {
    pub state: DrawState,
    /// Room for as many as can be needed. The cull packs those that it keeps at the start.
    pub draws: Range<u32>,
}

impl Run {
    /// Adds the next `draws` to the last run, or starts a run with them and says so.
    pub fn extend(runs: &mut Vec<Self>, state: DrawState, draws: Range<u32>) -> bool {
        match runs.last_mut() {
            Some(run) if run.state == state && run.draws.end == draws.start => {
                run.draws.end = draws.end;
                false
            }
            _ => {
                runs.push(Self { state, draws });
                true
            }
        }
    }
}

#[derive(Default)]
struct Room {
    row: GpuBatch,
    /// Its index among the runs.
    run: u32,
    instances: u32,
    seating: Seating,
}

/// Where an object is among the batches.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ticket {
    pub batch: Option<u32>,
    /// Its rank in the batch's order. A blended object has none, and holds 0.
    pub seat: u32,
}

/// Totals over the opaque batches.
#[derive(Debug, Clone, Copy, Default)]
pub struct BatchCounts {
    pub draws: u32,
    pub instances: u32,
    /// At every level of detail.
    pub seats: u32,
    pub levels: u32,
    /// Of whole meshes. It may be a few percent high.
    pub triangles: u64,
}

pub struct Batches {
    pub table: GpuArray<GpuBatch>,
    /// Each batch's, in the order of drawing.
    pub levels: GpuArray<GpuLevel>,
    /// The opaque ones. Blended objects are drawn one by one, in each view's own order.
    pub runs: Vec<Run>,
    /// The same draws in fewer runs, for a shadow map.
    pub depth_runs: Vec<Run>,
    pub counts: BatchCounts,
    /// Rises whenever the runs are laid out again.
    pub layout: u64,
    pub stale: bool,
    /// By object slot.
    pub tickets: Vec<Ticket>,
    /// Objects whose seats changed for the sake of others. The reader clears it.
    pub reseated: Vec<u32>,
    /// Batches that may need their objects seated afresh.
    unsettled: Vec<u32>,
    batches: Interned<BatchKey, Room>,
    order: Vec<(BatchKey, u32)>,
}

impl Batches {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        Ok(Self {
            table: GpuArray::new(recorder, "batches")?,
            levels: GpuArray::of_texels(recorder, "levels of detail", MemoryUse::Scene)?,
            runs: Vec::new(),
            depth_runs: Vec::new(),
            counts: BatchCounts::default(),
            layout: 0,
            stale: false,
            tickets: Vec::new(),
            reseated: Vec::new(),
            unsettled: Vec::new(),
            batches: Interned::default(),
            order: Vec::new(),
        })
    }

    pub fn key(&self, batch: u32) -> BatchKey {
        self.batches[batch].key
    }

    /// The index among the runs of an opaque batch.
    pub fn run_of(&self, batch: u32) -> usize {
        self.batches[batch].value.run as usize
    }

    /// The numbers of the opaque batches.
    pub fn opaque(&self) -> impl Iterator<Item = u32> {
        self.order.iter().filter(|(key, _)| !key.state.blended).map(|&(_, batch)| batch)
    }

    /// Moves the object in `slot` from its batch, if it had one, to the batch of `key`.
    pub fn rejoin(&mut self, slot: u32, serial: u64, key: Option<BatchKey>) {
        let Ticket { batch: old, seat } = self.tickets[slot as usize];
        if let Some(old) = old {
            let entry = &mut self.batches[old];
            let seating = &mut entry.value.seating;
            let is_seated = !entry.key.state.blended;
            if Some(entry.key) == key
                && (!is_seated || seating.seats[seat as usize].serial == serial)
            {
                return;
            }
            if is_seated {
                seating.leave(seat);
                self.unsettled.extend(seating.is_unsettled().then_some(old));
            }
        }
        // Before the old one is let go, which may be the same.
        let new = key.map(|key| self.batches.acquire(key));
        self.stale |= old.is_some_and(|old| self.batches.release(old));
        self.tickets[slot as usize] = Ticket { batch: new, seat: 0 };
        self.stale |= new.is_some_and(|new| self.batches[new].value.row.level_count == 0);

        let Some(new) = new.filter(|&new| !self.key(new).state.blended) else { return };
        let entry = &mut self.batches[new];
        let room = &mut entry.value;
        room.seating.join(serial, slot, |object, seat| {
            self.tickets[object as usize].seat = seat;
            self.reseated.extend((object != slot).then_some(object));
        });
        self.unsettled.extend(room.seating.is_unsettled().then_some(new));
        self.stale |=
            entry.users > room.instances || room.seating.seats.len() > room.row.seats as usize;
    }

    /// Gives a seat to every object that has rejoined.
    pub fn settle(&mut self) {
        let end = self.batches.end();
        for batch in self.unsettled.drain(..).filter(|&batch| batch < end) {
            let seating = &mut self.batches[batch].value.seating;
            if seating.is_unsettled() {
                seating.settle(|object, seat| {
                    self.tickets[object as usize].seat = seat;
                    self.reseated.push(object);
                });
                self.stale = true;
            }
        }
    }

    pub fn sync(&mut self, recorder: &mut Recorder, meshes: &Meshes) -> Result {
        if !std::mem::take(&mut self.stale) {
            return Ok(());
        }
        self.order.clear();
        self.order.extend(self.batches.iter_mut().map(|(batch, entry)| (entry.key, batch)));
        // The blended ones come last.
        self.order.sort_unstable();
        let level_count = self.lay_out(meshes, recorder.gpu.descriptor_indexing);

        let stored = self.order.iter().map(|(key, _)| &meshes.stored[key.mesh as usize]);
        self.levels.write(recorder, level_count as usize, stored.flat_map(|it| it.levels()))?;
        let batches = &self.batches;
        let rows = (0..batches.end()).map(|batch| batches[batch].value.row);
        self.table.write(recorder, batches.end() as usize, rows)
    }

    /// Gives each batch its levels, and each opaque one its seats, draws and runs. Returns how many
    /// levels there are.
    fn lay_out(&mut self, meshes: &Meshes, reads_pages: bool) -> u32 {
        self.layout += 1;
        self.runs.clear();
        self.depth_runs.clear();
        self.counts = BatchCounts::default();
        // Each row starts as the one before, so that it stays in the same runs.
        let mut row = GpuBatch::default();
        for &(BatchKey { state, mesh }, batch) in &self.order {
            let stored = &meshes.stored[mesh as usize];
            let entry = &mut self.batches[batch];
            let room = &mut entry.value;
            row.first_level += row.level_count;
            row.level_count = stored.levels().count() as u32;
            if !state.blended {
                // A little slack, so that most additions need no new layout.
                room.instances = entry.users + entry.users / 32;
                row.seats = room.seating.seats.len() as u32 * 2;
                row.first_seat = self.counts.seats;

                let first_draw = self.counts.draws;
                let draws = first_draw..first_draw + row.level_count.min(room.instances);
                let shared = if reads_pages { state.for_page() } else { state };
                if Run::extend(&mut self.runs, shared, draws.clone()) {
                    row.run_first_level = row.first_level;
                    row.run_first_draw = first_draw;
                }
                if Run::extend(&mut self.depth_runs, state.for_depth(), draws.clone()) {
                    row.depth_first_level = row.first_level;
                    row.depth_first_draw = first_draw;
                }
                room.run = self.runs.len() as u32 - 1;

                let triangles = stored.levels().next().map_or(0, |whole| whole.index_count / 3);
                self.counts.draws = draws.end;
                self.counts.instances += room.instances;
                self.counts.seats += row.seats * row.level_count;
                self.counts.levels += row.level_count;
                self.counts.triangles += u64::from(triangles) * u64::from(room.instances);
            }
            room.row = row;
        }
        row.first_level + row.level_count
    }
}
