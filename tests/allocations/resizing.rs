//! A resolution that changes from frame to frame.

use zonelight::{
    Allocator, DefaultAllocator, ImageState, Memory, MemoryLocation, MemoryRequest, MemoryUse,
    Rect, ResolveStage, View,
    ash::prelude::VkResult,
    standalone::{Offscreen, Shot},
};

use crate::{
    heap::allocations_in,
    rig::{Rig, UNORM, view_into, with_gpu},
    scenes,
};

const LARGEST: [u32; 2] = [120, 70];

#[test]
fn a_varying_size_allocates_nothing_once_the_largest_has_been_seen() {
    let scene = scenes::lavish();
    with_gpu(|gpu, device| {
        let image = gpu.image(UNORM, LARGEST).unwrap();
        for stage in [ResolveStage::Fragment, ResolveStage::Compute] {
            let mut rig = Rig::new(gpu, device.host().with_resolve_stage(stage));
            let mut draw_at = |share: f32| {
                let size = (image.size.as_vec2() * share).as_uvec2();
                let target = image.lend(ImageState::UNDEFINED, ImageState::SAMPLED);
                let view = View::new(scenes::camera(), target.with_rect(Rect::new([0; 2], size)));
                let frame = rig.frames.begin().unwrap();
                let count = allocations_in(|| rig.record_in(&frame, &scene, &mut [view]).unwrap());
                rig.frames.submit().unwrap();
                count
            };
            assert!((0..8).map(|_| draw_at(1.0)).sum::<u64>() > 0);
            // Bloom has a level fewer below 0.92, and needs it again at the end.
            let shares = [0.9, 0.81, 0.73, 0.81].repeat(7).into_iter().chain([0.9, 1.0]);
            let counts: Vec<_> = shares.map(draw_at).collect();
            assert_eq!(counts, [0; 30], "{stage:?}");
        }
    });
}

#[test]
fn what_a_larger_frame_left_behind_does_not_show() {
    let mut scene = scenes::lavish();
    let settings = *scene.settings();
    let shot = Shot::new(scenes::camera()).with_scale(0.8);
    with_gpu(|_, device| {
        let new = || Offscreen::new(device).unwrap().with_float(true);
        let mut used = new();
        scene.set_settings(settings.with_exposure(1000.0)).unwrap();
        used.draw(&scene, &shot, LARGEST).unwrap();
        scene.set_settings(settings).unwrap();
        for size in [[83, 47], [119, 1], [1, 69]] {
            let fresh = new().render(&scene, &shot, size).unwrap();
            assert!(used.render(&scene, &shot, size).unwrap().bytes() == fresh.bytes(), "{size:?}");
        }
    });
}

#[test]
fn images_are_never_far_larger_than_their_views() {
    let scene = scenes::with_props(scenes::plain());
    with_gpu(|gpu, device| {
        let bytes_after = |sizes: &[[u32; 2]]| {
            let mut rig = Rig::new(gpu, device.host());
            for &size in sizes {
                rig.draw(
                    &scene,
                    &mut [view_into(scenes::camera(), &gpu.image(UNORM, size).unwrap())],
                );
            }
            let mut memory = rig.renderer.stats().memory.iter();
            memory.find(|(purpose, _)| *purpose == MemoryUse::Targets).unwrap().1
        };
        let wide_and_tall = [[512, 64], [64, 512]];
        let apart: u64 = wide_and_tall.map(|size| bytes_after(&[size])).iter().sum();
        assert!(bytes_after(&wide_and_tall) <= apart);

        let varying = [[100, 60], [90, 54]].repeat(11);
        let after_a_large_one = [&[[400, 240]], &varying[..]].concat();
        assert_eq!(bytes_after(&after_a_large_one), bytes_after(&varying));
    });
}

/// Hands out memory that reads as NaN until it is written, wherever the host can reach it.
struct Poisoned(DefaultAllocator);

// SAFETY: all memory is the default allocator's.
unsafe impl Allocator for Poisoned {
    fn allocate(&mut self, request: &MemoryRequest<'_>) -> VkResult<Memory> {
        let mut mappable = *request;
        mappable.location = MemoryLocation::Readback;
        let memory = self.0.allocate(&mappable).or_else(|_| self.0.allocate(request))?;
        if let Some(start) = memory.mapped {
            // SAFETY: the mapping is of at least this size, and nothing uses it yet.
            unsafe { start.write_bytes(0xFF, request.requirements.size as usize) };
        }
        Ok(memory)
    }

    fn free(&mut self, memory: Memory) {
        self.0.free(memory);
    }
}

#[test]
fn what_no_frame_has_written_does_not_show() {
    let scene = scenes::lavish();
    with_gpu(|gpu, device| {
        // SAFETY: the device outlives the renderer that will own this.
        let inner = unsafe { DefaultAllocator::new(&gpu.instance, gpu.physical, &gpu.device) };
        let mut rig = Rig::new(gpu, device.host().with_allocator(Poisoned(inner.unwrap())));
        // These two make the images large, and leave their far corners unwritten.
        for size in [[120, 40], [70, 70]] {
            rig.render(&scene, scenes::camera(), &gpu.image(UNORM, size).unwrap());
        }
        let image = gpu.image(UNORM, [83, 47]).unwrap();
        let fresh = Rig::new(gpu, device.host()).render(&scene, scenes::camera(), &image);
        assert!(rig.render(&scene, scenes::camera(), &image).bytes() == fresh.bytes());
    });
}
