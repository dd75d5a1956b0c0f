//! The passes that run once a frame, for all its views.

use super::AtmosphereFrame;
use crate::{
    error::Result,
    gpu::Access,
    layout::features::{self, Features},
    mirror::ChangedObjects,
    passes::prefilter,
};

impl AtmosphereFrame<'_> {
    /// Brings the device's copy of the scene up to date.
    pub(crate) fn upload(&mut self) -> Result<ChangedObjects> {
        let Self { recorder, gpu_scene, scene, lent_textures, .. } = self;
        let changed = recorder.pass("upload", |recorder| {
            recorder.zero_buffer(gpu_scene.counters.whole());
            gpu_scene.zones.sync(recorder, scene, lent_textures)?;
            gpu_scene.lights.sync(recorder, scene)?;
            gpu_scene.top_down.sync(recorder, scene, lent_textures)?;
            gpu_scene.objects.sync(recorder, scene)
        })?;

        let lamps = gpu_scene.lights.shadowed.iter().filter_map(|&slot| scene.lights.at(slot));
        let of_items = gpu_scene.zones.features()
            | features::of_shadow_budget(scene, lamps)
            | gpu_scene.objects.mesh_features.any
            | gpu_scene.objects.features.any
            | gpu_scene.lights.features.any;
        // The CPU cannot see what a host's bounds ask for.
        let of_bounds = Features::TOUCH_ZONING.when(self.host_bounds.is_some());
        gpu_scene.features = features::of_scene(scene, of_items | of_bounds | self.assumed);
        Ok(changed)
    }

    /// Blurs the zones' new cubes.
    pub(crate) fn prefilter_cubes(&mut self) -> Result {
        let cubes = &mut self.gpu_scene.zones.textures.cubes;
        let Some(array) = cubes.array.as_ref().filter(|_| !cubes.unfiltered.is_empty()) else {
            return Ok(());
        };
        let sources = std::mem::take(&mut cubes.unfiltered);
        self.recorder.pass("prefilter", |recorder| prefilter::record(recorder, &sources, array))
    }

    /// Finds the zone of each object that changed, or that a changed zone reaches.
    pub(crate) fn classify(&mut self, changed: ChangedObjects) -> Result {
        let Self { recorder, gpu_scene, scene, stats, host_bounds, .. } = self;
        stats.classified = recorder.pass("classify", |recorder| {
            gpu_scene.classify(recorder, scene, host_bounds.as_ref(), changed)
        })?;
        Ok(())
    }

    /// Ends the scene's update. All that follows goes in the views' command buffer.
    pub(crate) fn end_update(&mut self) {
        self.recorder.continue_in(self.view_commands);
        if let Some(mask) = &self.host_mask {
            self.recorder.need_image(mask.image(), Access::SHADER_READ);
            self.recorder.flush();
        }
    }
}
