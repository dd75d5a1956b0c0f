//! Point and spot lights, each in its own slot.

use std::collections::BTreeSet;

use bytemuck::Zeroable;

use crate::{
    error::Result,
    gpu::{GpuArray, MemoryUse, Recorder},
    layout::{
        Tally,
        features::{self, Features},
        light::{GpuLight, Hider, ShadowRow},
    },
    scene::{Light, Scene, changes::Cursor},
};

/// Where a light's shadow maps are.
#[derive(Clone, Copy, PartialEq)]
pub struct LightShadow {
    pub slot: u32,
    pub row: ShadowRow,
}

pub struct Lights {
    pub table: GpuArray<GpuLight>,
    /// By slot, once any light hides in the dark.
    pub hiders: GpuArray<Hider>,
    pub features: Tally<Features>,
    /// The slots of those that ask for shadows.
    pub shadowed: BTreeSet<u32>,
    /// The slots of those that hide in the dark.
    pub hiding: BTreeSet<u32>,
    /// Those that the table holds, sorted by slot.
    shadows: Vec<LightShadow>,
    cursor: Cursor,
}

impl Lights {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        Ok(Self {
            table: GpuArray::read_per_pixel(recorder, "lights", MemoryUse::Scene)?,
            hiders: GpuArray::new(recorder, "lights that hide")?,
            features: Tally::default(),
            shadowed: BTreeSet::new(),
            hiding: BTreeSet::new(),
            shadows: Vec::new(),
            cursor: Cursor::default(),
        })
    }

    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result {
        let lights = &scene.lights;
        let any_hid = !self.hiding.is_empty();
        let since = std::mem::replace(&mut self.cursor, lights.changes.cursor());
        let most = lights.changes.most_since(since);

        self.table.fit(recorder, lights.end() as usize)?;
        let rows = lights.changes.since(since).map(|slot| {
            let light = lights.at(slot);
            let casts = light.is_some_and(|light| light.shadows && !light.is_directional());
            self.features.set(slot, light.map(features::of_light).unwrap_or_default());
            if let Ok(overwritten) = self.shadows.binary_search_by_key(&slot, |it| it.slot) {
                self.shadows.remove(overwritten);
            }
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

    /// Gives these lights their shadows, and all others none. `wanted` is sorted by slot.
    pub fn set_shadows(&mut self, recorder: &mut Recorder, wanted: &[LightShadow]) -> Result {
        if self.shadows == wanted {
            return Ok(());
        }
        let is_lost =
            |old: &&LightShadow| wanted.binary_search_by_key(&old.slot, |it| it.slot).is_err();
        let lost = self.shadows.iter().filter(is_lost);
        let lost = lost.map(|old| LightShadow { row: old.row.without_shadow(), ..*old });
        let changed = wanted.iter().copied().chain(lost);
        let rows = changed.map(|shadow| (ShadowRow::index(shadow.slot), shadow.row));
        self.table.scatter_as(recorder, self.shadows.len() + wanted.len(), rows)?;
        wanted.clone_into(&mut self.shadows);
        Ok(())
    }
}

fn include_if(set: &mut BTreeSet<u32>, slot: u32, belongs: bool) {
    match belongs {
        true => set.insert(slot),
        false => set.remove(&slot),
    };
}
