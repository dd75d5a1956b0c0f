//! Point and spot lights, each in its own slot.

use std::collections::BTreeSet;

use bytemuck::Zeroable;

use crate::{
    error::Result,
    gpu::{GpuArray, MemoryUse, Recorder},
    layout::{
        features::{self, Tally},
        light::{GpuLight, Hider},
    },
    scene::{Light, Scene, changes::Cursor},
};

pub struct Lights {
    pub table: GpuArray<GpuLight>,
    /// By slot, once any light hides in the dark.
    pub hiders: GpuArray<Hider>,
    pub features: Tally,
    /// The slots of those that ask for shadows.
    pub shadowed: BTreeSet<u32>,
    /// The slots of those that hide in the dark.
    pub hiding: BTreeSet<u32>,
    cursor: Cursor,
}

impl Lights {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        Ok(Self {
            table: GpuArray::shaded(recorder, "lights", MemoryUse::Scene)?,
            hiders: GpuArray::new(recorder, "lights that hide")?,
            features: Tally::default(),
            shadowed: BTreeSet::new(),
            hiding: BTreeSet::new(),
            cursor: Cursor::default(),
        })
    }

    /// A light that is uploaded again has no shadow until its maps are pointed out again.
    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result {
        let (lights, any_hid) = (&scene.lights, !self.hiding.is_empty());
        let since = std::mem::replace(&mut self.cursor, lights.changes.cursor());
        let most = lights.changes.most_since(since);

        self.table.fit(recorder, lights.end() as usize)?;
        let rows = lights.changes.since(since).map(|slot| {
            let light = lights.at(slot);
            let casts = light.is_some_and(|light| light.shadows && !light.is_directional());
            self.features.set(slot, light.map_or(0, features::of_light));
            include_if(&mut self.shadowed, slot, casts);
            include_if(&mut self.hiding, slot, light.is_some_and(Light::hides));
            (slot, light.map_or(GpuLight::zeroed(), GpuLight::of))
        });
        self.table.scatter(recorder, most, rows.filter(|&(slot, _)| slot < lights.end()))?;

        if any_hid || !self.hiding.is_empty() {
            // All of the span, so that no row is left over from a light that has gone.
            self.hiders.reserve(recorder, lights.span() as usize)?;
            let row = |slot| (slot, lights.at(slot).map_or(Hider::zeroed(), Hider::of));
            self.hiders.scatter(recorder, most, lights.changes.since(since).map(row))?;
        }
        Ok(())
    }
}

fn include_if(set: &mut BTreeSet<u32>, slot: u32, belongs: bool) {
    match belongs {
        true => set.insert(slot),
        false => set.remove(&slot),
    };
}
