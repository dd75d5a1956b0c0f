//! A scene's copy, which a render thread records from while the game thread edits.

use std::{fmt::Debug, sync::mpsc, thread};

use zonelight::{glam::Affine3A, *};

use crate::{
    edits::Editor,
    heap::{allocations_in, bytes_held},
    rig::{Rig, SIZE, UNORM, with_gpu},
    scenes,
};

fn listed<T: Item + Debug + 'static>(scene: &Scene) -> String {
    format!("{} {:?}", scene.count::<T>(), Vec::from_iter(scene.iter::<T>()))
}

/// All that can be read of it.
fn described(scene: &Scene) -> Vec<String> {
    let texels = scene.iter::<Texture>().map(|(_, texture)| texture.bytes());
    let bounds = scene.iter::<Object>().map(|(object, _)| scene.bounds(object));
    vec![
        listed::<Zone>(scene),
        listed::<Object>(scene),
        listed::<Group>(scene),
        listed::<Light>(scene),
        listed::<Mesh>(scene),
        listed::<Material>(scene),
        listed::<Texture>(scene),
        listed::<Shape>(scene),
        listed::<Wall>(scene),
        format!("{:?}", Vec::from_iter(texels)),
        format!("{:?}", Vec::from_iter(bounds)),
        format!("{:?}", Vec::from_iter(scene.masks())),
        format!("{:?}", (scene.default_zone(), scene.ground(), scene.settings(), scene.origin())),
    ]
}

#[test]
fn after_any_edits_at_any_pace_a_copy_is_the_same_as_its_scene() {
    for seed in 0..6 {
        let mut editor = Editor::new(seed);
        let mut copy = SceneCopy::new(&editor.scene);
        for step in 0..60 {
            (0..editor.pick([0, 1, 1, 5, 80])).for_each(|_| editor.edit());
            let (mesh, texture) = (editor.any::<Mesh>(|_| true), editor.any::<Texture>(|_| true));
            // Some are refused.
            let _ = match step % 10 {
                3 => editor.scene.shift_origin([0.5, -0.25, 1.0]),
                6 => mesh.map_or(Ok(()), |mesh| editor.scene.release_mesh(mesh)),
                9 => texture.map_or(Ok(()), |texture| editor.scene.release_texture(texture)),
                _ => Ok(()),
            };
            copy.update(&editor.scene).unwrap();
            for (got, want) in described(&copy).into_iter().zip(described(&editor.scene)) {
                assert_eq!(got, want, "at step {step} of seed {seed}");
            }
        }
        assert!(matches!(copy.update(&Scene::new()), Err(SceneError::Foreign { .. })));
    }
}

#[test]
fn an_update_takes_only_what_changed_and_in_a_steady_game_allocates_nothing() {
    let mut scene = scenes::lavish();
    let map = scene.add(Texture::blank([1024; 2], TexelFormat::R8).unwrap()).unwrap();
    let mut limb = Mesh::cube();
    limb.influences = vec![Influence { joints: [0; 4], weights: [1.0; 4] }; limb.positions.len()];
    let (limb, material) = (scene.add(limb).unwrap(), scene.add(Material::default()).unwrap());
    let walker = scene.add(Object::new(limb, material, Transform::default())).unwrap();
    let (light, _) = scene.iter::<Light>().next().unwrap();

    let held = bytes_held();
    let mut copy = SceneCopy::new(&scene);
    assert!(bytes_held() - held > 1 << 20);
    for step in 0..8u8 {
        let place = Affine3A::from_translation([step.into(), 0.0, 0.0].into());
        scene.set_transform(walker, place).unwrap();
        scene.set_pose(walker, &[place]).unwrap();
        scene.edit(light, |light| light.intensity = step.into()).unwrap();
        scene.write_texture(map, Rect::new([step.into(), 9], [1, 2]), &[step; 2]).unwrap();
        let count = allocations_in(|| copy.update(&scene).unwrap());
        assert!(count == 0 || step < 2, "{count} allocations at step {step}");
    }
    assert_eq!(described(&copy), described(&scene));
}

#[test]
fn a_render_thread_draws_each_frame_while_the_game_edits_the_next() {
    type Draw<'a> = &'a mut dyn FnMut(&Scene);
    const FRAMES: u8 = 6;
    let edit = |scene: &mut Scene, frame: u8| {
        let (object, _) = scene.iter::<Object>().nth(2).unwrap();
        scene.set_transform(object, Transform::at([f32::from(frame) - 3.0, 1.0, 4.0])).unwrap();
        scene.add(Light::point([frame.into(), 1.0, 3.0]).with_intensity(3.0)).unwrap();
        let (stripes, _) = scene.iter::<Texture>().last().unwrap();
        scene.write_texture(stripes, Rect::new([1, 0], [1, 2]), &[frame * 40; 2]).unwrap();
    };
    let draw_all = |next: &mut dyn FnMut(Draw<'_>)| {
        let mut pictures = Vec::new();
        with_gpu(|gpu, device| {
            let (mut rig, image) = (Rig::new(gpu, device.host()), gpu.image(UNORM, SIZE).unwrap());
            for _ in 0..FRAMES {
                next(&mut |scene| {
                    pictures.push(rig.render(scene, scenes::camera(), &image).bytes().to_vec())
                });
            }
        });
        pictures
    };

    let (mut scene, mut frames) = (scenes::lavish(), 0..);
    let want = draw_all(&mut |draw| {
        edit(&mut scene, frames.next().unwrap());
        draw(&scene);
    });
    assert!(want.windows(2).all(|pair| pair[0] != pair[1]));

    // The copy goes to the render thread, and comes back to be updated.
    let (to_render, from_game) = mpsc::channel::<SceneCopy>();
    let (to_game, from_render) = mpsc::channel();
    let mut scene = scenes::lavish();
    to_game.send(SceneCopy::new(&scene)).unwrap();
    let got = thread::scope(|threads| {
        threads.spawn(move || {
            for frame in 0..FRAMES {
                edit(&mut scene, frame);
                let mut copy = from_render.recv().unwrap();
                copy.update(&scene).unwrap();
                to_render.send(copy).unwrap();
            }
        });
        draw_all(&mut move |draw| {
            let copy = from_game.recv().unwrap();
            draw(&copy);
            // After the last frame there is no game to take it.
            let _ = to_game.send(copy);
        })
    });
    assert!(got == want);
}
