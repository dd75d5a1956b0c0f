//! Every zone's baked probes, in one table.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
};

use crate::{
    error::Result,
    gpu::{GpuArray, MemoryUse, Ranges, Recorder},
    scene::{Probes, probes::Probe},
};

pub struct ZoneProbes {
    pub table: GpuArray<u32>,
    ranges: Ranges,
    /// By address, so that zones which share a grid share its copy.
    held: BTreeMap<usize, Held>,
    /// The addresses of each zone's two grids, by zone number.
    by_zone: BTreeMap<u32, [Option<usize>; 2]>,
    /// Zones with a grid that the upload budget turned away.
    pub waiting: BTreeSet<u32>,
}

struct Held {
    /// Kept so that no other grid can take its address.
    _probes: Arc<[Probe]>,
    words: Range<u32>,
    users: u32,
}

impl ZoneProbes {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        Ok(Self {
            table: GpuArray::read_per_pixel(recorder, "probes", MemoryUse::Textures)?
                .also_in_rows(recorder)?,
            ranges: Ranges::default(),
            held: BTreeMap::new(),
            by_zone: BTreeMap::new(),
            waiting: BTreeSet::new(),
        })
    }

    /// Stages whichever of a zone's grids are new, for [`Self::flush`].
    pub fn set(&mut self, recorder: &mut Recorder, zone: u32, new: Option<&Probes>) -> Result {
        self.waiting.remove(&zone);
        let mut addresses = [None; 2];
        let grids = new.map_or([&None; 2], |probes| [&probes.baked, &probes.second]);
        for (address, grid) in addresses.iter_mut().zip(grids) {
            let Some(grid) = grid else { continue };
            *address = self.hold(recorder, &grid.probes)?;
            self.waiting.extend(address.is_none().then_some(zone));
        }
        let old = match addresses {
            [None, None] => self.by_zone.remove(&zone),
            _ => self.by_zone.insert(zone, addresses),
        };
        old.into_iter().flatten().flatten().try_for_each(|address| self.release(address))
    }

    fn hold(&mut self, recorder: &mut Recorder, probes: &Arc<[Probe]>) -> Result<Option<usize>> {
        let address = probes.as_ptr().addr();
        if let Some(held) = self.held.get_mut(&address) {
            held.users += 1;
            return Ok(Some(address));
        }
        let source: &[u32] = bytemuck::cast_slice(probes);
        if !recorder.pace.admits(size_of_val(source)) {
            return Ok(None);
        }
        let mut words = 0..0;
        self.ranges.resize(&mut words, source.len())?;
        self.table.queue(recorder, words.clone(), source.iter().copied())?;
        self.held.insert(address, Held { _probes: Arc::clone(probes), words, users: 1 });
        Ok(Some(address))
    }

    fn release(&mut self, address: usize) -> Result {
        let held = self.held.get_mut(&address).expect("a zone held it");
        held.users -= 1;
        if held.users == 0 {
            self.ranges.resize(&mut held.words, 0)?;
            self.held.remove(&address);
        }
        Ok(())
    }

    pub fn flush(&mut self, recorder: &mut Recorder) -> Result {
        self.table.fit(recorder, self.ranges.end)?;
        self.table.flush(recorder)
    }

    pub fn first_words(&self, zone: u32) -> [Option<u32>; 2] {
        let addresses = self.by_zone.get(&zone).copied().unwrap_or_default();
        addresses.map(|address| Some(self.held[&address?].words.start))
    }
}
