//! What a host keeps of its own picture: its shadowing, its sky, its packing and its target.

use shaderc::ShaderKind;
use zonelight::{
    Camera, Channel, DarkFog, Decoder, DefaultZone, Fog, GBuffer, Haze, ImageState, Light,
    LightMask, Look, Material, ResolveStage, Scene, TexelFormat, Texture, Transform, Zone,
    ash::vk::Format,
    glam::{Mat3, Vec3, Vec4},
};

use crate::{
    deferred::{Deferred, at_depth_2},
    engine::Lighting,
    host::{Form, Image, Prop, compile},
    rig::{FLOAT, SAME, SIZE, assert_differ, image_of, picture, refused, with_gpu},
    scenes,
    support::Tolerance,
    wall::{ALBEDO, Wall, assert_near, unfogged},
};

/// A white matte wall that faces +x reflects 1 of the sun, a half of the fill and a quarter of the
/// ambient.
fn sunlit() -> Scene {
    let mut scene = unfogged();
    let sun = Light::directional(Vec3::NEG_X).with_intensity(std::f32::consts::PI);
    scene.add(sun).unwrap();
    scene.add(sun.with_color([0.5; 3]).with_fill(true)).unwrap();
    scene.set_default_zone(DefaultZone::new(Look::new([0.25; 3]))).unwrap();
    scene
}

#[test]
fn sun_visibility_dims_the_suns_and_occlusion_the_ambient() {
    with_gpu(|gpu, device| {
        let mut wall = Wall::new(gpu, device);
        let matte = wall.unlit(Vec3::X).with_specular(Channel::Constant(0.0));
        let shares = wall.floats(Vec4::new(0.0, 0.3, 0.6, f32::NAN));
        let channel = |component| Channel::Image(shares, component);
        for (gbuffer, light) in [
            (matte, 1.75),
            (matte.with_sun_visibility(channel(1)), 0.3 + 0.75),
            (matte.with_occlusion(channel(2)), 1.5 + 0.15),
            (matte.with_sun_visibility(Channel::Constant(0.5)).with_occlusion(channel(0)), 1.0),
            (matte.with_sun_visibility(channel(3)), 0.75),
        ] {
            let got = wall.resolve(&sunlit(), &gbuffer).unwrap();
            assert_near(got, [ALBEDO.truncate() * light; 2]);
        }
        for (field, bad) in [
            ("sun_visibility", matte.with_sun_visibility(Channel::Constant(-1.0))),
            ("occlusion", matte.with_occlusion(channel(4))),
            ("normal_axes", matte.with_normal_axes(Mat3::from_diagonal(Vec3::splat(2.0)))),
        ] {
            assert_eq!(refused(wall.resolve(&sunlit(), &bad)), field);
        }
    });
}

#[test]
fn a_decoder_of_either_stage_reads_a_packed_gbuffer() {
    with_gpu(|gpu, device| {
        let mut wall = Wall::new(gpu, device);
        // A normal of +y, and 0.6 of the sun.
        let bytes = [[204u8, 153, 102, 255], [0, 127, 0, 76]];
        let words = wall.layer(Format::R32G32_UINT, bytes, [[9; 4]; 2]);
        let glow = wall.floats(Vec4::new(0.0, f32::NAN, 0.5, 0.0));
        // It takes the stored +y to the world's +x, and mirrors.
        let axes = Mat3::from_cols(Vec3::Y, Vec3::X, Vec3::Z);
        let want = ALBEDO.truncate() * (76.0 / 127.0 + 0.75) + Vec3::Z * 0.5;

        for (stage, kind) in [("fragment", ShaderKind::Fragment), ("compute", ShaderKind::Compute)]
        {
            let decode = include_str!("decode.glsl");
            let source =
                format!("#version 460\n#include <zonelight/decode/{stage}.glsl>\n{decode}");
            let spirv = compile(&source, kind, &[]).unwrap();
            // SAFETY: it was just compiled from those includes.
            let [decoder, again] = [(); 2].map(|()| unsafe { Decoder::new(&spirv) }.unwrap());
            assert_eq!(decoder, again);

            let gbuffer = GBuffer::decoded(wall.depth(), decoder, [words, glow, glow, glow])
                .with_specular(Channel::Constant(0.0))
                .with_normal_axes(axes);
            assert_near(wall.resolve(&sunlit(), &gbuffer).unwrap(), [want; 2]);
            assert_eq!(refused(wall.resolve(&sunlit(), &gbuffer.with_normals(glow))), "decoder");
        }

        let vertex = compile("#version 460\nvoid main() {}", ShaderKind::Vertex, &[]).unwrap();
        for bad in [&[][..], &[0; 64], &vertex, &vertex[..9]] {
            // SAFETY: it is refused.
            assert_eq!(refused(unsafe { Decoder::new(bad) }), "decoder");
        }
    });
}

#[test]
fn a_hosts_sky_is_shown_as_a_sky_of_ours_would_be() {
    const SKY: Vec4 = Vec4::new(0.25, 0.5, 1.0, 1.0);
    let hazy = |dark_fog: bool| {
        let mut scene = scenes::with_props(scenes::misty());
        let haze = Haze::new([0.3, 0.2, 0.1], 0.05).with_falloff(0.5);
        let look = Look::new([0.15; 3]).with_fog(Fog::NONE).with_haze(haze);
        scene.set_default_zone(DefaultZone::new(look)).unwrap();
        // The far point lies in its blend, so its fog takes a share of the background.
        let bank = Look::new([0.1; 3]).with_fog(Fog::new([0.8, 0.1, 0.1], 100.0, 200.0));
        let zone = Zone::new(Transform::at([-5.0, -15.0, -54.0]), [4.0; 3]).with_look(bank);
        scene.add(zone.with_blend(10.0)).unwrap();
        if dark_fog {
            let fog = DarkFog::default().with_color([0.0, 0.2, 0.0]);
            scene.edit_mask(|mask| mask.fog = Some(fog)).unwrap();
        }
        scene
    };
    let (camera, props) = (scenes::camera(), scenes::props());
    with_gpu(|gpu, device| {
        let state = ImageState::TRANSFER_DESTINATION;
        let sky = image_of(gpu, Format::R32G32B32A32_SFLOAT, SIZE, |_| SKY).lend(state, state);
        let mut engine =
            Deferred::new(gpu, device.host(), (&hazy(false), &props), Lighting::ByResolve, SIZE);
        for dark_fog in [false, true] {
            let mut scene = hazy(dark_fog);
            let got = engine.render((&scene, &camera), drop, &[], |it| it.with_sky(sky)).unwrap();
            let painted_over = engine.render((&scene, &camera), drop, &[], |it| it).unwrap();

            let cube = scene.add(Texture::cube(1, TexelFormat::Rgba32Float, &[SKY; 6]).unwrap());
            let look = scene.default_zone().look.with_texture(cube.unwrap());
            scene.set_default_zone(DefaultZone::new(look).with_sky(true)).unwrap();
            let want = at_depth_2(device, &scene, camera, SIZE);
            Tolerance::default().assert(&format!("host-sky-{dark_fog}"), &got, &want);
            if !dark_fog {
                assert_differ(&painted_over, &want);
            }
        }
    });
}

#[test]
fn a_resolve_in_place_gives_the_same_picture() {
    let (scene, camera) = (scenes::with_props(scenes::misty()), scenes::camera());
    with_gpu(|gpu, device| {
        for stage in [ResolveStage::Fragment, ResolveStage::Compute] {
            let host = device.host().with_resolve_stage(stage);
            let mut engine =
                Deferred::new(gpu, host, (&scene, &scenes::props()), Lighting::ByEngine, SIZE);
            let want = engine.render((&scene, &camera), drop, &[], |it| it).unwrap();
            let resolved = engine.run((&scene, &camera), drop, &[], |view, mut gbuffer| {
                gbuffer.color.after = ImageState::TRANSFER_SOURCE;
                // SAFETY: the images are as described.
                unsafe { view.resolve(&gbuffer, &gbuffer.color) }
            });
            resolved.unwrap();
            let light = engine.describe().color;
            let light = Image { raw: light.image, view: light.view, format: FLOAT, size: SIZE };
            SAME.assert("in-place", &picture(gpu, &light), &want);
        }
    });
}

#[test]
fn half_a_mask_with_its_own_fog_is_exact_when_the_host_lights() {
    let mut scene = scenes::with_props(scenes::plain());
    let dark = scene.add(Texture::blank([1, 1], TexelFormat::R8).unwrap()).unwrap();
    let fog = DarkFog::default().with_color([0.0, 0.0, 0.05]).with_end(9.0);
    scene.set_mask(LightMask::new(dark, [64.0; 2]).with_fill(0.0).with_fog(fog)).unwrap();
    let look = Look::new([0.8; 3]).with_fog(Fog::NONE);
    let zone = Zone::new(Transform::default(), [40.0; 3]).with_look(look).with_priority(1);
    scene.add(zone.with_mask_strength(0.5)).unwrap();
    with_gpu(|gpu, device| {
        let camera = scenes::camera();
        let mut engine =
            Deferred::new(gpu, device.host(), (&scene, &scenes::props()), Lighting::ByEngine, SIZE);
        let got = engine.render((&scene, &camera), drop, &[], |it| it).unwrap();
        Tolerance::default().assert("half-mask", &got, &at_depth_2(device, &scene, camera, SIZE));
    });
}

#[test]
fn with_no_fog_a_distant_surface_keeps_its_colour() {
    let camera = Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z).with_far(5000.0);
    let mountain =
        Prop::new(Form::Cube, [0.0, 0.0, -4900.0], [9e3, 9e3, 1.0], Material::new([1.0; 3]));
    with_gpu(|_, device| {
        for (fog, shown) in [(Fog::default(), 0.0), (Fog::NONE, 1.0)] {
            let mut scene = unfogged();
            let look = Look::new(Vec3::ONE).with_fog(fog);
            scene.add(Zone::new(Transform::default(), [2e4; 3]).with_look(look)).unwrap();
            Prop::add_all(&[mountain], &mut scene, true).unwrap();
            let picture = at_depth_2(device, &scene, camera, [3, 3].into());
            assert_eq!(picture.texel([1, 1, 0]).x, shown);
        }
    });
}

#[test]
fn a_zone_with_no_fog_leaves_the_background_to_the_default_zone() {
    let mut scene = scenes::plain();
    let blue = Look::new([0.1; 3]).with_fog(Fog::new([0.1, 0.3, 0.8], 5.0, 50.0));
    scene.set_default_zone(DefaultZone::new(blue)).unwrap();
    with_gpu(|_, device| {
        let open = at_depth_2(device, &scene, scenes::camera(), SIZE);
        let clear = Look::new([0.3; 3]).with_fog(Fog::NONE);
        scene.add(Zone::new(Transform::default(), [500.0; 3]).with_look(clear)).unwrap();
        assert_eq!(at_depth_2(device, &scene, scenes::camera(), SIZE).bytes(), open.bytes());
    });
}
