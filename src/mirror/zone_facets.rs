//! The walls of every prism and the faces of every hull, in one table.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use glam::Vec4;

use crate::{
    error::Result,
    gpu::{GpuArray, MemoryUse, Ranges, Recorder},
    rules::facets::Facets,
};

pub struct ZoneFacets {
    pub table: GpuArray<Vec4>,
    ranges: Ranges,
    /// By zone number.
    held: BTreeMap<u32, Held>,
}

struct Held {
    facets: Arc<Facets>,
    rows: Range<u32>,
}

impl ZoneFacets {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        Ok(Self {
            table: GpuArray::read_per_pixel(recorder, "zone facets", MemoryUse::Scene)?,
            ranges: Ranges::default(),
            held: BTreeMap::new(),
        })
    }

    /// Stages a zone's facets for [`Self::flush`], unless it has them already.
    pub fn set(&mut self, recorder: &mut Recorder, zone: u32, new: Option<&Arc<Facets>>) -> Result {
        if self.held.get(&zone).map(|held| Arc::as_ptr(&held.facets)) == new.map(Arc::as_ptr) {
            return Ok(());
        }
        let mut rows = self.held.remove(&zone).map_or(0..0, |held| held.rows);
        self.ranges.resize(&mut rows, new.map_or(0, |facets| facets.rows.len()))?;
        if let Some(facets) = new {
            self.table.queue(recorder, rows.clone(), facets.rows.iter().copied())?;
            self.held.insert(zone, Held { facets: Arc::clone(facets), rows });
        }
        Ok(())
    }

    pub fn flush(&mut self, recorder: &mut Recorder) -> Result {
        self.table.fit(recorder, self.ranges.end)?;
        self.table.flush(recorder)
    }

    pub fn first_row(&self, zone: u32) -> u32 {
        self.held.get(&zone).map_or(0, |held| held.rows.start)
    }
}
