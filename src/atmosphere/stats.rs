//! What a frame cost.

use std::time::Duration;

use crate::{
    gpu::{MemoryUse, PassTime, Recorder},
    scene::{MeshId, TextureId},
};

/// What the last frame cost. The figures that the GPU supplies are those of the last frame known
/// to have finished, so reading them never waits.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Stats {
    /// From the GPU: each pass's time, in the order they ran. Empty if the queue has no timestamps.
    pub passes: Vec<PassTime>,
    /// From the GPU: objects classified again because a zone near them changed.
    pub reclassified: u32,
    /// From the GPU: pixels whose ray crossed more zones of haze or shelter than count.
    pub haze_dropped: u32,
    /// From the GPU: objects in view that were not drawn because others hid them.
    pub occluded: u32,
    /// CPU time from the frame's beginning to its finish.
    pub record_time: Duration,
    /// Objects classified because they were new or changed.
    pub classified: u32,
    /// Bytes uploaded, with about 5 KiB for each view.
    pub uploaded_bytes: u64,
    /// Bytes of meshes and textures that wait for a later frame, under an
    /// [`upload_budget`](field@crate::Frame::upload_budget) or after memory has run out twice in a
    /// row. The picture is whole only at 0.
    pub waiting_bytes: u64,
    /// Meshes that are [released](crate::Scene::release_mesh) and not on the device. Their objects
    /// are left out until each is [replaced](crate::Scene::replace).
    pub missing_meshes: Vec<MeshId>,
    /// The same, of the textures that materials read. Also each [lent](crate::Texture::lent) texture
    /// that has no image yet.
    pub missing_textures: Vec<TextureId>,
    /// Texels of a painted mask that were painted.
    pub painted_texels: u32,
    /// Cascades, spot lights' maps and point lights' faces that were drawn, or copied from a host's.
    pub shadow_maps_drawn: u32,
    /// Lights in view that asked for shadows and did not fit the budget.
    pub shadows_over_budget: u32,
    /// Draw commands recorded, of which an indirect one may hold many draws.
    pub draw_calls: u32,
    /// Every pipeline built so far.
    pub pipelines_built: u32,
    /// Pipelines that the frame lacked, and used a slower, more general one for. The next call to
    /// `prepare` builds them.
    pub pipelines_lacking: u32,
    /// Bytes of device memory held for each use, with what waits for its frame to finish.
    pub memory: Vec<(MemoryUse, u64)>,
}

impl Stats {
    pub(super) fn begin(&mut self) {
        self.missing_textures.clear();
        self.classified = 0;
        self.painted_texels = 0;
        self.shadow_maps_drawn = 0;
        self.shadows_over_budget = 0;
    }

    pub(super) fn read_device(&mut self, recorder: &Recorder) {
        self.passes.clone_from(&recorder.times);
        [self.reclassified, self.haze_dropped, self.occluded, _] = recorder.counters;
    }

    pub(super) fn finish(&mut self, recorder: &Recorder, record_time: Duration) {
        self.read_device(recorder);
        self.record_time = record_time;
        self.uploaded_bytes = recorder.uploaded_bytes();
        self.waiting_bytes = recorder.pace.waiting;
        self.draw_calls = recorder.draw_calls;
        self.pipelines_built = recorder.pipelines.built_count;
        self.pipelines_lacking = recorder.pipelines.lacking.len() as u32;
        self.memory.clear();
        self.memory.extend(recorder.gpu.memory());
    }
}
