//! What is kept for the masks that a view takes: their survey, and their atlases.

use ash::vk;
use glam::{UVec2, Vec2, Vec4};

use super::{
    map_atlas::MapAtlas,
    map_bindings::{MapBinding, MapSources, MaskMaps},
    survey::CellGrid,
};
use crate::{
    error::Result,
    gpu::{Access, GpuArray, Image, ImageRef, MemoryUse, Recorder, Sampled, SamplerDesc},
    layout::{
        features::Features,
        mask::{GpuPlanar, GpuStorey, StoreyHeights},
        view::ViewBlock,
    },
    mirror::MapKind,
    passes::{copy_map, survey},
    scene::{MaskId, Rect, limits::VIEW_MASKS},
};

/// Stands for all of a map, whatever its size.
pub const ALL_TEXELS: Rect = Rect { origin: UVec2::ZERO, size: UVec2::MAX };

/// The texels of one map that have changed since each was last brought up to date.
#[derive(Clone, Copy, Default)]
struct Stale {
    in_survey: Option<Rect>,
    in_atlas: Option<Rect>,
}

/// If any of this changes, all of a map is stale.
#[derive(Clone, Copy, PartialEq)]
struct Source {
    view: vk::ImageView,
    shift: Vec2,
    last_place: Vec2,
    vacant_red: f32,
    cell_texels: f32,
}

impl Source {
    fn of(MapBinding { image, planar }: MapBinding<'_>) -> Self {
        let GpuPlanar { shift, last_place, vacant_red, cell_texels, .. } = planar;
        Self { view: image.view, shift, last_place, vacant_red, cell_texels }
    }
}

/// The arrays are by [`MapKind`].
struct Storey {
    mask: MaskId,
    sources: [Option<Source>; 4],
    stale: [Stale; 4],
}

pub struct MaskSet {
    pub idle_frames: u32,
    /// The horizon, and then each storey's cells.
    pub survey: GpuArray<Vec4>,
    storeys: Vec<Storey>,
    /// By [`MapKind`].
    atlases: [MapAtlas; 4],
}

impl MaskSet {
    pub fn new(recorder: &mut Recorder, masks: impl Iterator<Item = MaskId>) -> Result<Self> {
        let storey = |mask| Storey { mask, sources: [None; 4], stale: Default::default() };
        let storeys: Vec<_> = masks.map(storey).collect();
        let mut survey = GpuArray::read_per_pixel(recorder, "survey", MemoryUse::Mask)?;
        // A map that is the same everywhere reads the first cell, and ignores what it holds.
        survey.reserve(recorder, 2 + storeys.len() * CellGrid::CELLS_A_STOREY as usize)?;
        Ok(Self { idle_frames: 0, survey, storeys, atlases: Default::default() })
    }

    pub fn masks(&self) -> impl Iterator<Item = MaskId> {
        self.storeys.iter().map(|storey| storey.mask)
    }

    pub fn mark_stale(&mut self, mask: MaskId, kind: MapKind, texels: Rect) {
        for storey in self.storeys.iter_mut().filter(|storey| storey.mask == mask) {
            let Stale { in_survey, in_atlas } = &mut storey.stale[kind as usize];
            for stale in [in_survey, in_atlas] {
                *stale = Some(stale.map_or(texels, |old| old.union(texels)));
            }
        }
    }

    fn maps<'a>(&self, sources: &MapSources<'a>) -> [MaskMaps<'a>; VIEW_MASKS] {
        std::array::from_fn(|number| {
            let storey = self.storeys.get(number);
            storey.map(|storey| sources.maps_of(storey.mask, number)).unwrap_or_default()
        })
    }

    /// Fits the atlases, and hands a view the work that is due. A survey that ground fog does not
    /// read with these `features` waits.
    pub fn take_due(
        &mut self,
        recorder: &mut Recorder,
        sources: &MapSources<'_>,
        features: Features,
    ) -> Result<Due> {
        let maps = self.maps(sources);
        let has_fill_light =
            self.masks().any(|mask| sources.scene.masks[mask].fill_light.is_some());
        let mut due = [[Stale::default(); 4]; VIEW_MASKS];
        for kind in MapKind::ALL {
            let slot = kind as usize;
            let with_color = kind == MapKind::Mask && has_fill_light;
            let repacked =
                self.atlases[slot].fit(recorder, with_color, maps.map(|maps| maps[slot]))?;
            let is_read = CellGrid::of(kind).is_some_and(|grid| grid.is_read(features));
            for ((storey, maps), due) in self.storeys.iter_mut().zip(&maps).zip(&mut due) {
                let stale = &mut storey.stale[slot];
                let source = maps[slot].map(Source::of);
                if std::mem::replace(&mut storey.sources[slot], source) != source || repacked {
                    *stale = Stale { in_survey: Some(ALL_TEXELS), in_atlas: Some(ALL_TEXELS) };
                }
                due[slot].in_survey = stale.in_survey.take_if(|_| is_read);
                due[slot].in_atlas = stale.in_atlas.take();
            }
        }
        Ok(Due(due))
    }

    pub fn bind<'a>(&'a self, sources: &MapSources<'a>, Due(due): Due) -> BoundMasks<'a> {
        BoundMasks { set: self, maps: self.maps(sources), due }
    }
}

pub struct Due([[Stale; 4]; VIEW_MASKS]);

/// A view's masks. The arrays are by storey, and then by [`MapKind`].
pub struct BoundMasks<'a> {
    pub set: &'a MaskSet,
    maps: [MaskMaps<'a>; VIEW_MASKS],
    due: [[Stale; 4]; VIEW_MASKS],
}

impl<'a> BoundMasks<'a> {
    /// The image that holds every storey's map of a kind.
    pub fn sampled(&self, kind: MapKind, placeholder: &'a Image) -> Sampled<'a> {
        let atlas = self.set.atlases[kind as usize].image.as_ref().map(Image::whole);
        let shared = || self.maps.iter().find_map(|maps| Some(maps[kind as usize]?.image));
        wrapped(atlas.or_else(shared).unwrap_or(placeholder.whole()))
    }

    pub fn describe(&self, sources: &MapSources<'_>, block: &mut ViewBlock) {
        let masks = || self.set.masks().map(|mask| &sources.scene.masks[mask]);
        let mut storeys = [GpuStorey::none(sources.scene.ground().height - sources.eye.y); _];
        for (number, mask) in masks().enumerate() {
            let planars = MapKind::ALL.map(|kind| {
                let mut planar = self.maps[number][kind as usize]?.planar;
                let MapAtlas { image, origins } = &self.set.atlases[kind as usize];
                if let Some(atlas) = image {
                    planar.shift = origins[number].as_vec2();
                    planar.extent = atlas.size().as_vec2();
                }
                Some(planar)
            });
            storeys[number] = sources.describe(mask, planars);
        }
        block.set_storeys(storeys, StoreyHeights::of(masks(), sources.eye.y));
    }

    /// Brings the atlases and the survey's cells up to date.
    pub fn record(&self, recorder: &mut Recorder) -> Result {
        for (slot, MapAtlas { image: atlas, origins }) in self.set.atlases.iter().enumerate() {
            for ((maps, due), &origin) in self.maps.iter().zip(&self.due).zip(origins) {
                let Some(MapBinding { image, planar }) = maps[slot] else { continue };
                if let Some((atlas, stale)) = atlas.as_ref().zip(due[slot].in_atlas) {
                    let end = stale.end().min(planar.resolution());
                    let texels = Rect::new(stale.origin, end - stale.origin);
                    copy_map::record(recorder, image, &planar, texels, atlas, origin)?;
                }
                if let Some(texels) = due[slot].in_survey.filter(|_| planar.cell_texels > 0.0) {
                    let table = self.set.survey.whole();
                    survey::record_cells(recorder, wrapped(image), planar, texels, table)?;
                }
            }
            atlas.iter().for_each(|atlas| recorder.need_image(atlas.whole(), Access::SHADER_READ));
        }
        Ok(())
    }
}

fn wrapped(image: ImageRef<'_>) -> Sampled<'_> {
    Sampled(image, SamplerDesc::WRAPPED_TEXELS)
}
