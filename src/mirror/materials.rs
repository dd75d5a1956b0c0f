//! Materials' factors, and what each needs bound to be drawn.

use std::ops::Range;

use super::{
    LentTextures,
    batches::DrawState,
    material_maps::{IntactImages, MapSets},
};
use crate::{
    error::Result,
    gpu::{GpuArray, Image, MemoryUse, PAGE_LENGTH, Ranges, Recorder},
    layout::material::{GpuMaterial, MapPlacing, Placings, SurfaceOptions},
    scene::{MAP_COUNT, Material, Scene, changes::Cursor},
};

const PLAIN: Placings = [MapPlacing::PLAIN; MAP_COUNT];

#[derive(Clone, Default)]
struct Known {
    state: Option<DrawState>,
    /// Whether its textures were on the device.
    loaded: bool,
    has_extras: bool,
    /// Its own block of placings, unless all its maps are plain.
    placings: Range<u32>,
}

pub struct Materials {
    pub table: GpuArray<GpuMaterial>,
    /// The first block is plain, and shared.
    pub placings: GpuArray<Placings>,
    pub maps: MapSets,
    /// Sorted slots. The last sync may have changed the batch or outline of their objects.
    pub reshaped: Vec<u32>,
    /// How many need the G-buffer's second attachment.
    with_extras: u32,
    known: Vec<Known>,
    placing_ranges: Ranges,
    /// The slots whose rows are out of date.
    outdated: Vec<u32>,
    cursor: Cursor,
}

impl DrawState {
    /// With no combination of textures yet.
    fn of_material(material: &Material) -> Self {
        let options = material.options();
        let blended = material.is_blended();
        let rich = blended || !options.is_empty() || material.has_extras();
        let (double_sided, tints) = (material.double_sided, material.tints());
        Self { blended, rich, options, double_sided, tints, ..Self::default() }
    }

    fn is_cut(&self) -> bool {
        self.options.contains(SurfaceOptions::ALPHA_MASK)
    }
}

impl Materials {
    /// It takes `images` only if it succeeds.
    pub fn new(recorder: &mut Recorder, images: &mut IntactImages) -> Result<Self> {
        let mut placings = GpuArray::of_texels(recorder, "map placings", MemoryUse::Scene)?;
        let mut placing_ranges = Ranges::default();
        let mut first = 0..0;
        placing_ranges.resize(&mut first, 1)?;
        placings.queue(recorder, first, [PLAIN])?;
        Ok(Self {
            table: GpuArray::new(recorder, "materials")?,
            placings,
            maps: MapSets::new(std::mem::take(images)),
            reshaped: Vec::new(),
            with_extras: 0,
            known: Vec::new(),
            placing_ranges,
            outdated: Vec::new(),
            cursor: Cursor::default(),
        })
    }

    /// Whether the G-buffer needs its second attachment.
    pub fn has_extras(&self) -> bool {
        self.with_extras > 0
    }

    /// `None` while its textures wait their turn.
    pub fn state(&self, slot: u32) -> Option<DrawState> {
        let known = &self.known[slot as usize];
        known.state.filter(|_| known.loaded)
    }

    pub fn sync(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        lent: &LentTextures,
        white: &Image,
    ) -> Result {
        self.known.resize(scene.materials.span() as usize, Known::default());
        self.reshaped.clear();
        self.outdated.clear();
        for slot in scene.materials.changes.drain(&mut self.cursor) {
            self.learn(recorder, slot, scene.materials.at(slot))?;
        }
        self.placings.fit(recorder, self.placing_ranges.end)?;
        self.placings.flush(recorder)?;

        self.maps.sync(recorder, scene, lent, white)?;
        self.follow_textures(scene);
        for slots in [&mut self.reshaped, &mut self.outdated] {
            slots.sort_unstable();
            slots.dedup();
        }

        self.table.fit(recorder, scene.materials.end() as usize)?;
        let rows = self.outdated.iter().filter_map(|&slot| {
            let material = scene.materials.at(slot)?;
            let known = &mut self.known[slot as usize];
            let maps = known.state?.maps;
            known.loaded = self.maps.is_loaded(maps);
            let cutoffs = self.maps.cutoffs(scene, material, maps);
            let premultiplied = self.maps.is_premultiplied(scene, maps);
            let row = GpuMaterial::of(material, known.placings.start, &cutoffs, premultiplied);
            Some((slot, row.with_place_in_page(maps % PAGE_LENGTH)))
        });
        self.table.scatter(recorder, self.outdated.len(), rows).map(drop)
    }

    fn learn(&mut self, recorder: &mut Recorder, slot: u32, material: Option<&Material>) -> Result {
        let known = &mut self.known[slot as usize];
        let state = material.map(|material| {
            let maps = self.maps.acquire(material);
            DrawState { maps, maps_rank: self.maps.rank(maps), ..DrawState::of_material(material) }
        });
        if let Some(old) = std::mem::replace(&mut known.state, state) {
            self.maps.release(old.maps);
            self.reshaped.extend(state.filter(|&new| new != old || new.is_cut()).map(|_| slot));
        }
        self.outdated.extend(material.map(|_| slot));
        let has_extras =
            material.is_some_and(|material| material.has_extras() && !material.is_blended());
        self.with_extras = self.with_extras + u32::from(has_extras) - u32::from(known.has_extras);
        known.has_extras = has_extras;

        let placings = material.map(MapPlacing::all_of).filter(|placings| *placings != PLAIN);
        self.placing_ranges.resize(&mut known.placings, placings.iter().len())?;
        self.placings.queue(recorder, known.placings.clone(), placings)
    }

    /// Finds the materials whose textures have arrived, or whose cut-outs' texels have changed.
    fn follow_textures(&mut self, scene: &Scene) {
        if self.maps.rewritten.is_empty() {
            return;
        }
        for (slot, known) in (0..scene.materials.end()).zip(&self.known) {
            let Some(state) = known.state else { continue };
            if self.maps.rewritten.binary_search(&state.maps).is_err() {
                continue;
            }
            let is_reshaped = state.is_cut() || known.loaded != self.maps.is_loaded(state.maps);
            self.reshaped.extend(is_reshaped.then_some(slot));
            // A colour map that turns to or from blocks may cease or come to be premultiplied.
            if is_reshaped || state.options.contains(SurfaceOptions::PREMULTIPLIED) {
                self.outdated.push(slot);
            }
        }
    }
}
