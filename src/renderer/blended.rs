//! Sorts the blended objects for a view, and draws them over its lit picture.

use glam::Vec3;

use super::{culler::CullSet, drawer::Drawer, viewpoint::Viewpoint};
use crate::{
    atmosphere::AtmosphereView,
    error::Result,
    gpu::{IndexList, PooledImage, Recorder},
    mirror::{BatchKey, DrawData, DrawState, Run},
    scene::{AlphaMode, Scene},
};

/// Scratch vectors, kept to avoid allocating.
#[derive(Default)]
pub struct BlendedQueue {
    sorted: Vec<Entry>,
    runs: Vec<Run>,
}

/// An object, with all that decides when it is drawn.
struct Entry {
    sort_order: i32,
    /// Of its centre, in metres.
    depth: f32,
    serial: u64,
    slot: u32,
}

impl BlendedQueue {
    pub fn draw(
        &mut self,
        air: &mut AtmosphereView<'_>,
        drawer: &mut Drawer<'_, '_>,
        eye: &Viewpoint,
        hdr: &PooledImage<'_>,
        depth: &PooledImage<'_>,
    ) -> Result {
        let draw_data = drawer.culler.draw_data;
        air.recorder.pass("blended", |recorder| {
            self.sort(air.scene, draw_data, eye.origin, air.projection.forward);
            self.runs.clear();
            if !self.sorted.is_empty() {
                let cull_set = self.upload(recorder, air.scene, draw_data)?;
                drawer.culler.cull(recorder, eye, cull_set)?;
            }
            drawer.draw_blended(recorder, eye, &self.runs, hdr, depth)
        })
    }

    /// By `sort_order`, and then farthest first.
    fn sort(&mut self, scene: &Scene, draw_data: &DrawData, eye: Vec3, forward: Vec3) {
        self.sorted.clear();
        self.sorted.extend(draw_data.blended.iter().filter_map(|&slot| {
            let (id, object) = scene.objects.entry(slot)?;
            let center = object.transform.transform_point3(scene.bounds_of(slot, object).center());
            let depth = (center - eye).dot(forward);
            Some(Entry { sort_order: object.sort_order, depth, serial: id.serial, slot })
        }));
        self.sorted.sort_unstable_by(|a, b| {
            let by_depth = b.depth.total_cmp(&a.depth);
            a.sort_order.cmp(&b.sort_order).then(by_depth).then(a.serial.cmp(&b.serial))
        });
    }

    /// Uploads the order and a draw for each object, and groups the draws into runs.
    fn upload(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        draw_data: &DrawData,
    ) -> Result<CullSet> {
        let batch_of = |&Entry { slot, .. }: &Entry| {
            let BatchKey { state, mesh } = draw_data.batch_of(slot)?;
            let object = scene.objects.at(slot)?;
            // Flat things, which come by the thousand, keep their shared draw call.
            let backs_first = state.double_sided
                && scene.materials[object.material].alpha_mode == AlphaMode::Blend
                && scene.bounds_of(slot, object).size().min_element() > 0.0;
            Some(BatchKey { state: DrawState { backs_first, ..state }, mesh })
        };
        let count = self.sorted.len();
        let draws = (0..).zip(self.sorted.iter().filter_map(batch_of)).map(|(draw, batch)| {
            Run::extend(&mut self.runs, batch.state, draw);
            draw_data.meshes.stored[batch.mesh as usize].draw(draw)
        });
        let empty_draws = recorder.upload_each(count, draws)?;
        let indices = recorder.upload_each(count, self.sorted.iter().map(|entry| entry.slot))?;
        Ok(CullSet::Blended { sorted: IndexList { indices, count: count as u32 }, empty_draws })
    }
}
