//! A frame in which things move, and nothing is added, takes nothing from the heap.

use std::f32::consts::TAU;

use zonelight::{
    Atmosphere, Canvas, Explored, Ground, HeightMap, ImageState, Light, LightMask, Object, Queries,
    Rect, Relief, Scene, Shape, TexelFormat, Texture, Transform, View, Wall, Zone, ash::vk::Format,
    glam::Vec2,
};

use crate::{
    engine::{Engine, Lighting},
    heap::allocations_in,
    host::{Frames, Props, ShadowAtlas, ShadowStyle},
    rig::{FLOAT, Rig, SIZE, UNORM, view_into, with_gpu},
    scenes,
};

/// Frames after which all is back where it began. The first laps are the warm-up.
const LAP: u32 = 6;

fn animate(scene: &mut Scene, step: u32) {
    let at = Vec2::from_angle(TAU * (step % LAP) as f32 / LAP as f32) * 3.0;
    let (object, zone) =
        (scene.iter::<Object>().nth(2).unwrap().0, scene.iter::<Zone>().next().unwrap().0);
    let (light, shape) =
        (scene.iter::<Light>().nth(1).unwrap().0, scene.iter::<Shape>().next().unwrap().0);
    scene.set_transform(object, Transform::at([at.x, 1.0, at.y])).unwrap();
    scene.edit(zone, |zone| zone.transform.position.x = at.x).unwrap();
    scene.edit(light, |light| light.position.z = at.y).unwrap();
    scene.edit(shape, |shape| shape.position = at).unwrap();
    scene.edit_mask(|mask| mask.center = at).unwrap();
    scene.set_settings(scene.settings().with_time(step.into())).unwrap();
}

/// `frame` returns its own count.
fn assert_settles(frame: impl FnMut(u32) -> u64) {
    let counts: Vec<_> = (0..4 * LAP).map(frame).collect();
    assert!(
        counts[0] > 0 && counts[2 * LAP as usize..].iter().all(|&count| count == 0),
        "{counts:?}"
    );
}

#[test]
fn a_steady_frame_of_the_renderer_allocates_nothing() {
    with_gpu(|gpu, device| {
        // With debug names, two views and three frames in flight.
        let (mut scene, mut rig) = (scenes::lavish(), Rig::new(gpu, device.host()));
        rig.frames = Frames::new(gpu, 3).unwrap();
        let (image, depth) =
            (gpu.image(UNORM, SIZE).unwrap(), gpu.image(Format::D32_SFLOAT, SIZE).unwrap());
        let motion =
            gpu.image(FLOAT, SIZE).unwrap().lend(ImageState::UNDEFINED, ImageState::SAMPLED);
        assert_settles(|step| {
            let frame = rig.frames.begin().unwrap();
            let map = image
                .lend(ImageState::TRANSFER_SOURCE, ImageState::SAMPLED)
                .with_rect(Rect::new([0, 0], [16, 16]));
            let main = view_into(scenes::camera(), &image)
                .with_motion(motion, scenes::camera())
                .with_depth(depth.lend(ImageState::UNDEFINED, ImageState::SAMPLED));
            let count = allocations_in(|| {
                animate(&mut scene, step);
                rig.record_in(&frame, &scene, &mut [main, View::new(scenes::camera(), map)])
                    .unwrap();
            });
            rig.frames.submit().unwrap();
            assert!(rig.renderer.stats().classified > 0 && rig.renderer.stats().painted_texels > 0);
            count
        });
    });
}

#[test]
fn a_steady_frame_of_the_atmosphere_allocates_nothing() {
    with_gpu(|gpu, device| {
        let (mut scene, camera) = (scenes::with_props(scenes::misty()), scenes::camera());
        for light in Vec::from_iter(scene.iter::<Light>().map(|(light, _)| light)) {
            scene.edit(light, |light| light.shadows = true).unwrap();
        }
        // The lamp that moves is not lent.
        let lamp = Light::spot([0.0, 5.0, 0.0], [0.0, -1.0, 0.1]).with_shadows(true);
        scene.add(lamp).unwrap();
        // SAFETY: the device outlives it, and `frames` is dropped first.
        let mut atmosphere = unsafe { Atmosphere::new(device.host()) }.unwrap();
        let engine = Engine::new(gpu, &atmosphere, &scene, Lighting::ByResolve, SIZE).unwrap();
        let props = Props::new(gpu, (0..).zip(&scenes::props())).unwrap();
        let target =
            gpu.image(UNORM, SIZE).unwrap().lend(ImageState::UNDEFINED, ImageState::SAMPLED);
        let style = ShadowStyle { side: 64, ends: &[10.0, 30.0], reversed: true };
        let layout = atmosphere.descriptor_set_layout();
        let atlas =
            ShadowAtlas::new(gpu, layout, &scene, &scenes::props(), (&camera, 2.0), style).unwrap();
        gpu.run(|commands| atlas.draw(commands)).unwrap();
        let shadows = [atlas.lend()[0], atlas.lend()[2]];
        let mut frames = Frames::new(gpu, 2).unwrap();
        assert_settles(|step| {
            let frame = frames.begin().unwrap();
            // SAFETY: the frame is submitted next, and the images are as described.
            let count = allocations_in(|| unsafe {
                animate(&mut scene, step);
                let mut air = atmosphere.begin(&frame, &scene).unwrap();
                let mut view = air.view_with_shadows(&camera, SIZE, &shadows).unwrap();
                let gbuffer = engine.draw(frame.commands, &view, &camera, &props);
                view.resolve(&gbuffer, &target).unwrap();
                air.finish();
            });
            frames.submit().unwrap();
            count
        });
    });
}

#[test]
fn a_steady_step_of_two_teams_on_two_storeys_allocates_nothing() {
    let mut scene = Scene::new();
    let hills: Vec<_> = (0..64).map(|texel| (texel as f32).sin()).collect();
    let hills = scene.add(Texture::flat([8, 8], TexelFormat::R32Float, &hills).unwrap()).unwrap();
    let relief = Relief::Map(HeightMap::new(hills, [16.0; 2]));
    scene.set_ground(Ground::default().with_relief(relief)).unwrap();
    let scouts = [(1, 0.0), (1, 4.0), (2, 0.0), (2, 4.0)].map(|(team, floor)| {
        let memory = scene.add(Texture::blank([24; 2], TexelFormat::R8).unwrap()).unwrap();
        let mask = LightMask::new(Canvas::new([48; 2]), [16.0; 2])
            .with_explored(Explored::new(memory, [16.0; 2]))
            .with_heights([floor, floor + 4.0]);
        let mask = scene.add(mask.with_view_mask(team)).unwrap();
        scene.add(Wall::new([1.0, -2.0], [1.0, 1.0]).with_mask(mask)).unwrap();
        let scout = Shape::circle([0.0; 2], 5.0).with_line_of_sight(true).with_terrain(true);
        scene.add(scout.with_mask(mask)).unwrap()
    });
    with_gpu(|gpu, device| {
        let (mut rig, mut queries) = (Rig::new(gpu, device.host()), Queries::new());
        let image = gpu.image(UNORM, SIZE).unwrap();
        assert_settles(|step| {
            let frame = rig.frames.begin().unwrap();
            let at = Vec2::from_angle(TAU * (step % LAP) as f32 / LAP as f32) * 3.0;
            let mut view = [view_into(scenes::camera().with_view_mask(1 + step % 2), &image)];
            let count = allocations_in(|| {
                scouts.iter().for_each(|&it| scene.edit(it, |it| it.position = at).unwrap());
                queries.explore_all(&mut scene).unwrap();
                assert_eq!(queries.of(&scene).lit(at), Some(1.0));
                rig.record_in(&frame, &scene, &mut view).unwrap();
            });
            rig.frames.submit().unwrap();
            count
        });
    });
}
