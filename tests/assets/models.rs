//! A model is placed, moved and removed, and a refusal changes nothing.

use serde_json::json;
use zonelight::{
    Light, Material, Mesh, Object, Scene, SceneError, Texture, Transform, Zone,
    assets::Instance,
    glam::{Quat, Vec3},
};

use crate::support::{assert_near, gltf::Gltf, refused};

/// A textured triangle that is pinned to a zone 1 m above it, with a light 1 m along x.
pub fn hut() -> Gltf {
    let mut gltf = Gltf::triangle();
    let texture = gltf.texture([9; 4]);
    gltf.material(json!({ "emissiveTexture": { "index": texture } }));
    gltf.json["nodes"][0]["extras"] = json!({ "zone": "room" });
    gltf.push(
        "nodes",
        json!({ "name": "room", "translation": [0, 1, 0], "extras": { "fog.end": 9 } }),
    );
    gltf.light(json!({ "type": "spot" }), json!({ "translation": [1, 0, 0] }));
    gltf
}

/// Objects, zones and lights; then meshes, materials and textures.
fn counts(scene: &Scene) -> [[usize; 3]; 2] {
    [
        [scene.count::<Object>(), scene.count::<Zone>(), scene.count::<Light>()],
        [scene.count::<Mesh>(), scene.count::<Material>(), scene.count::<Texture>()],
    ]
}

fn positions(scene: &Scene, hut: &Instance) -> [Vec3; 3] {
    [
        scene.get(hut.objects()[0]).unwrap().transform.translation.into(),
        scene.get(hut.zones()[0]).unwrap().transform.position,
        scene.get(hut.lights()[0]).unwrap().position,
    ]
}

#[test]
fn instances_share_resources_and_everything_can_be_removed() {
    let mut scene = Scene::new();
    let model = hut().model(&mut scene).unwrap();
    assert_eq!(
        (counts(&scene), model.files().len(), model.warnings()),
        ([[0; 3], [1; 3]], 1, &[][..])
    );
    let huts = [0.0, 9.0].map(|x| model.place(&mut scene, Transform::at([x, 0.0, 0.0])).unwrap());
    assert_eq!(counts(&scene), [[2; 3], [1; 3]]);
    for hut in huts {
        assert_eq!(scene.get(hut.objects()[0]).unwrap().zone, Some(hut.zones()[0]));
        assert!(matches!(model.remove(&mut scene), Err(SceneError::InUse { .. })));
        hut.remove(&mut scene).unwrap();
        assert_eq!(counts(&scene)[1], [1; 3]);
    }
    model.remove(&mut scene).unwrap();
    assert!(matches!(model.place(&mut scene, Transform::default()), Err(SceneError::Stale { .. })));
    assert_eq!(counts(&scene), [[0; 3]; 2]);
}

#[test]
fn moving_an_instance_moves_all_its_parts_and_keeps_edits_to_them() {
    let mut scene = Scene::new();
    let mut hut = hut().model(&mut scene).unwrap().place(&mut scene, Transform::default()).unwrap();
    scene.edit(hut.zones()[0], |zone| zone.priority = 7).unwrap();
    let half_turn = Quat::from_rotation_y(std::f32::consts::PI);
    let moved = Transform::at([0.0, 0.0, 5.0]).with_rotation(half_turn).with_scale([2.0; 3]);
    hut.set_transform(&mut scene, moved).unwrap();

    let expected = [[0.0, 0.0, 5.0], [0.0, 2.0, 5.0], [-2.0, 0.0, 5.0]];
    positions(&scene, &hut)
        .into_iter()
        .zip(expected)
        .for_each(|(found, at)| assert_near(found, at));
    assert_near(scene.get(hut.lights()[0]).unwrap().direction, Vec3::Z);
    let zone = scene.get(hut.zones()[0]).unwrap();
    assert_near(zone.transform.scale, [2.0; 3]);
    assert_eq!(zone.priority, 7);
}

#[test]
fn a_part_that_the_caller_removed_is_passed_over() {
    let mut scene = Scene::new();
    let mut hut = hut().model(&mut scene).unwrap().place(&mut scene, Transform::default()).unwrap();
    scene.remove(hut.objects()[0]).unwrap();
    hut.set_transform(&mut scene, Transform::at(Vec3::Z)).unwrap();
    assert_near(scene.get(hut.lights()[0]).unwrap().position, [1.0, 0.0, 1.0]);
    hut.remove(&mut scene).unwrap();
    assert_eq!(counts(&scene)[0], [0; 3]);
}

#[test]
fn a_refused_move_or_pose_changes_nothing() {
    let mut scene = Scene::new();
    let model = hut().model(&mut scene).unwrap();
    let mut hut = model.place(&mut scene, Transform::default()).unwrap();
    let before = positions(&scene, &hut);

    // The object fits at the world's edge, but the light beside it does not.
    let at_the_edge = Transform::at([1e8, 0.0, 0.0]).with_scale([1e3; 3]);
    let flat = Transform::default().with_scale(Vec3::ZERO);
    for transform in [at_the_edge, flat, Transform::at(Vec3::NAN)] {
        assert!(hut.set_transform(&mut scene, transform).is_err());
        assert!(model.place(&mut scene, transform).is_err());
    }
    let mut pose = model.rest_pose();
    (pose.nodes[0].position.x, pose.nodes[1].position.x) = (3.0, f32::NAN);
    assert!(hut.set_pose(&mut scene, &pose).is_err());
    pose.nodes.truncate(1);
    assert!(hut.set_pose(&mut scene, &pose).is_err());
    assert_eq!((positions(&scene, &hut), counts(&scene)[0]), (before, [1; 3]));
}

#[test]
fn another_scene_is_refused_and_left_as_it_was() {
    let (mut scene, mut other) = (Scene::new(), Scene::new());
    let model = hut().model(&mut scene).unwrap();
    assert!(matches!(
        model.place(&mut other, Transform::default()),
        Err(SceneError::Foreign { .. })
    ));
    assert!(matches!(model.remove(&mut other), Err(SceneError::Foreign { .. })));
    assert_eq!(counts(&other), [[0; 3]; 2]);
}

#[test]
fn a_failed_load_leaves_the_scene_as_it_was() {
    let (mut scene, mut gltf) = (Scene::new(), hut());
    gltf.json["nodes"][1]["translation"] = json!([1e9, 0, 0]);
    refused(gltf.model(&mut scene), &["nodes[1].translation"]);
    assert_eq!(counts(&scene), [[0; 3]; 2]);
}

#[test]
fn an_instance_that_is_posed_after_a_shift_of_the_origin_stays_where_it_was() {
    let mut scene = Scene::new();
    let model = hut().model(&mut scene).unwrap();
    let mut instance = model.place(&mut scene, Transform::at([5.0, 0.0, 0.0])).unwrap();
    scene.shift_origin([4.0, 0.0, 2.0]).unwrap();
    let shifted = positions(&scene, &instance);
    assert_eq!(shifted[0], Vec3::new(1.0, 0.0, -2.0));
    instance.set_pose(&mut scene, &model.rest_pose()).unwrap();
    assert_eq!(positions(&scene, &instance), shifted);
    assert_eq!(Vec3::from(instance.node_transform(0).unwrap().translation), shifted[0]);
}
