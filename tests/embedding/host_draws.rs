//! A host's own draws in the G-buffer, shadow and blended stages, and what its shaders can read.

use std::f32::consts::PI;

use zonelight::{
    AlphaMode, Camera, DebugView, Filter, HostDraws, Light, LightId, LightMask, Look, Material,
    Projection, Renderer, Scene, Stage, StageKind, TexelFormat, Texture, Transform, Zone,
    glam::{UVec2, Vec3},
};

use crate::{
    host::{Form, Gpu, Pipeline, PipelineDesc, Prop, Props},
    rig::{FLOAT, Rig, SIZE, UNORM, assert_differ, light, picture, view_into, with_gpu},
    scenes,
    support::Tolerance,
};

const NO_OBJECT: u32 = 0x1F_FFFF;

pub struct Draws<'a> {
    stages: Vec<(StageKind, &'a Props, Pipeline)>,
    features: u32,
    casters_changed: bool,
}

impl<'a> Draws<'a> {
    pub fn new(rig: &Rig<'_>, scene: &Scene, stages: &[(StageKind, &'a Props, &[&str])]) -> Self {
        let features = Renderer::features(scene);
        let build = |&(kind, props, defines): &(StageKind, _, _)| {
            let pipeline = rig.gpu.pipeline(PipelineDesc {
                set_layout: rig.renderer.descriptor_set_layout(),
                features,
                fragment: (!kind.color_formats().is_empty())
                    .then_some(include_str!("surface.frag")),
                defines,
                color_formats: kind.color_formats(),
                depth_format: kind.depth_format(),
                blended: kind == StageKind::Blended,
                samples: None,
            });
            (kind, props, pipeline.unwrap())
        };
        Self { stages: stages.iter().map(build).collect(), features, casters_changed: false }
    }
}

impl HostDraws for Draws<'_> {
    fn record(&mut self, stage: &Stage) {
        assert_eq!(stage.features, self.features);
        assert_eq!(stage.light.is_some(), stage.kind.color_formats().is_empty());
        for (_, props, pipeline) in self.stages.iter().filter(|(kind, ..)| *kind == stage.kind) {
            props.draw_in(stage, pipeline);
        }
    }

    fn casters_changed(&mut self, _: LightId) -> bool {
        self.casters_changed
    }
}

pub fn hidden_in(gpu: &Gpu, scene: &mut Scene, props: &[Prop]) -> Props {
    let objects = Prop::add_all(props, scene, false).unwrap();
    Props::new(gpu, objects.iter().map(|object| object.index()).zip(props)).unwrap()
}

#[test]
fn a_hosts_draws_are_lit_shadowed_and_blended_as_the_scenes_own() {
    let shadowed = || {
        let mut scene = scenes::plain();
        let (sun, _) = scene.iter::<Light>().next().unwrap();
        scene.edit(sun, |sun| sun.shadows = true).unwrap();
        let lamp =
            scene.add(Light::point([-1.0, 4.0, -1.0]).with_intensity(40.0).with_shadows(true));
        (scene, lamp.unwrap())
    };
    let (mut props, glass) = (scenes::props(), Material::new([0.1, 0.3, 0.9]).with_alpha(0.5));
    // The ember would cast the host's shadow, and not the scene's.
    props.retain(|prop| prop.material.emissive == Vec3::ZERO);
    let panes = [Prop::new(
        Form::Cube,
        [3.0, 1.5, 3.5],
        [2.5, 2.5, 0.2],
        glass.with_alpha_mode(AlphaMode::Blend),
    )];
    let (mut whole, _) = shadowed();
    Prop::add_all(&[&props[..], &panes].concat(), &mut whole, true).unwrap();

    with_gpu(|gpu, device| {
        let (mut rig, image) = (Rig::new(gpu, device.host()), gpu.image(UNORM, SIZE).unwrap());
        let want = rig.render(&whole, scenes::camera(), &image);

        let (mut scene, lamp) = shadowed();
        let floor = Props::new(gpu, [(NO_OBJECT, &props[0])]).unwrap();
        let (solids, panes) =
            (hidden_in(gpu, &mut scene, &props[1..]), hidden_in(gpu, &mut scene, &panes));
        let mut draws = Draws::new(
            &rig,
            &scene,
            &[
                (StageKind::GBuffer, &floor, &[]),
                (StageKind::GBuffer, &solids, &[]),
                (StageKind::Blended, &panes, &["BLENDED"]),
                (StageKind::SunShadow, &solids, &[]),
                (StageKind::LocalShadow, &solids, &[]),
            ],
        );
        let mut render = |scene: &Scene, camera, draws: &mut Draws<'_>| {
            rig.draw(scene, &mut [view_into(camera, &image).with_host_draws(draws)]);
            (picture(gpu, &image), rig.renderer.stats().shadow_maps_drawn)
        };
        for maps in [4 + 6, 4] {
            let (got, drawn) = render(&scene, scenes::camera(), &mut draws);
            Tolerance::default().assert("host-draws", &got, &want);
            assert_eq!(drawn, maps);
        }

        // The lamp's casters go while it is out of view, and then each other stage shows its part.
        let mut last = want;
        let away =
            Camera::looking_at(scene.get(lamp).unwrap().position + Vec3::Y * 20.0, Vec3::Y * 99.0);
        for _ in 0..3 {
            draws.stages.pop();
            draws.casters_changed = true;
            assert_eq!(render(&scene, away, &mut draws).1, 4);
            draws.casters_changed = false;
            let (got, _) = render(&scene, scenes::camera(), &mut draws);
            assert_differ(&got, &std::mem::replace(&mut last, got.clone()));
        }
    });
}

#[test]
fn a_host_gets_small_shadow_maps_only_if_it_allows_them() {
    struct Unaware;
    impl HostDraws for Unaware {
        fn record(&mut self, _: &Stage) {}
    }
    struct Willing;
    impl HostDraws for Willing {
        fn record(&mut self, _: &Stage) {}

        fn allows_small_shadow_maps(&self) -> bool {
            true
        }
    }

    let mut scene = scenes::plain();
    scene.set_settings(scene.settings().with_local_shadow_maps(6)).unwrap();
    for x in [-1.0, 0.0, 1.0] {
        scene.add(Light::point([x, 2.0, 0.0]).with_range(4.0).with_shadows(true)).unwrap();
    }
    with_gpu(|gpu, device| {
        let (mut rig, image) = (Rig::new(gpu, device.host()), gpu.image(UNORM, SIZE).unwrap());
        let hosts: [(&mut dyn HostDraws, u32); 3] =
            [(&mut Unaware, 2), (&mut Willing, 0), (&mut Unaware, 2)];
        for (host, unshadowed) in hosts {
            rig.draw(&scene, &mut [view_into(scenes::camera(), &image).with_host_draws(host)]);
            assert_eq!(rig.renderer.stats().shadows_over_budget, unshadowed);
        }
    });
}

#[test]
fn a_hosts_blended_draws_get_the_lit_air_in_front_of_them() {
    let slate = Material::new([0.1; 3]);
    let wall = |z, material| [Prop::new(Form::Cube, [0.0, 2.0, z], [30.0, 20.0, 0.2], material)];
    let mut scene = scenes::glowing();
    Prop::add_all(&wall(3.0, slate), &mut scene, true).unwrap();
    with_gpu(|gpu, device| {
        let (mut rig, image) = (Rig::new(gpu, device.host()), gpu.image(UNORM, SIZE).unwrap());
        let want = rig.render(&scene, scenes::camera(), &image);

        // It hides half of the wall and of the air before it, and must give as much back.
        let pane = wall(3.002, slate.with_alpha_mode(AlphaMode::Blend));
        let pane = hidden_in(gpu, &mut scene, &pane);
        let mut draws = Draws::new(&rig, &scene, &[(StageKind::Blended, &pane, &["BLENDED"])]);
        rig.draw(&scene, &mut [view_into(scenes::camera(), &image).with_host_draws(&mut draws)]);
        // Only the opaque wall's light is interpolated.
        let tolerance = Tolerance { relative: 0.08, share: 0.98, ..Tolerance::default() };
        tolerance.assert("host-lit-air", &picture(gpu, &image), &want);
    });
}

#[test]
fn a_custom_material_reads_its_zones_cube_and_volume_and_the_mask() {
    let mut scene = Scene::new();
    scene.set_settings(*scenes::plain().settings()).unwrap();
    let faces = |up: f32| Texture::cube(1, TexelFormat::R32Float, &[0.0, 0.0, up, 0.0, 0.0, 0.0]);
    let volume = Texture::volume([2, 1, 1], TexelFormat::R32Float, &[0.2f32, 0.6]);
    // A face of one texel blends into its neighbours, except at its very middle.
    for (x, texture) in [(-3.0, faces(0.3)), (-1.0, faces(0.7)), (1.0, volume)] {
        let look = Look::new(Vec3::ZERO).with_texture(scene.add(texture.unwrap()).unwrap());
        scene.add(Zone::new(Transform::at([x, 0.0, 0.0]), [2.0; 3]).with_look(look)).unwrap();
    }
    let lit =
        scene.add(Texture::flat([4, 1], TexelFormat::R32Float, &[0.1f32, 0.2, 0.5, 0.9]).unwrap());
    scene.set_mask(LightMask::new(lit.unwrap(), [8.0, 2.0]).with_filter(Filter::Nearest)).unwrap();
    let tiles = [-3.0, -1.0, 1.0, 3.0]
        .map(|x| Prop::new(Form::Cube, [x, 0.0, 0.0], [2.0, 0.1, 2.0], Material::new(Vec3::ZERO)));
    let want = [[0.3, 1.0, 0.1], [0.7, 1.0, 0.2], [0.0, 0.4, 0.5], [0.0, 1.0, 0.9]];

    with_gpu(|gpu, device| {
        let (mut rig, image) =
            (Rig::new(gpu, device.host()), gpu.image(FLOAT, UVec2::new(4, 1)).unwrap());
        let tiles = hidden_in(gpu, &mut scene, &tiles);
        let mut draws = Draws::new(&rig, &scene, &[(StageKind::GBuffer, &tiles, &["LOOKUPS"])]);
        let above = Camera::looking_at(Vec3::Y * 5.0, Vec3::ZERO)
            .with_projection(Projection::Orthographic(2.0));
        rig.draw(&scene, &mut [view_into(above, &image).with_host_draws(&mut draws)]);
        for (got, want) in light(gpu, &image).into_iter().zip(want) {
            assert!(got.abs_diff_eq(want.into(), 0.015), "{got} for {want:?}");
        }
    });
}

#[test]
fn a_hosts_draws_find_their_lights_in_a_debug_view() {
    let mut scene = Scene::new();
    scene.add(Light::point(Vec3::Y).with_color(Vec3::X * PI / 2.0).with_range(100.0)).unwrap();
    let white = Material::new(Vec3::ONE).with_specular(0.0);
    let floor = Prop::new(Form::Cube, [0.0, -0.5, 0.0], [9.0, 1.0, 9.0], white);
    with_gpu(|gpu, device| {
        let (mut rig, image) =
            (Rig::new(gpu, device.host()), gpu.image(FLOAT, UVec2::ONE).unwrap());
        let floor = Props::new(gpu, [(NO_OBJECT, &floor)]).unwrap();
        let mut draws = Draws::new(&rig, &scene, &[(StageKind::GBuffer, &floor, &["SELF_LIT"])]);
        let view = view_into(Camera::looking_at([0.0, 3.0, 3.0], Vec3::ZERO), &image);
        rig.draw(
            &scene,
            &mut [view.with_debug_view(DebugView::Albedo).with_host_draws(&mut draws)],
        );
        // The ambient is grey, and the lamp adds a half to red alone.
        let got = light(gpu, &image)[0];
        assert!((got.x - got.y - 0.5).abs() < 0.05, "{got}");
    });
}
