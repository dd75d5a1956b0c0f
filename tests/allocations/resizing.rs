//! A resolution that changes from frame to frame.

use zonelight::{
    ImageState, Rect, ResolveStage, View,
    standalone::{Offscreen, Shot},
};

use crate::{
    heap::allocations_in,
    rig::{Rig, UNORM, with_gpu},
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
