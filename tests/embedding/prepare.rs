//! `prepare` is a dry run: it finds every pipeline that play will need, and makes nothing else.

use std::fs;

use zonelight::{
    AlphaMode, Influence, Light, LightMask, MaskSource, Material, Mesh, Object, Outline,
    ResolveStage, Scene, Shape, Transform, Zone,
    assets::SceneFile,
    glam::{Vec2, Vec3},
};

use crate::{
    rig::{Rig, SIZE, UNORM, view_into, with_gpu},
    scenes,
    support::repository,
};

/// With an untextured skin, a painted box, and a shadowed lamp that no default camera sees.
fn awkward() -> Scene {
    let mut scene = scenes::lavish();
    let mut mesh = Mesh::cube();
    let influence = Influence { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] };
    mesh.influences = vec![influence; mesh.positions.len()];
    let mesh = scene.add(mesh).unwrap();
    let material = scene.add(Material::default()).unwrap();
    scene.add(Object::new(mesh, material, Transform::default())).unwrap();
    scene.add(Shape::new([9.0, 9.0], Outline::Box { size: Vec2::ONE })).unwrap();
    let (lamp, _) = scene.iter::<Light>().nth(1).unwrap();
    scene.replace(lamp, Light::point([0.0, 2.0, 5.0]).with_range(2.0).with_shadows(true)).unwrap();
    scene
}

/// Frames are only recorded here, which is when pipelines are chosen.
#[test]
fn no_conformance_scene_takes_a_stand_in() {
    let folders = ["tests/conformance/cases", "tests/conformance/faults"].map(repository);
    let entries = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();
    assert!(paths.len() > 70);

    with_gpu(|gpu, device| {
        let image = gpu.image(UNORM, SIZE).unwrap();
        let mut rigs = [ResolveStage::Fragment, ResolveStage::Compute]
            .map(|stage| Rig::new(gpu, device.host().with_resolve_stage(stage)));
        // The stages take turns: they differ only in the resolve, which is slow to build.
        for (turn, path) in paths.iter().enumerate() {
            let SceneFile { scene, camera, .. } = SceneFile::load(path).unwrap();
            let rig = &mut rigs[turn % 2];
            rig.renderer.prepare(&scene, UNORM).unwrap();
            rig.record(&scene, &mut [view_into(camera, &image)]).unwrap();
            rig.renderer.abandon();
            assert_eq!(rig.renderer.stats().pipelines_lacking, 0, "{}", path.display());
        }
    });
}

#[test]
fn play_takes_no_stand_in_whatever_moves() {
    let mut scene = awkward();
    let (object, _) = scene.iter::<Object>().next().unwrap();
    let (zone, _) = scene.iter::<Zone>().next().unwrap();
    let (circle, _) = scene.iter::<Shape>().next().unwrap();
    with_gpu(|gpu, device| {
        let image = gpu.image(UNORM, SIZE).unwrap();
        let mut rig = Rig::new(gpu, device.host());
        rig.renderer.prepare(&scene, UNORM).unwrap();
        for step in 0..4 {
            match step {
                1 => scene.set_transform(object, Transform::at(Vec3::X)).unwrap(),
                2 => scene.edit(zone, |zone| zone.transform.position.x += 1.0).unwrap(),
                3 => scene.edit(circle, |circle| circle.position.x -= 1.0).unwrap(),
                _ => {}
            }
            rig.draw(&scene, &mut [view_into(scenes::camera(), &image)]);
            assert_eq!(rig.renderer.stats().pipelines_lacking, 0, "step {step}");
            assert!(step > 0 || rig.renderer.stats().shadow_maps_drawn == 4 + 6);
        }
    });
}

#[test]
fn what_is_hidden_at_load_takes_no_stand_in_when_it_is_shown() {
    let mut scene = scenes::with_props(scenes::plain());
    let cube = scene.add(Mesh::cube()).unwrap();
    let glass = scene.add(Material::default().with_alpha_mode(AlphaMode::Blend)).unwrap();
    let hidden = Object::new(cube, glass, Transform::default()).with_visible(false);
    let hidden = scene.add(hidden).unwrap();
    with_gpu(|gpu, device| {
        let image = gpu.image(UNORM, SIZE).unwrap();
        let mut rig = Rig::new(gpu, device.host());
        rig.renderer.prepare(&scene, UNORM).unwrap();
        for visible in [false, true] {
            scene.edit(hidden, |object| object.visible = visible).unwrap();
            rig.draw(&scene, &mut [view_into(scenes::camera(), &image)]);
            assert_eq!(rig.renderer.stats().pipelines_lacking, 0, "visible: {visible}");
        }
    });
}

#[test]
fn it_takes_no_memory_and_leaves_the_devices_copy_alone() {
    let scene = awkward();
    let mut other = scenes::lavish();
    other.set_mask(LightMask::new(MaskSource::Host, [8.0, 8.0])).unwrap();
    with_gpu(|gpu, device| {
        let image = gpu.image(UNORM, SIZE).unwrap();
        let mut rig = Rig::new(gpu, device.host());
        let draw = |rig: &mut Rig<'_>| {
            let picture = rig.render(&scene, scenes::camera(), &image);
            (picture, rig.renderer.stats().clone())
        };
        draw(&mut rig);
        let (picture, before) = draw(&mut rig);
        rig.renderer.prepare(&other, UNORM).unwrap();
        let (again, after) = draw(&mut rig);
        assert!(again.bytes() == picture.bytes());
        assert_eq!(after.uploaded_bytes, before.uploaded_bytes);
        assert_eq!(after.memory, before.memory);
    });
}
