//! The air with no surfaces' light: as images, and as a call in a forward engine's shaders.

use half::f16;
use zonelight::{
    Explored, GBuffer, Haze, ImageState, Look, ResolveStage, Scene, TexelFormat, Texture, Tonemap,
    Transform, Zone,
    glam::{UVec2, Vec3, Vec4},
};

use crate::{
    deferred::{Deferred, at_depth_2},
    engine::Lighting,
    forward,
    host::{Image, Prop, temple},
    rig::{FLOAT, SIZE, UNORM, assert_differ, image_of, light, refused, with_gpu},
    scenes,
    support::Tolerance,
};

/// Ground fog, tinted haze that takes light, and land that is concealed.
fn thick() -> Scene {
    let mut scene = scenes::with_props(scenes::misty());
    scene.set_settings(scene.settings().with_tonemap(Tonemap::None)).unwrap();
    let water = Haze::tinted([0.0, 0.1, 0.2], [0.3, 0.1, 0.02]).with_scatter([0.5; 3]);
    let pond = Zone::new(Transform::at([2.0, 2.0, 4.0]), [4.0; 3]);
    scene.add(pond.with_look(Look::new([0.1; 3]).with_haze(water))).unwrap();
    let unexplored = scene.add(Texture::blank([4, 4], TexelFormat::R8).unwrap()).unwrap();
    let explored = Explored::new(unexplored, [32.0; 2]).with_conceal(true);
    scene.edit_mask(|mask| mask.explored = Some(explored)).unwrap();
    scene
}

#[test]
fn the_airs_images_laid_over_any_light_give_the_resolves_picture() {
    let (scene, camera) = (thick(), scenes::camera());
    let own_light = |at: UVec2| Vec4::new(at.x as f32 / 50.0, 0.5, at.y as f32 / 30.0, 1.0);
    with_gpu(|gpu, device| {
        let state = ImageState::TRANSFER_DESTINATION;
        let own = image_of(gpu, FLOAT, SIZE, |at| own_light(at).to_array().map(f16::from_f32));
        let own = own.lend(state, state);
        let images = [(); 3].map(|()| gpu.image(FLOAT, SIZE).unwrap());
        let lend = |image: Image| image.lend(ImageState::UNDEFINED, ImageState::TRANSFER_SOURCE);
        let [whole, color, transmittance] = images.map(lend);

        for stage in [ResolveStage::Fragment, ResolveStage::Compute] {
            let host = device.host().with_resolve_stage(stage);
            let mut engine =
                Deferred::new(gpu, host, (&scene, &scenes::props()), Lighting::ByResolve, SIZE);
            let encoded = engine.lent_target();
            assert_eq!(encoded.format, UNORM);
            // SAFETY: the images are as described.
            let resolved = engine.run((&scene, &camera), drop, &[], |view, drawn| unsafe {
                let mut depth = drawn.depth;
                depth.after = depth.before;
                let gbuffer = GBuffer::of_depth(depth);
                assert_eq!(refused(view.resolve_air(&gbuffer, &encoded, None)), "color");
                assert_eq!(
                    refused(view.resolve_air(&gbuffer, &color, Some(&color))),
                    "transmittance"
                );
                view.resolve_air(&gbuffer, &color, Some(&transmittance))?;
                view.resolve(&GBuffer::lit(depth, own).with_sky(own), &whole)
            });
            resolved.unwrap();

            let [whole, color, transmittance] = images.map(|image| light(gpu, &image));
            let alphas = gpu.texels::<[f16; 4]>(&images[1]).unwrap();
            for pixel in 0..whole.len() {
                let at = UVec2::new(pixel as u32 % SIZE.x, pixel as u32 / SIZE.x);
                let exposed = own_light(at).truncate() * scene.settings().exposure;
                let got = color[pixel] + transmittance[pixel] * exposed;
                assert!(got.abs_diff_eq(whole[pixel], 0.008), "{got} for {} at {at}", whole[pixel]);
                let mean = transmittance[pixel].element_sum() / 3.0;
                assert!((alphas[pixel][3].to_f32() - mean).abs() < 2e-3, "{mean} at {at}");
            }
            let any = |test: fn(&Vec3) -> bool| transmittance.iter().any(test);
            assert!(any(|it| it.z > it.x + 0.2) && any(|it| it.max_element() < 0.01));
        }
    });
}

#[test]
fn a_forward_engine_with_msaa_draws_the_renderers_picture() {
    const SIZE: UVec2 = UVec2::new(320, 180);
    let mut props = temple::props();
    with_gpu(|gpu, device| {
        let mut scene = forward::scene().unwrap();
        let got = forward::draw(gpu, &scene, &props, SIZE).unwrap();
        let got = Texture::flat(SIZE, TexelFormat::Rgba8, got.as_raw()).unwrap();

        // The engine's surfaces are matte.
        props.iter_mut().for_each(|prop| prop.material.specular = 0.0);
        Prop::add_all(&props, &mut scene, true).unwrap();
        scene.set_settings(scene.settings().with_antialias(false)).unwrap();
        assert_differ(&got, &at_depth_2(device, &scene, forward::camera(), SIZE));

        let sky = scene.add(temple::cube(64, temple::sky).unwrap()).unwrap();
        let mut open = scene.default_zone().with_sky(true);
        open.look.texture = Some(sky);
        scene.set_default_zone(open).unwrap();
        let want = at_depth_2(device, &scene, forward::camera(), SIZE);
        Tolerance::default().assert("forward", &got, &want);
    });
}
