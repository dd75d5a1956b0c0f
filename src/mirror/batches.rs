//! Objects that share a mesh and a way of being drawn form a batch, which is one indirect draw.
//! Batches that differ only by mesh form a run, which is one draw call.

use std::ops::Range;

use super::{interned::Interned, meshes::Meshes, seating::Seating};
use crate::{
    error::Result,
    gpu::{GpuArray, Recorder},
    layout::{
        material::SurfaceOptions,
        object::{Draw, GpuBatch},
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
    /// Orders combinations of textures by what they are, since their numbers follow history.
    pub maps_rank: u64,
    /// Its combination of textures.
    pub maps: u32,
    pub double_sided: bool,
    pub mirrored: bool,
    /// Its far side must be blended before its near side.
    pub backs_first: bool,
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
    row: GpuBatch,
    instances: u32,
    seats: u32,
    seating: Seating,
}

/// Where an object is among the batches.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ticket {
    pub batch: Option<u32>,
    /// Its rank in the batch's order. A blended object has none, and holds 0.
    pub seat: u32,
}

pub struct Batches {
    pub table: GpuArray<GpuBatch>,
    /// What each view's draws start as.
    pub empty_draws: GpuArray<Draw>,
    /// The opaque ones. Blended objects are drawn one by one, in each view's own order.
    pub runs: Vec<Run>,
    pub draw_count: u32,
    pub instance_count: u32,
    pub seat_count: u32,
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
            empty_draws: GpuArray::new(recorder, "empty draws")?,
            runs: Vec::new(),
            draw_count: 0,
            instance_count: 0,
            seat_count: 0,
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

        let Some(new) = new.filter(|&new| !self.key(new).state.blended) else { return };
        let entry = &mut self.batches[new];
        let room = &mut entry.value;
        room.seating.join(serial, slot, |object, seat| {
            self.tickets[object as usize].seat = seat;
            self.reseated.extend((object != slot).then_some(object));
        });
        self.unsettled.extend(room.seating.is_unsettled().then_some(new));
        self.stale |=
            entry.users > room.instances || room.seating.seats.len() > room.seats as usize;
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
        let opaque = self.batches.iter_mut().filter(|(_, entry)| !entry.key.state.blended);
        self.order.extend(opaque.map(|(batch, entry)| (entry.key, batch)));
        self.order.sort_unstable();

        self.runs.clear();
        self.draw_count = self.order.len() as u32;
        (self.instance_count, self.seat_count) = (0, 0);
        for (draw, &(BatchKey { state, .. }, batch)) in (0..).zip(&self.order) {
            // A little slack, so that most additions need no new layout.
            let entry = &mut self.batches[batch];
            let room = &mut entry.value;
            room.row =
                GpuBatch { draw, first_instance: self.instance_count, first_seat: self.seat_count };
            room.instances = entry.users + entry.users / 32;
            room.seats = room.seating.seats.len() as u32 * 2;
            self.instance_count += room.instances;
            self.seat_count += room.seats;
            Run::extend(&mut self.runs, state, draw);
        }

        let batches = &self.batches;
        let draws = self.order.iter().map(|&(BatchKey { mesh, .. }, batch)| {
            meshes.stored[mesh as usize].draw(batches[batch].value.row.first_instance)
        });
        self.empty_draws.write(recorder, self.order.len(), draws)?;
        let rows = (0..batches.end()).map(|batch| batches[batch].value.row);
        self.table.write(recorder, batches.end() as usize, rows)
    }
}
