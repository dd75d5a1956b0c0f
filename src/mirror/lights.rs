//! Point and spot lights, each in its own slot.

use std::collections::BTreeSet;

use bytemuck::Zeroable;

use crate::{
    error::Result,
    gpu::{MemoryUse, Recorder, Table},
    layout::{
        features::{self, Tally},
        light::GpuLight,
    },
    scene::{Scene, changes::Cursor},
};

pub struct Lights {
    pub table: Table<GpuLight>,
    pub features: Tally,
    /// The slots of those that ask for shadows.
    pub shadowed: BTreeSet<u32>,
    cursor: Cursor,
}

impl Lights {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        let (features, shadowed, cursor) = Default::default();
        Ok(Self {
            table: Table::shaded(recorder, "lights", MemoryUse::Scene)?,
            features,
            shadowed,
            cursor,
        })
    }

    /// A light that is uploaded again has no shadow until its maps are pointed out again.
    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result {
        self.table.reserve(recorder, scene.lights.span() as usize)?;
        let most = scene.lights.changes.most_since(self.cursor);
        let rows = scene.lights.changes.drain(&mut self.cursor).map(|slot| {
            let light = scene.lights.at(slot);
            self.features.set(slot, light.map_or(0, features::of_light));
            match light.is_some_and(|light| light.shadows && !light.is_directional()) {
                true => self.shadowed.insert(slot),
                false => self.shadowed.remove(&slot),
            };
            (slot, light.map_or(GpuLight::zeroed(), GpuLight::of))
        });
        self.table.scatter(recorder, most, rows).map(drop)
    }
}
