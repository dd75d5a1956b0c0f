//! Clips, poses and skins.

use std::f32::consts::FRAC_PI_2;

use serde_json::json;
use zonelight::{
    Aabb, Scene, Transform,
    glam::{Quat, Vec3},
};

use crate::support::{assert_near, assert_warnings, gltf::Gltf};

/// Node 0 at any time, under a clip of one channel.
fn sampler<const N: usize>(
    path: &str,
    interpolation: &str,
    times: &[f32],
    values: &[[f32; N]],
) -> impl Fn(f32) -> Transform + use<N> {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    gltf.clip((0, path), interpolation, times, values);
    let model = gltf.model(&mut Scene::new()).unwrap();
    assert_eq!(Some(&model.clips()[0].duration()), times.last());
    move |seconds| {
        let mut pose = model.rest_pose();
        model.clip("move").unwrap().sample(seconds, &mut pose);
        pose.nodes[0]
    }
}

#[test]
fn step_and_linear_keys_hold_their_ends() {
    let (times, values) = ([1.0, 2.0, 4.0], [[10.0; 3], [20.0; 3], [0.0; 3]]);
    let moments = [f32::NAN, -1.0, 1.5, 2.0, 3.5, 4.0, f32::INFINITY];
    let [step, linear] =
        ["STEP", "LINEAR"].map(|kind| sampler("translation", kind, &times, &values));
    assert_eq!(moments.map(|at| step(at).position.x), [10.0, 10.0, 10.0, 20.0, 20.0, 0.0, 0.0]);
    assert_eq!(moments.map(|at| linear(at).position.x), [10.0, 10.0, 15.0, 20.0, 5.0, 0.0, 0.0]);
    assert_eq!(linear(1.5).scale, Vec3::splat(2.0));
    assert_eq!(sampler("scale", "LINEAR", &[1.0], &[[3.0; 3]])(9.0).scale, Vec3::splat(3.0));
}

#[test]
fn rotation_takes_the_short_way_at_an_even_pace() {
    let long_way_round = (-Quat::from_rotation_y(FRAC_PI_2)).to_array();
    let turn = sampler("rotation", "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], long_way_round]);
    assert_near(turn(0.25).rotation * Vec3::X, Quat::from_rotation_y(FRAC_PI_2 / 4.0) * Vec3::X);
}

#[test]
fn a_cubic_spline_reproduces_a_cubic() {
    // t^3 and its slope at 1 and 3 seconds; the slopes that lead nowhere are junk.
    let values = [99.0, 1.0, 3.0, 27.0, 27.0, 99.0].map(|value| [value; 3]);
    let cubic = sampler("translation", "CUBICSPLINE", &[1.0, 3.0], &values);
    for seconds in [1f32, 1.3, 2.0, 2.9, 3.0] {
        assert_near(cubic(seconds).position, [seconds.powi(3); 3]);
    }
    let keys = [[0.0; 4], [0.0, 0.0, 0.0, 1.0], [0.0; 4], [0.0; 4], [0.0, 1.0, 0.0, 0.0], [0.0; 4]];
    assert!(sampler("rotation", "CUBICSPLINE", &[0.0, 1.0], &keys)(0.5).rotation.is_normalized());
}

#[test]
fn a_skinned_mesh_rests_where_its_joints_do_and_ignores_its_own_node() {
    let mut gltf = Gltf::skinned();
    gltf.json["nodes"][0]["translation"] = json!([50, 0, 0]);
    gltf.json["nodes"][1]["translation"] = json!([0, 0, 3]);
    let file = gltf.load().unwrap();
    let object = file.objects[0][0];
    assert_eq!(file.scene.bounds(object), Ok(Aabb::new([0.0, 0.0, 3.0], [1.0, 1.0, 3.0])));
    assert_eq!(file.scene.get(object).unwrap().transform, Transform::default().into());
}

#[test]
fn a_pose_moves_joints_shared_bounds_and_what_hangs_on_them() {
    let (mut scene, mut gltf) = (Scene::new(), Gltf::skinned());
    // A second primitive, which follows the first joint alone.
    let mut still = gltf.primitive().clone();
    still["attributes"]["JOINTS_0"] = json!(gltf.accessor(&[[0u8; 4]; 3]));
    gltf.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(still);
    let lamp = gltf.light(json!({ "type": "point" }), json!({}));
    gltf.json["nodes"][2]["children"] = json!([lamp]);
    gltf.clip((2, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0, 1.0, 0.0], [0.0, 9.0, 0.0]]);
    let model = gltf.model(&mut scene).unwrap();
    let [mut posed, resting] =
        [Vec3::X, Vec3::ZERO].map(|at| model.place(&mut scene, Transform::at(at)).unwrap());

    for (seconds, height) in [(0.5, 5.0), (0.125, 2.0)] {
        let mut pose = model.rest_pose();
        model.clips()[0].sample(seconds, &mut pose);
        posed.set_pose(&mut scene, &pose).unwrap();
        for &object in posed.objects() {
            assert_eq!(scene.bounds(object), Ok(Aabb::new(Vec3::ZERO, [1.0, height, 0.0])));
        }
        let tip = posed.node_transform(model.node("tip").unwrap()).unwrap();
        assert_near(tip.translation, [1.0, height, 0.0]);
        assert_near(scene.get(posed.lights()[0]).unwrap().position, tip.translation);
    }
    assert_eq!(scene.bounds(resting.objects()[0]).unwrap().max.y, 1.0);
}

#[test]
fn a_clip_may_scale_things_from_nothing() {
    let (mut scene, mut gltf) = (Scene::new(), Gltf::triangle());
    gltf.push("nodes", json!({ "mesh": 0, "extras": { "visible": 0 } }));
    gltf.push("nodes", json!({ "extras": { "priority": 1 } }));
    gltf.push("nodes", json!({ "children": [0, 1, 2], "scale": [0, 0, 0] }));
    gltf.clip((3, "scale"), "STEP", &[0.0, 1.0], &[[0.0; 3], [1.0; 3]]);
    let model = gltf.model(&mut scene).unwrap();
    let mut instance = model.place(&mut scene, Transform::default()).unwrap();
    for (seconds, there) in [(0.0, false), (1.0, true), (0.0, false)] {
        let mut pose = model.rest_pose();
        model.clips()[0].sample(seconds, &mut pose);
        instance.set_pose(&mut scene, &pose).unwrap();
        let visible = [0, 1].map(|part| scene.get(instance.objects()[part]).unwrap().visible);
        assert_eq!(
            (visible, scene.get(instance.zones()[0]).unwrap().enabled),
            ([there, false], there)
        );
    }
}

#[test]
fn animation_that_is_not_played_is_pointed_out() {
    let mut gltf = Gltf::triangle();
    gltf.clip((0, "pointer"), "LINEAR", &[0.0], &[[1.0]]);
    assert_warnings(
        gltf.model(&mut Scene::new()).unwrap().warnings(),
        &["anything but translation"],
    );
    assert_warnings(&gltf.load().unwrap().warnings, &["anything but translation", "shown at rest"]);
}
