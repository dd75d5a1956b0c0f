//! Serials: frames in flight, frames that are abandoned, and pipelines that are built ahead.

use zonelight::{
    Atmosphere, DebugView, Frame, GBuffer, HostBounds, HostDevice, HostDraws, ImageState, Light,
    Material, Object, RenderError, Renderer, ResolveStage, Scene, Stage, TexelFormat, Texture,
    Transform,
    ash::vk::Format,
    glam::{UVec2, Vec3},
};

use crate::{
    host::{Buffer, Form, Frames, Prop},
    rig::{FLOAT, Rig, SAME, SIZE, UNORM, assert_differ, picture, refused, view_into, with_gpu},
    scenes,
};

/// Moves something, adds something, and recolours the world. Returns the size to draw it at.
fn advance(scene: &mut Scene, step: usize) -> UVec2 {
    let (x, ball) = (step as f32 - 4.0, scene.iter::<Object>().nth(2).unwrap().0);
    scene.set_transform(ball, Transform::at([x, 2.5, 3.0]).with_scale([2.0; 3])).unwrap();
    let post = Prop::new(Form::Column, [x, 0.5, 5.0], [0.5, 1.0, 0.5], Material::default());
    Prop::add_all(&[post], scene, true).unwrap();
    let mut open = *scene.default_zone();
    open.look.ambient = Vec3::new(0.05 * step as f32, 0.2, 0.1);
    scene.set_default_zone(open).unwrap();
    SIZE / 2 + 3 * (step as u32 / 2)
}

#[test]
fn one_to_four_frames_in_flight_each_draw_their_own_scene() {
    const STEPS: usize = 9;
    with_gpu(|gpu, device| {
        let mut rig = Rig::new(gpu, device.host());
        let mut scene = scenes::with_props(scenes::plain());
        let render = |step| {
            let image = gpu.image(UNORM, advance(&mut scene, step)).unwrap();
            (image, rig.render(&scene, scenes::camera(), &image))
        };
        let wants: Vec<_> = (0..STEPS).map(render).collect();
        assert_differ(&wants[0].1, &wants[1].1);

        let mut serial = 100;
        for in_flight in 1..=4 {
            // No frame runs until the last moment, so whatever is reused or freed early shows.
            let mut queues: Vec<_> = (0..in_flight).map(|_| Frames::new(gpu, 1).unwrap()).collect();
            let (mut scene, mut completed, mut recorded) =
                (scenes::with_props(scenes::plain()), serial, Vec::new());
            for step in 0..STEPS + in_flight {
                let queue = &mut queues[step % in_flight];
                if let Some(oldest) = step.checked_sub(in_flight) {
                    queue.submit().and_then(|()| queue.wait()).unwrap();
                    let (its_serial, readback): (u64, Buffer) = recorded[oldest];
                    let (image, want) = &wants[oldest];
                    let got = Texture::flat(image.size, TexelFormat::Rgba8, &readback.read::<u8>());
                    SAME.assert(&format!("in-flight-{in_flight}-{oldest}"), &got.unwrap(), want);
                    completed = its_serial;
                }
                let Some((image, want)) = wants.get(step) else { continue };
                advance(&mut scene, step);
                // Serials need only rise.
                serial += 1 + step as u64 % 3;
                let frame = Frame::new(queue.begin().unwrap().commands, serial, completed);
                rig.record_in(&frame, &scene, &mut [view_into(scenes::camera(), image)]).unwrap();
                let readback = gpu.buffer(&vec![0u8; want.bytes().len()]).unwrap();
                gpu.copy_out(frame.commands, image, &readback);
                recorded.push((serial, readback));
            }
            assert!(rig.renderer.stats().passes.iter().any(|pass| pass.name == "resolve"));
        }
    });
}

#[test]
fn an_abandoned_frame_loses_nothing() {
    with_gpu(|gpu, device| {
        let (mut rig, mut other) = (Rig::new(gpu, device.host()), Rig::new(gpu, device.host()));
        let (mut scene, camera) = (scenes::with_props(scenes::plain()), scenes::camera());
        for step in 0..4 {
            let image = gpu.image(UNORM, advance(&mut scene, step)).unwrap();
            for _ in 0..=step % 2 {
                rig.record(&scene, &mut [view_into(camera, &image)]).unwrap();
                rig.renderer.abandon();
            }
            SAME.assert(
                "abandoned",
                &rig.render(&scene, camera, &image),
                &other.render(&scene, camera, &image),
            );
        }

        // Two that were recorded ahead go together, and count as completed. Their times are unread.
        let Frame { commands, serial, completed, .. } = other.frames.begin().unwrap();
        let mut ahead = Frames::new(gpu, 1).unwrap();
        other.record_in(&Frame::new(commands, serial, completed), &scene, &mut []).unwrap();
        other
            .record_in(
                &Frame::new(ahead.begin().unwrap().commands, serial + 1, completed),
                &scene,
                &mut [],
            )
            .unwrap();
        other.renderer.abandon();
        let commands = other.frames.begin().unwrap().commands;
        other.record_in(&Frame::new(commands, serial + 2, serial + 1), &scene, &mut []).unwrap();
        assert!(other.renderer.stats().passes.iter().any(|pass| pass.name == "resolve"));
        assert_eq!(other.renderer.stats().classified as usize, scene.count::<Object>());
        other.frames.submit().unwrap();

        let Frame { commands, serial, .. } = rig.frames.begin().unwrap();
        assert_eq!(
            refused(rig.record_in(&Frame::new(commands, serial - 1, None), &scene, &mut [])),
            "serial"
        );
        assert_eq!(
            refused(rig.record_in(&Frame::new(commands, serial, serial), &scene, &mut [])),
            "completed"
        );
    });
}

struct NoDraws;

impl HostDraws for NoDraws {
    fn record(&mut self, _: &Stage) {}
}

/// Frames are only recorded here, which is when pipelines would be built.
#[test]
fn after_a_warm_up_no_frame_builds_a_pipeline() {
    let (plain, lavish) = (scenes::with_props(scenes::plain()), scenes::lavish());
    with_gpu(|gpu, device| {
        let (image, depth) =
            (gpu.image(UNORM, SIZE).unwrap(), gpu.image(Format::D16_UNORM, SIZE).unwrap());
        for stage in [ResolveStage::Fragment, ResolveStage::Compute] {
            let mut rig = Rig::new(gpu, device.host().with_resolve_stage(stage));
            // The pipelines built so far, and those that the frame lacked.
            let record = |rig: &mut Rig<'_>, scene, debug_view, with_host: bool| {
                let (mut draws, depth) =
                    (NoDraws, depth.lend(ImageState::UNDEFINED, ImageState::SAMPLED));
                let view = view_into(scenes::camera(), &image)
                    .with_depth(depth)
                    .with_debug_view(debug_view);
                rig.record(
                    scene,
                    &mut [if with_host { view.with_host_draws(&mut draws) } else { view }],
                )
                .unwrap();
                rig.renderer.abandon();
                (rig.renderer.stats().pipelines_built, rig.renderer.stats().pipelines_lacking)
            };
            rig.renderer
                .prepare(&plain, UNORM)
                .and(rig.renderer.prepare(&plain, depth.format))
                .unwrap();
            let (built, lacking) = record(&mut rig, &plain, DebugView::Final, false);
            assert_eq!(lacking, 0);
            for (&debug_view, with_host) in
                DebugView::ALL.iter().flat_map(|view| [(view, false), (view, true)])
            {
                let (now, lacking) = record(&mut rig, &lavish, debug_view, with_host);
                assert!(
                    now == built && lacking > 0,
                    "{debug_view:?} built {} and lacked {lacking}",
                    now - built
                );
            }

            assert_eq!(record(&mut rig, &plain, DebugView::Final, false), (built, 0));
            rig.renderer.prepare_with_host_draws(&plain, UNORM).unwrap();
            assert_eq!(record(&mut rig, &plain, DebugView::Final, true).1, 0);
            assert_ne!(record(&mut rig, &plain, DebugView::Mask, false).1, 0);
            rig.renderer.prepare(&plain, UNORM).unwrap();
            assert_eq!(record(&mut rig, &plain, DebugView::Mask, false).1, 0);
        }
    });
}

#[test]
fn a_warmed_atmosphere_has_exact_pipelines_for_a_hosts_bounds() {
    let mut scene = scenes::plain();
    scene.add(Light::point(Vec3::Y).with_shadows(true)).unwrap();
    with_gpu(|gpu, device| {
        let lend = |format| {
            gpu.image(format, SIZE).unwrap().lend(ImageState::UNDEFINED, ImageState::SAMPLED)
        };
        let (gbuffer, target) = (GBuffer::lit(lend(Format::D32_SFLOAT), lend(FLOAT)), lend(UNORM));
        let bounds = HostBounds::new(gpu.buffer(&[scenes::props()[0].bounds()]).unwrap().raw, 1);
        for stage in [ResolveStage::Fragment, ResolveStage::Compute] {
            // SAFETY: the device outlives it, and each frame is abandoned.
            let mut atmosphere =
                unsafe { Atmosphere::new(device.host().with_resolve_stage(stage)) }.unwrap();
            let mut frames = Frames::new(gpu, 1).unwrap();
            atmosphere.prepare(&scene, UNORM).unwrap();
            let [exact, other] = [&scene, &scenes::misty()].map(|scene| {
                // SAFETY: as above.
                unsafe {
                    let frame = frames.begin().unwrap().with_bounds(bounds.clone());
                    let mut air = atmosphere.begin(&frame, scene).unwrap();
                    air.view(&scenes::camera(), SIZE).unwrap().resolve(&gbuffer, &target).unwrap();
                    air.finish();
                }
                atmosphere.abandon();
                atmosphere.stats().clone()
            });
            assert_eq!(
                (exact.pipelines_lacking, exact.pipelines_built),
                (0, other.pipelines_built)
            );
            assert_ne!(other.pipelines_lacking, 0);
        }
    });
}

#[test]
fn a_renderer_moves_between_threads() {
    fn is_send<T: Send>() {}
    is_send::<(Atmosphere, Renderer, HostDevice, Frame, GBuffer, RenderError)>();
    is_send::<zonelight::AtmosphereFrame<'_>>();

    let scene = scenes::with_props(scenes::plain());
    with_gpu(|gpu, device| {
        let (mut rig, image) = (Rig::new(gpu, device.host()), gpu.image(UNORM, SIZE).unwrap());
        let want = rig.render(&scene, scenes::camera(), &image);
        let (frame, second) = (rig.frames.begin().unwrap(), gpu.image(UNORM, SIZE).unwrap());
        // SAFETY: the frame is submitted next, and only one thread touches it at a time.
        let record = || unsafe {
            rig.renderer.record(&frame, &scene, &mut [view_into(scenes::camera(), &second)])
        };
        std::thread::scope(|scope| scope.spawn(record).join()).unwrap().unwrap();
        rig.frames.submit().unwrap();
        SAME.assert("other-thread", &picture(gpu, &second), &want);
    });
}
