//! All that the atmosphere keeps on the device. After a failure it is dropped whole, and built
//! again from the scene.

use ash::vk::BufferUsageFlags;

use super::{classifier::Classifier, top_down_maps::TopDownMaps};
use crate::{
    error::Result,
    gpu::{GpuArray, MemoryUse, Recorder},
    layout::features::Features,
    mirror::{Lights, Objects, Placeholders, Zones},
    scene::{Scene, SceneId},
};

pub struct GpuScene {
    pub scene: SceneId,
    pub features: Features,
    pub zones: Zones,
    pub objects: Objects,
    pub lights: Lights,
    pub top_down: TopDownMaps,
    pub classifier: Classifier,
    pub placeholders: Placeholders,
    pub counters: GpuArray<u32>,
    pub group_bins: GpuArray<u32>,
    /// And after them, the cascades' depth bounds.
    pub tile_bins: GpuArray<u32>,
    /// The pixels whose lit air is traced one by one.
    pub air_edges: GpuArray<u32>,
}

impl GpuScene {
    pub fn new(recorder: &mut Recorder, scene: &Scene) -> Result<Self> {
        let usage = BufferUsageFlags::STORAGE_BUFFER;
        Ok(Self {
            scene: scene.id,
            features: Features::empty(),
            zones: Zones::new(recorder)?,
            objects: Objects::new(recorder)?,
            lights: Lights::new(recorder)?,
            top_down: TopDownMaps::default(),
            classifier: Classifier::new(recorder)?,
            placeholders: Placeholders::new(recorder)?,
            counters: GpuArray::new(recorder, "counters")?,
            group_bins: GpuArray::with_usage(recorder, "group bins", usage, MemoryUse::Targets)?,
            tile_bins: GpuArray::read_per_pixel(recorder, "tile bins", MemoryUse::Targets)?,
            air_edges: GpuArray::with_usage(
                recorder,
                "air edges",
                usage | BufferUsageFlags::INDIRECT_BUFFER,
                MemoryUse::Targets,
            )?,
        })
    }
}
