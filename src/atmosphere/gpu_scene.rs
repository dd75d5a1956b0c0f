//! All that the atmosphere keeps on the device. After a failure it is dropped whole, and built
//! again from the scene.

use ash::vk::BufferUsageFlags;

use super::{Stats, classifier::Classifier, overhead::Overhead};
use crate::{
    error::Result,
    gpu::{GpuArray, MemoryUse, Recorder},
    host::HostBounds,
    layout::features::{self, TOUCH_ZONING},
    mirror::{Lights, Objects, Placeholders, Zones},
    passes::prefilter,
    scene::{Scene, SceneId},
};

pub struct GpuScene {
    pub scene: SceneId,
    pub features: u32,
    pub zones: Zones,
    pub objects: Objects,
    pub lights: Lights,
    pub overhead: Overhead,
    pub classifier: Classifier,
    pub placeholders: Placeholders,
    pub counters: GpuArray<u32>,
    pub groups: GpuArray<u32>,
    pub tiles: GpuArray<u32>,
}

impl GpuScene {
    /// Words of `Counters`.
    pub const COUNTERS: u32 = 4;

    pub fn new(recorder: &mut Recorder, scene: &Scene) -> Result<Self> {
        let usage = BufferUsageFlags::STORAGE_BUFFER;
        Ok(Self {
            scene: scene.id,
            features: 0,
            zones: Zones::new(recorder)?,
            objects: Objects::new(recorder)?,
            lights: Lights::new(recorder)?,
            overhead: Overhead::new(recorder)?,
            classifier: Classifier::new(recorder)?,
            placeholders: Placeholders::new(recorder)?,
            counters: GpuArray::new(recorder, "counters")?,
            groups: GpuArray::with_usage(recorder, "group bins", usage, MemoryUse::Targets)?,
            tiles: GpuArray::shaded(recorder, "tile bins", MemoryUse::Targets)?,
        })
    }

    /// The part of a frame that all its views share. `assumed` are features to have in any case.
    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        bounds: Option<&HostBounds>,
        assumed: u32,
        stats: &mut Stats,
    ) -> Result {
        let changed = recorder.pass("upload", |recorder| {
            recorder.zero_buffer(self.counters.whole());
            self.zones.sync(recorder, scene)?;
            self.lights.sync(recorder, scene)?;
            self.overhead.maps.sync(recorder, scene)?;
            self.objects.sync(recorder, scene)
        })?;
        // The CPU cannot see what a host's bounds ask for.
        let unseen = bounds.map_or(0, |_| TOUCH_ZONING);
        let items = self.zones.features.any | self.objects.features.any | self.lights.features.any;
        self.features = features::of_scene(scene, items | unseen | assumed);

        let cubes = &mut self.zones.textures.cubes;
        if let Some(array) = cubes.array.as_ref().filter(|_| !cubes.unfiltered.is_empty()) {
            let sources = std::mem::take(&mut cubes.unfiltered);
            recorder.pass("prefilter", |recorder| prefilter::record(recorder, &sources, array))?;
        }
        stats.painted_texels = self.overhead.paint(recorder, scene, &self.placeholders)?;
        stats.classified = recorder
            .pass("classify", |recorder| self.classify(recorder, scene, bounds, changed))?;
        Ok(())
    }
}
