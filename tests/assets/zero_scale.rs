//! Nodes with a scale of zero, which is how models hide and flatten their parts.

use std::f32::consts::FRAC_1_SQRT_2;

use serde_json::{Value, json};
use zonelight::{
    Light, Object, Scene, Transform, Zone,
    glam::{Quat, Vec3},
};

use crate::support::{all, assert_near, assert_warnings, gltf::Gltf, only};

/// A quarter turn about y, which takes -z to -x.
const TURN_LEFT: [f32; 4] = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];

fn visibility(scene: &Scene) -> Vec<bool> {
    all::<Object>(scene).iter().map(|object| object.visible).collect()
}

/// The normal of the triangle's front, which is +z before it is placed.
fn front(object: &Object) -> Vec3 {
    let axes = object.transform.matrix3;
    (axes.x_axis.cross(axes.y_axis) * axes.determinant().signum()).normalize().into()
}

#[test]
fn a_mesh_with_no_area_left_is_hidden_and_the_rest_is_drawn() {
    let nothing = json!([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 1]);
    let cases: [(&str, Value); 4] = [
        ("scale", json!([0, 0, 0])),
        ("scale", json!([0, 2, -0.0])),
        ("scale", json!([1e-20, 1e-20, 1e-20])),
        ("matrix", nothing),
    ];
    for (key, value) in cases {
        // Its own scale, and then its parent's.
        for scaled in [1, 2] {
            let mut gltf = Gltf::triangle();
            gltf.push("nodes", json!({ "mesh": 0, "name": "spare" }));
            gltf.push("nodes", json!({ "children": [1] }));
            gltf.json["nodes"][scaled][key] = value.clone();
            let file = gltf.load().unwrap();
            assert_eq!(visibility(&file.scene), [true, false], "{key} = {value}");
            assert_warnings(
                &file.warnings,
                &["nodes[1] (\"spare\") has or inherits a scale of zero"],
            );
        }
    }
}

#[test]
fn a_flattened_mesh_is_drawn_flat_and_keeps_its_front() {
    let tilt = Quat::from_rotation_x(0.7);
    let parents = [
        (json!({ "scale": [2, 3, 0] }), Vec3::new(2.0, 3.0, 1.0)),
        (json!({ "scale": [-2, 3, 0] }), Vec3::new(-2.0, 3.0, 1.0)),
        (
            json!({ "matrix": [2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1] }),
            Vec3::new(2.0, 3.0, 1.0),
        ),
    ];
    for (mut parent, scale) in parents {
        let mut gltf = Gltf::triangle();
        gltf.json["nodes"][0]["rotation"] = json!(tilt.to_array());
        parent["children"] = json!([0]);
        gltf.push("nodes", parent);
        gltf.push("nodes", json!({ "children": [1], "rotation": TURN_LEFT }));
        let file = gltf.load().unwrap();
        let object = only::<Object>(&file.scene);
        let flattened = (tilt * Vec3::ONE * scale).with_z(0.0);
        assert!(object.visible);
        assert_near(
            object.transform.transform_point3(Vec3::ONE),
            Quat::from_array(TURN_LEFT) * flattened,
        );
        assert_near(front(object), Vec3::X);
        assert_warnings(&file.warnings, &["its mesh is drawn flat"]);
    }
}

#[test]
fn each_gpu_instance_is_hidden_or_flattened_by_its_own_scale() {
    let mut gltf = Gltf::triangle();
    let scales = gltf.accessor(&[[1f32; 3], [0.0; 3], [1.0, 1.0, 0.0]]);
    let copies = json!({ "attributes": { "SCALE": scales } });
    gltf.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": copies });
    let file = gltf.load().unwrap();
    assert_eq!(visibility(&file.scene), [true, false, true]);
    assert_warnings(&file.warnings, &["some instances of its mesh are hidden"]);
}

#[test]
fn a_light_and_a_camera_keep_their_aim_and_a_zone_is_disabled() {
    for scale in [[0, 0, 0], [1, 1, 0], [1, 0, 1], [0, 0, 1]] {
        let mut gltf = Gltf::empty();
        gltf.json["cameras"] =
            json!([{ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }]);
        let node = json!({ "camera": 0, "extras": { "ambient": "#fff" }, "scale": scale });
        gltf.light(json!({ "type": "spot" }), node);
        gltf.push(
            "nodes",
            json!({ "children": [0], "rotation": TURN_LEFT, "translation": [1, 2, 3] }),
        );
        let file = gltf.load().unwrap();
        let light = only::<Light>(&file.scene);
        assert_near(light.position, [1.0, 2.0, 3.0]);
        assert_near(light.direction, Vec3::NEG_X);
        assert_near(file.camera.position, [1.0, 2.0, 3.0]);
        assert_near(file.camera.forward(), Vec3::NEG_X);
        assert_near(file.camera.rotation * Vec3::Y, Vec3::Y);
        assert!(!only::<Zone>(&file.scene).enabled);
        assert_warnings(&file.warnings, &["nodes[0] has or inherits a scale of zero, so its zone"]);
    }
}

#[test]
fn a_skin_ignores_its_nodes_scale_and_follows_its_joints_to_nothing() {
    for (node, top) in [(0, 1.0), (1, 0.0)] {
        let mut gltf = Gltf::skinned();
        gltf.json["nodes"][node]["scale"] = json!([0, 0, 0]);
        let file = gltf.load().unwrap();
        assert_near(file.scene.bounds(file.objects[0][0]).unwrap().max, [top, top, 0.0]);
        assert_eq!(visibility(&file.scene), [true]);
    }
}

#[test]
fn a_pose_grows_flattens_and_hides_what_rests_at_zero() {
    let (mut scene, mut gltf) = (Scene::new(), Gltf::triangle());
    gltf.json["nodes"][0] = json!({ "mesh": 0, "scale": [0, 0, 0], "extras": { "fog.end": 9 } });
    let keys = [[1.0; 3], [1.0, 1.0, 0.0], [0.0; 3], [2.0; 3]];
    gltf.clip((0, "scale"), "STEP", &[0.0, 1.0, 2.0, 3.0], &keys);
    let model = gltf.model(&mut scene).unwrap();
    assert_warnings(model.warnings(), &[]);
    let mut instance = model.place(&mut scene, Transform::default()).unwrap();
    let state = |scene: &Scene| [only::<Object>(scene).visible, only::<Zone>(scene).enabled];
    assert_eq!(state(&scene), [false, false]);

    let expected = [[true, true], [true, false], [false, false], [true, true]];
    for (seconds, expected) in (0u8..).zip(expected) {
        let mut pose = model.rest_pose();
        model.clips()[0].sample(seconds.into(), &mut pose);
        instance.set_pose(&mut scene, &pose).unwrap();
        assert_eq!(state(&scene), expected, "at {seconds} s");
    }
    assert_near(only::<Object>(&scene).transform.transform_point3(Vec3::ONE), [2.0; 3]);
}
