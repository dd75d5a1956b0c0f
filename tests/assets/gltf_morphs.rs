//! Morph targets at rest and in clips.

use serde_json::json;
use zonelight::{
    Mesh, Scene, Transform,
    assets::SceneFile,
    glam::{Vec2, Vec3, Vec4},
};

use crate::support::{assert_warnings, gltf::Gltf, only, refused, within_memory};

/// A triangle with two targets: one moves it 2 m along x, and one lifts its last corner 4 m.
pub fn morphing() -> Gltf {
    let mut gltf = Gltf::triangle();
    let slide = gltf.accessor(&[[2f32, 0.0, 0.0]; 3]);
    let places = gltf.view(&[2]);
    let values = gltf.view(bytemuck::bytes_of(&[0f32, 4.0, 0.0]));
    let sparse = json!({
        "count": 1,
        "indices": { "bufferView": places, "componentType": 5121 },
        "values": { "bufferView": values },
    });
    let lift = json!({ "count": 3, "type": "VEC3", "componentType": 5126, "sparse": sparse });
    let lift = gltf.push("accessors", lift);
    gltf.primitive()["targets"] = json!([{ "POSITION": slide }, { "POSITION": lift }]);
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0.25]);
    gltf
}

fn last_corner(file: &SceneFile, node: usize) -> [f32; 3] {
    let object = file.scene.get(file.objects[node][0]).unwrap();
    file.scene.get(object.mesh).unwrap().positions[2].into()
}

#[test]
fn a_nodes_weights_replace_its_meshs_and_equal_weights_share_a_mesh() {
    let mut gltf = morphing();
    for weights in [[0.0, 0.0], [-1.0, 1.0], [0.5, 0.25]] {
        gltf.push("nodes", json!({ "mesh": 0, "weights": weights }));
    }
    let file = gltf.load().unwrap();
    assert_eq!(
        [0, 1, 2, 3].map(|node| last_corner(&file, node)),
        [[1.0, 2.0, 0.0], [0.0, 1.0, 0.0], [-2.0, 5.0, 0.0], [1.0, 2.0, 0.0]]
    );
    assert_eq!(file.scene.count::<Mesh>(), 3);
    assert_eq!(file.scene.bounds(file.objects[0][0]).unwrap().max, Vec3::new(2.0, 2.0, 0.0));
    assert_warnings(&file.warnings, &[]);
}

#[test]
fn every_attribute_is_displaced_on_the_vertices_that_are_kept() {
    let mut gltf = Gltf::with_positions(&[[9.0; 3], [0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    gltf.indices(&[1u8, 2, 3]);
    gltf.attribute("NORMAL", &[[0f32, 0.0, 1.0]; 4]);
    gltf.attribute("TANGENT", &[[1f32, 0.0, 0.0, -1.0]; 4]);
    gltf.attribute("TEXCOORD_0", &[[0f32; 2]; 4]);
    gltf.attribute("COLOR_0", &[[0f32; 3]; 4]);
    let up = gltf.accessor(&[[0f32; 3], [0.0, 2.0, 0.0], [0.0; 3], [0.0; 3]]);
    let shift = gltf.accessor(&[[1f32, 2.0]; 4]);
    gltf.primitive()["targets"] = json!([{ "POSITION": up, "NORMAL": up, "TANGENT": up, "TEXCOORD_0": shift, "COLOR_0": up }]);
    gltf.json["meshes"][0]["weights"] = json!([0.5]);
    let file = gltf.load().unwrap();
    let mesh = only::<Mesh>(&file.scene);
    assert_eq!(mesh.positions, [Vec3::Y, Vec3::X, Vec3::Y]);
    assert_eq!(mesh.normals[0], Vec3::new(0.0, 1.0, 1.0));
    assert_eq!(mesh.tangents[0], Vec4::new(1.0, 1.0, 0.0, -1.0));
    assert_eq!(mesh.uvs[0], Vec2::new(0.5, 1.0));
    assert_eq!(mesh.colors[0], Vec4::new(0.0, 1.0, 0.0, 1.0));
    let target = &mesh.morph_targets[0];
    for offsets in [&target.positions, &target.normals, &target.tangents] {
        assert_eq!(offsets, &[2.0 * Vec3::Y, Vec3::ZERO, Vec3::ZERO]);
    }
    assert_warnings(&file.warnings, &["UVs and colours stay at their rest weights"]);
}

#[test]
fn targets_or_weights_that_cannot_be_used_leave_the_mesh_as_it_is() {
    let mut short = morphing();
    short.json["accessors"][1]["count"] = json!(2);
    let file = short.load().unwrap();
    assert_eq!(last_corner(&file, 0), [0.0, 1.0, 0.0]);
    assert_warnings(&file.warnings, &["targets[0].POSITION is 1, but must be an accessor of 3"]);

    let mut worded = morphing();
    worded.json["meshes"][0]["weights"] = json!(["half", 1]);
    let file = worded.load().unwrap();
    assert_eq!(last_corner(&file, 0), [0.0, 1.0, 0.0]);
    assert_warnings(&file.warnings, &["meshes[0].weights[0] is \"half\""]);
}

#[test]
fn targets_that_multiply_out_are_refused_before_they_do() {
    let mut gltf = Gltf::empty();
    gltf.push("accessors", json!({ "count": 3_000_000, "type": "VEC3", "componentType": 5126 }));
    let targets = vec![json!({ "POSITION": 0 }); 1000];
    let primitive = json!({ "attributes": { "POSITION": 0 }, "targets": targets });
    gltf.push("meshes", json!({ "primitives": [primitive], "weights": vec![1; 1000] }));
    gltf.push("nodes", json!({ "mesh": 0 }));
    refused(within_memory(32, || gltf.load()), &["meshes[0]", "past the limit of 4096 MiB"]);
}

#[test]
fn a_clip_gives_every_target_its_weight() {
    let mut gltf = Gltf::triangle();
    gltf.primitive()["targets"] = json!(vec![json!({ "POSITION": 0 }); 6]);
    let keys =
        |from: u8, count: u8| (from..from + count).map(|n| [f32::from(n)]).collect::<Vec<_>>();
    gltf.clip((0, "weights"), "LINEAR", &[0.0, 1.0], &keys(0, 12));
    let flat = [[0.0]; 6].to_vec();
    let spline = [&flat[..], &keys(0, 6), &flat, &flat, &keys(32, 6), &flat].concat();
    gltf.clip((0, "weights"), "CUBICSPLINE", &[0.0, 1.0], &spline);
    // A matrix forbids only the animation of a node's place.
    gltf.json["nodes"][0]["matrix"] = json!([2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    let model = gltf.model(&mut Scene::new()).unwrap();
    assert_warnings(model.warnings(), &[]);
    for (clip, first) in model.clips().iter().zip([1.5, 5.0]) {
        let mut pose = model.rest_pose();
        clip.sample(0.25, &mut pose);
        assert_eq!(pose.weights[0], [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|step| first + step));
    }
}

#[test]
fn a_pose_replaces_the_rest_weights_and_a_bad_one_changes_nothing() {
    let mut scene = Scene::new();
    let model = morphing().model(&mut scene).unwrap();
    let mut instance = model.place(&mut scene, Transform::default()).unwrap();
    let mut pose = model.rest_pose();
    assert_eq!(pose.weights, [[0.5, 0.25]]);
    pose.weights[0] = vec![1.0, 1.0];
    instance.set_pose(&mut scene, &pose).unwrap();
    pose.weights[0] = vec![f32::NAN, 0.0];
    assert!(instance.set_pose(&mut scene, &pose).is_err());
    assert_eq!(scene.bounds(instance.objects()[0]).unwrap().max, Vec3::new(3.0, 5.0, 0.0));
}

#[test]
fn a_pose_from_a_model_with_other_targets_leaves_the_rest_weights() {
    let mut scene = Scene::new();
    let model = morphing().model(&mut scene).unwrap();
    let mut instance = model.place(&mut scene, Transform::default()).unwrap();
    let at_rest = scene.bounds(instance.objects()[0]).unwrap();
    let mut pose = Gltf::triangle().model(&mut scene).unwrap().rest_pose();
    for weights in [vec![], vec![1.0; 3]] {
        pose.weights[0] = weights;
        instance.set_pose(&mut scene, &pose).unwrap();
        assert_eq!(scene.bounds(instance.objects()[0]).unwrap(), at_rest);
    }
}

#[test]
fn weights_that_do_not_fit_the_mesh_are_left_out() {
    for (values, cause) in [(&[[1.0]][..], "accessor of 2 values"), (&[[f32::NAN]; 2], "finite")] {
        let mut gltf = morphing();
        gltf.clip((0, "weights"), "LINEAR", &[0.0], values);
        assert_warnings(gltf.model(&mut Scene::new()).unwrap().warnings(), &[cause]);
    }
}
