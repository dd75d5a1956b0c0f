//! The first phase of occlusion culling: draws the depth of what was large and in sight in a view's
//! last frame, and reduces it to a pyramid. The cull then tests every object against that.
//!
//! The occluders are drawn where they are now, so whatever they hide is truly hidden. After a
//! teleport they hide little, and the frame is only slower.

use glam::{UVec2, Vec2};

use super::{
    culler::{OccluderList, Occluders},
    drawer::Drawer,
    viewpoint::Viewpoint,
};
use crate::{
    atmosphere::AtmosphereView,
    error::Result,
    gpu::{PooledImage, Recorder, Sampled, Write},
    layout::features::Features,
    mirror::DrawData,
    passes::{
        cull::Options,
        depth_pyramid::{self, PyramidInputs},
    },
    scene::Scene,
};

/// The pyramid costs about as much as a triangle for every so many pixels,
const PIXELS_A_TRIANGLE: u64 = 16;
/// and its passes never less than so many triangles.
const LEAST_TRIANGLES: u64 = 20_000;
/// A device with a slow pyramid rests after so many frames that hid too little,
const PATIENCE: u32 = 4;
/// and tries again for two frames in every so many.
const RETRY_PERIOD: u32 = 32;

/// Decides whether occlusion culling is worth its cost. The picture is the same either way.
#[derive(Default)]
pub struct Worth {
    /// Since one that hid enough.
    fruitless_frames: u32,
    /// The triangles that the last frame's views had to hide.
    last_cost: u64,
}

impl Worth {
    pub fn next_frame(&mut self, recorder: &Recorder) {
        let [.., occluded_triangles] = recorder.counters;
        let paid = u64::from(occluded_triangles) >= std::mem::take(&mut self.last_cost);
        self.fruitless_frames = if paid { 0 } else { self.fruitless_frames.wrapping_add(1) };
    }

    /// For a view of `size` pixels.
    pub fn holds(
        &mut self,
        recorder: &Recorder,
        scene: &Scene,
        draw_data: &DrawData,
        size: UVec2,
    ) -> bool {
        let cost = (size.as_u64vec2().element_product() / PIXELS_A_TRIANGLE).max(LEAST_TRIANGLES);
        self.last_cost = self.last_cost.max(cost);
        let rests = recorder.gpu.quirks.slow_depth_pyramid
            && self.fruitless_frames >= PATIENCE
            && self.fruitless_frames % RETRY_PERIOD >= 2;
        let may_pay = draw_data.batches.counts.triangles >= cost;
        if !may_pay {
            // It starts afresh when the scene has grown.
            self.fruitless_frames = 0;
        }
        scene.settings().occlusion_culling && (may_pay && !rests || recorder.gpu.is_dry_run())
    }
}

/// What a view's shadow maps may leave out.
#[derive(Clone, Copy, PartialEq)]
pub struct Sight {
    /// Holds all that is seen with the jitter, and does not follow it.
    pub eye: Viewpoint,
    pub jitter: Vec2,
    pub size: UVec2,
    /// Nothing reads a map beyond the nearest opaque surface, so what lies there need not be in it.
    pub ends_at_surfaces: bool,
}

impl Sight {
    pub fn of(air: &AtmosphereView<'_>, eye: Viewpoint, jitter: Vec2, with_host: bool) -> Self {
        // A ray goes on past a concealed surface, and a host's shaders may read anywhere.
        let reads_beyond = with_host || air.shared.features.contains(Features::CONCEAL);
        let ends_at_surfaces = air.scene.settings().occlusion_culling && !reads_beyond;
        Self { eye, jitter, size: air.size, ends_at_surfaces }
    }
}

/// Leaves the pyramid in the cull's buffers, and anything in `depth`.
pub fn build_pyramid<'a>(
    air: &mut AtmosphereView<'_>,
    drawer: &mut Drawer<'a, '_>,
    eye: Viewpoint,
    occluders: &'a OccluderList,
    depth: &PooledImage<'_>,
    fog_wall: Option<f32>,
) -> Result {
    air.recorder.pass("occluders", |recorder| {
        let culler = &mut drawer.culler;
        let objects = culler.draw_data.batches.counts.instances.max(1);
        culler.start(Options::LISTED | Options::MANY, Occluders::Reads(occluders));
        let jobs = culler.queue_mut().push_occluders(eye, objects);
        drawer.draw_occluders(recorder, jobs, depth, air.projection.cleared_depth())
    })?;
    air.recorder.pass("depth pyramid", |recorder| {
        let buffers = &mut drawer.culler.buffers;
        buffers.enlarge_pyramid(recorder, air.size)?;
        let inputs = PyramidInputs {
            depth_buffer: Sampled::texels(depth.image()),
            pyramid: Write(buffers.pyramid.whole()),
        };
        depth_pyramid::record(recorder, air.shared, &inputs, air.size, fog_wall.unwrap_or(f32::MAX))
    })
}
