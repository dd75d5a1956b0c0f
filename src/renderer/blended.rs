//! Sorts the blended objects for a view, and draws them over its lit picture.

use super::{cull_queue::CullSet, culler::Occluders, drawer::Drawer, viewpoint::Viewpoint};
use crate::{
    atmosphere::AtmosphereView,
    error::Result,
    gpu::PooledImage,
    mirror::{DrawData, DrawState},
    passes::cull::Options,
    scene::AlphaMode,
};

#[derive(Default)]
pub struct BlendedQueue {
    /// Kept to avoid allocating.
    sorted: Vec<Entry>,
}

/// An object, with all that decides when and how it is drawn.
struct Entry {
    sort_order: i32,
    /// Of its centre, in metres.
    depth: f32,
    serial: u64,
    slot: u32,
    state: DrawState,
}

impl BlendedQueue {
    pub fn draw(
        &mut self,
        air: &mut AtmosphereView<'_>,
        drawer: &mut Drawer<'_, '_>,
        eye: Viewpoint,
        has_pyramid: bool,
        hdr: &PooledImage<'_>,
        depth: &PooledImage<'_>,
    ) -> Result {
        self.sort(air, drawer.culler.draw_data, &eye);
        let occlusion = Options::OCCLUSION.when(has_pyramid);
        drawer.culler.start(Options::LISTED | occlusion, Occluders::Ignores);
        let objects = self.sorted.iter().map(|entry| (entry.slot, entry.state));
        let viewpoints = std::iter::once((eye, CullSet::BLENDED.with(occlusion)));
        let job = drawer.culler.queue_mut().push_list(objects, viewpoints).start;
        air.recorder.pass("blended", |recorder| drawer.draw_blended(recorder, job, hdr, depth))
    }

    /// Those in view, by `sort_order`, and then farthest first.
    fn sort(&mut self, air: &AtmosphereView<'_>, draw_data: &DrawData, eye: &Viewpoint) {
        let scene = air.scene;
        let is_dry_run = air.recorder.gpu.is_dry_run();
        self.sorted.clear();
        self.sorted.extend(draw_data.blended.iter().filter_map(|&slot| {
            let (id, object) = scene.objects.entry(slot)?;
            let bounds = scene.bounds_of(slot, object);
            if !is_dry_run && !eye.may_keep(bounds.transformed(&object.transform)) {
                return None;
            }
            let center = object.transform.transform_point3(bounds.center());
            let depth = (center - eye.origin).dot(air.projection.forward);
            let mut state = draw_data.batch_of(slot)?.state;
            // Flat things, which come by the thousand, keep their shared draw call.
            state.backs_first = state.double_sided
                && scene.materials[object.material].alpha_mode != AlphaMode::Additive
                && bounds.size().min_element() > 0.0;
            Some(Entry { sort_order: object.sort_order, depth, serial: id.serial, slot, state })
        }));
        self.sorted.sort_unstable_by(|a, b| {
            let by_depth = b.depth.total_cmp(&a.depth);
            a.sort_order.cmp(&b.sort_order).then(by_depth).then(a.serial.cmp(&b.serial))
        });
    }
}
