//! The three ways to draw give one picture, for every depth convention and kind of target.

use zonelight::{
    Atmosphere, Camera, HostBounds, HostDevice, ImageState, Projection, ResolveStage, Scene,
    Texture,
    ash::vk::Format,
    bake::{Bake, BakeOptions},
    glam::{Mat4, Vec3, camera::rh::proj::vulkan},
    standalone::{Device, Offscreen, Shot},
};

use crate::{
    engine::{Engine, Lighting},
    host::{Frames, Gpu, Prop, Props},
    rig::{FLOAT, Rig, SIZE, UNORM, assert_differ, crop, picture, with_gpu},
    scenes::{self, FAR, FOV, NEAR},
    support::Tolerance,
};

const FORMATS: [Format; 3] = [Format::R8G8B8A8_SRGB, UNORM, FLOAT];

struct Case {
    name: &'static str,
    camera: Camera,
    /// From the standalone renderer, with its own reversed projection.
    want: Texture,
}

fn cases(device: &Device, scene: Scene) -> Vec<Case> {
    const HEIGHT: f32 = 7.0;
    let (scene, mut offscreen) = (scenes::with_props(scene), Offscreen::new(device).unwrap());
    let mut render = |projection, size| {
        offscreen
            .render(&scene, &Shot::new(scenes::camera().with_projection(projection)), size)
            .unwrap()
    };
    let perspective = render(Projection::Perspective(FOV), SIZE);
    let orthographic = render(Projection::Orthographic(HEIGHT), SIZE);
    let corner = crop(&render(Projection::Perspective(FOV), 2 * SIZE), SIZE, SIZE);
    assert_differ(&perspective, &orthographic);

    let aspect = SIZE.x as f32 / SIZE.y as f32;
    let standard = vulkan::perspective(FOV, aspect, NEAR, FAR);
    let (wide, high) = (aspect * HEIGHT / 2.0, HEIGHT / 2.0);
    let flat = vulkan::orthographic(-wide, wide, -high, high, NEAR, FAR);
    let reverse = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
    let off_centre = Mat4::from_translation(Vec3::new(-1.0, -1.0, 0.0))
        * Mat4::from_scale(Vec3::new(2.0, 2.0, 1.0));
    let jitter = Mat4::from_translation((0.1 / SIZE.as_vec2()).extend(0.0));
    let cases = [
        ("standard", standard, &perspective),
        ("reversed", reverse * standard, &perspective),
        ("infinite", vulkan::perspective_infinite(FOV, aspect, NEAR), &perspective),
        (
            "infinite-reversed",
            vulkan::perspective_infinite_reverse(FOV, aspect, NEAR),
            &perspective,
        ),
        ("orthographic", flat, &orthographic),
        ("orthographic-reversed", reverse * flat, &orthographic),
        ("off-centre", off_centre * standard, &corner),
        ("jittered", jitter * standard, &perspective),
    ];
    let case = |(name, matrix, want): (_, _, &Texture)| Case {
        name,
        camera: scenes::camera().with_projection(Projection::Matrix(matrix)),
        want: want.clone(),
    };
    cases.map(case).into()
}

fn check_renderer(gpu: &Gpu, device: HostDevice, cases: &[Case]) {
    let (scene, mut rig) = (scenes::with_props(scenes::misty()), Rig::new(gpu, device));
    for format in FORMATS {
        let image = gpu.image(format, SIZE).unwrap();
        for Case { name, camera, want } in cases {
            let got = rig.render(&scene, *camera, &image);
            Tolerance::default().assert(&format!("renderer-{name}-{format:?}"), &got, want);
        }
    }
}

/// With `own_bounds` the scene holds no objects.
fn check_atmosphere(
    gpu: &Gpu,
    device: HostDevice,
    scene: Scene,
    (lighting, own_bounds): (Lighting, bool),
    formats: &[Format],
    cases: &[Case],
) {
    let scene = if own_bounds { scene } else { scenes::with_props(scene) };
    let props = scenes::props();
    let bounds = gpu.buffer(&props.iter().map(Prop::bounds).collect::<Vec<_>>()).unwrap();
    let bounds = own_bounds.then(|| HostBounds::new(bounds.raw, props.len() as u32));
    let props = Props::new(gpu, (0..).zip(&props)).unwrap();
    let stage = device.resolve_stage;
    // SAFETY: the device outlives it, and `frames` is dropped first.
    let mut atmosphere = unsafe { Atmosphere::new(device) }.unwrap();
    let engine = Engine::new(gpu, &atmosphere, &scene, lighting, SIZE).unwrap();
    let mut frames = Frames::new(gpu, 2).unwrap();

    for &format in formats {
        let image = gpu.image(format, SIZE).unwrap();
        for Case { name, camera, want } in cases {
            let mut frame = frames.begin().unwrap();
            frame.bounds = bounds.clone();
            // SAFETY: the frame is submitted next, and the images are as described.
            unsafe {
                let mut air = atmosphere.begin(&frame, &scene).unwrap();
                let mut view = air.view(camera, SIZE).unwrap();
                assert_eq!(view.features(), Atmosphere::features(&scene));
                let gbuffer = engine.draw(frame.commands, &view, camera, &props);
                let target = image.lend(ImageState::UNDEFINED, ImageState::TRANSFER_SOURCE);
                view.resolve(&gbuffer, &target).unwrap();
                air.finish();
            }
            frames.submit().unwrap();
            let name = format!("{lighting:?}-{stage:?}-{name}-{format:?}");
            Tolerance::default().assert(&name, &picture(gpu, &image), want);
        }
    }
}

#[test]
fn the_three_depths_draw_the_same_picture() {
    with_gpu(|gpu, device| {
        let (cases, in_stage) =
            (cases(device, scenes::misty()), |stage| device.host().with_resolve_stage(stage));
        let [fragment, compute] = [ResolveStage::Fragment, ResolveStage::Compute].map(in_stage);
        check_renderer(gpu, device.host(), &cases);
        check_atmosphere(
            gpu,
            compute,
            scenes::misty(),
            (Lighting::ByResolve, true),
            &FORMATS,
            &cases,
        );
        // In this stage each format is a shader of its own, which is slow to compile.
        check_atmosphere(
            gpu,
            fragment,
            scenes::misty(),
            (Lighting::ByEngine, false),
            &FORMATS[..1],
            &cases,
        );
    });
}

#[test]
fn probes_and_occlusion_are_the_same_over_a_hosts_gbuffer() {
    let mut baked = scenes::with_props(scenes::bouncing());
    let mut bake = Bake::default();
    bake.trace_probes(&baked, BakeOptions::default()).unwrap();
    let scene = || {
        let mut scene = scenes::bouncing();
        bake.apply(&mut scene).unwrap();
        scene
    };
    with_gpu(|gpu, device| {
        let mut cases = cases(device, scene());
        cases.retain(|case| case.name != "off-centre");
        let unlit = (Lighting::ByResolve, true);
        check_atmosphere(gpu, device.host(), scene(), unlit, &[FLOAT], &cases);

        let (shot, mut offscreen) = (Shot::new(scenes::camera()), Offscreen::new(device).unwrap());
        assert_differ(&offscreen.render(&baked, &shot, SIZE).unwrap(), &cases[0].want);
        bake.apply(&mut baked).unwrap();
        let mut settings = *baked.settings();
        settings.occlusion = None;
        baked.set_settings(settings).unwrap();
        assert_differ(&offscreen.render(&baked, &shot, SIZE).unwrap(), &cases[0].want);
    });
}

#[test]
fn shapes_and_lit_air_are_the_same_over_a_hosts_gbuffer() {
    with_gpu(|gpu, device| {
        let mut cases = cases(device, scenes::glowing());
        // A part of a picture lays its grid of rays differently.
        cases.retain(|case| case.name != "off-centre");
        let unlit = (Lighting::ByResolve, true);
        check_atmosphere(gpu, device.host(), scenes::glowing(), unlit, &[FLOAT], &cases);
    });
}
