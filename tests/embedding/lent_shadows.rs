//! A host's own shadow maps, on surfaces and in the air.

use zonelight::{
    Camera, Channel, Haze, HostShadow, HostShadowMap, Light, Look, Material, Quality, Scene,
    Transform, Zone,
    glam::{Mat4, UVec2, Vec3},
    standalone::Device,
};

use crate::{
    deferred::{Deferred, at_depth_2},
    engine::Lighting,
    host::{Form, Gpu, Prop, ShadowAtlas, ShadowStyle},
    rig::{assert_differ, refused, with_gpu},
    scenes,
    support::Tolerance,
};

const SIZE: UVec2 = UVec2::new(160, 90);
const STYLE: ShadowStyle<'_> = ShadowStyle { side: 512, ends: &[9.0, 16.0, 30.0], reversed: false };
/// The two sets of maps have different texels, so lit air samples their edges apart.
const IN_AIR: Tolerance = Tolerance { radius: 1, share: 0.995, linear: 0.0, relative: 0.04 };

/// A sun through a roof of slats, a lamp and a spot, all in haze that takes their light.
fn yard(shift: Vec3) -> (Scene, Vec<Prop>) {
    let mut scene = Scene::new();
    let plain = scenes::plain();
    scene.set_settings(plain.settings().with_quality(Quality::Medium)).unwrap();
    scene.set_default_zone(*plain.default_zone()).unwrap();
    let haze = Haze::new(Vec3::ZERO, 0.08).with_scatter([0.9; 3]);
    let zone = Zone::new(Transform::at(shift + Vec3::Y * 2.5), [14.0, 6.0, 12.0]);
    scene.add(zone.with_look(Look::new([0.1; 3]).with_haze(haze))).unwrap();
    for light in [
        // It has no maps, and comes first, so that the sun's are not the first sun's.
        Light::directional([0.2, -1.0, -1.0]).with_intensity(0.2),
        Light::directional([-1.0, -1.5, 0.3]).with_intensity(4.0).with_shadows(true),
        Light::point(shift + Vec3::new(-0.4, 1.2, 0.2)).with_intensity(12.0).with_shadows(true),
        Light::spot(shift + Vec3::new(3.0, 4.0, 4.5), [-0.5, -0.8, -0.5])
            .with_intensity(50.0)
            .with_shadows(true),
    ] {
        scene.add(light).unwrap();
    }
    let mut props = scenes::props();
    let slat = |x| Prop::new(Form::Cube, [x, 5.0, 1.0], [1.5, 0.2, 10.0], Material::default());
    props.extend([-1.0, 2.0, 5.0].map(slat));
    props.iter_mut().for_each(|prop| prop.transform.translation += shift.to_vec3a());
    Prop::add_all(&props, &mut scene, true).unwrap();
    (scene, props)
}

fn engine_with_atlas<'a>(
    gpu: &'a Gpu,
    device: &Device,
    scene: &Scene,
    props: &[Prop],
    camera: &Camera,
    style: ShadowStyle<'_>,
) -> (Deferred<'a>, ShadowAtlas<'a>) {
    let engine = Deferred::new(gpu, device.host(), (scene, props), Lighting::ByResolve, SIZE);
    let (layout, aspect) = (engine.atmosphere.descriptor_set_layout(), 16.0 / 9.0);
    let atlas = ShadowAtlas::new(gpu, layout, scene, props, (camera, aspect), style).unwrap();
    (engine, atlas)
}

#[test]
fn lent_maps_of_any_convention_shadow_surfaces_and_air_as_the_renderers_own_do() {
    with_gpu(|gpu, device| {
        let near = yard(Vec3::ZERO);
        let want = at_depth_2(device, &near.0, scenes::camera(), SIZE);
        for (name, shift, style) in [
            ("standard", Vec3::ZERO, STYLE),
            ("reversed", Vec3::ZERO, ShadowStyle { reversed: true, side: 700, ..STYLE }),
            ("one", Vec3::ZERO, ShadowStyle { ends: &[30.0], side: 1024, ..STYLE }),
            (
                "far",
                Vec3::new(4096.0, 0.0, -8192.0),
                ShadowStyle { ends: &[7.0, 11.0, 18.0, 30.0], ..STYLE },
            ),
        ] {
            let (scene, props) = yard(shift);
            let mut camera = scenes::camera();
            camera.position += shift;
            let (mut engine, atlas) =
                engine_with_atlas(gpu, device, &scene, &props, &camera, style);
            let got = engine.render((&scene, &camera), |it| atlas.draw(it), &atlas.lend(), |it| it);
            IN_AIR.assert(&format!("lent-{name}"), &got.unwrap(), &want);
        }
    });
}

#[test]
fn each_lent_light_counts_and_unchanged_maps_are_not_copied_again() {
    let (scene, props) = yard(Vec3::ZERO);
    let camera = scenes::camera();
    with_gpu(|gpu, device| {
        let (mut engine, atlas) = engine_with_atlas(gpu, device, &scene, &props, &camera, STYLE);
        gpu.run(|commands| atlas.draw(commands)).unwrap();
        let mut render = |shadows: &[HostShadow<'_>], sun_visibility| {
            let got = engine.render((&scene, &camera), drop, shadows, |mut gbuffer| {
                gbuffer.sun_visibility = sun_visibility;
                gbuffer
            });
            (got.unwrap(), engine.atmosphere.stats().shadow_maps_drawn)
        };

        let all = atlas.lend();
        let (whole, copied) = render(&all, None);
        assert_eq!(copied, 3 + 6 + 1);
        let unchanged: Vec<_> = all.iter().map(|shadow| shadow.with_changed(false)).collect();
        let (again, copied) = render(&unchanged, None);
        assert_eq!((again.bytes(), copied), (whole.bytes(), 0));

        for left_out in 0..all.len() {
            let mut some = unchanged.clone();
            some.remove(left_out);
            assert_differ(&render(&some, None).0, &whole);
            assert_eq!(render(&unchanged, None).0.bytes(), whole.bytes());
        }

        // With no sun on any surface, the cascades still cut shafts in the air.
        let unlit = Some(Channel::Constant(0.0));
        assert_differ(&render(&all, unlit).0, &render(&all[1..], unlit).0);
    });
}

#[test]
fn maps_that_do_not_suit_their_light_are_refused_and_the_next_frame_works() {
    let (scene, props) = yard(Vec3::ZERO);
    let camera = scenes::camera();
    with_gpu(|gpu, device| {
        let (mut engine, atlas) = engine_with_atlas(gpu, device, &scene, &props, &camera, STYLE);
        gpu.run(|commands| atlas.draw(commands)).unwrap();
        let [sun, lamp, _] = atlas.lend()[..] else { panic!("three lights have shadows") };
        let (unshadowed, _) = scene.iter::<Light>().next().unwrap();
        let with_matrix = |matrix| [HostShadowMap::new(sun.maps[0].image, matrix)];
        let tilted = with_matrix(sun.maps[0].clip_from_world * Mat4::from_rotation_y(0.1));
        let (flat, undefined) = (with_matrix(Mat4::ZERO), with_matrix(Mat4::NAN));
        let strayed = [lamp.maps[0].with_origin(Vec3::ZERO)];
        let backward = [sun.maps[1], sun.maps[0]];
        let matrix = "shadows.maps.clip_from_world";
        for (field, shadows) in [
            ("shadows.light", &[sun, sun][..]),
            ("shadows.light", &[HostShadow::new(unshadowed, sun.maps)]),
            ("shadows.maps.len()", &[HostShadow::new(sun.light, &[])]),
            ("shadows.maps.len()", &[HostShadow::new(sun.light, lamp.maps)]),
            ("shadows.maps.end", &[HostShadow::new(sun.light, &backward)]),
            ("shadows.cascade_fade", &[sun.with_cascade_fade(f32::NAN)]),
            (matrix, &[HostShadow::new(sun.light, &tilted)]),
            (matrix, &[HostShadow::new(sun.light, &flat)]),
            (matrix, &[HostShadow::new(sun.light, &undefined)]),
            (matrix, &[HostShadow::new(sun.light, &lamp.maps[..1])]),
            (matrix, &[HostShadow::new(lamp.light, &sun.maps[..1])]),
            (matrix, &[HostShadow::new(lamp.light, &strayed)]),
        ] {
            assert_eq!(refused(engine.render((&scene, &camera), drop, shadows, |it| it)), field);
        }
        let got = engine.render((&scene, &camera), drop, &atlas.lend(), |it| it).unwrap();
        IN_AIR.assert("lent-after-refusals", &got, &at_depth_2(device, &scene, camera, SIZE));
    });
}

#[test]
fn after_preparing_with_lent_maps_a_frame_builds_and_lacks_no_pipeline() {
    let (scene, props) = yard(Vec3::ZERO);
    let camera = scenes::camera();
    with_gpu(|gpu, device| {
        let (mut engine, atlas) = engine_with_atlas(gpu, device, &scene, &props, &camera, STYLE);
        let (gbuffer, target) = (engine.describe(), engine.lent_target());
        // SAFETY: nothing reaches the device.
        let prepared = engine.atmosphere.prepare_with(&scene, |air| unsafe {
            air.view_with_shadows(&camera, SIZE, &atlas.lend())?.resolve(&gbuffer, &target)
        });
        prepared.unwrap();
        engine.run((&scene, &camera), drop, &[], |_, _| Ok(())).unwrap();
        let built = engine.atmosphere.stats().pipelines_built;

        engine.render((&scene, &camera), |it| atlas.draw(it), &atlas.lend(), |it| it).unwrap();
        let stats = engine.atmosphere.stats();
        assert_eq!((stats.pipelines_built, stats.pipelines_lacking), (built, 0));
    });
}
