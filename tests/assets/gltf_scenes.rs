//! Nodes, lights and cameras, alone and under a scene file.

use std::f32::consts::FRAC_1_SQRT_2;

use serde_json::json;
use zonelight::{
    Light, LightKind, Material, Mesh, Object, Projection, Zone, Zoning, assets::SceneFile,
    glam::Vec3,
};

use crate::support::{Folder, all, assert_near, assert_warnings, gltf::Gltf, only};

/// A quarter turn about y, which takes -z to -x.
const TURN_LEFT: [f32; 4] = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];

fn placed(gltf: &Gltf, text: &str) -> SceneFile {
    let folder = Folder::new();
    folder.write("models/a.GLB", gltf.glb());
    folder.scene(&text.replace("MODEL", "[[object]]\nmesh = 'models/a.GLB'")).unwrap()
}

#[test]
fn nodes_inherit_matrices_shear_and_mirroring_and_share_their_mesh() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"] = json!([
        { "mesh": 0, "name": "leaf", "translation": [0, 1, 0], "scale": [-1, 1, 1] },
        { "mesh": 0, "children": [0], "matrix": [1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1] },
        { "children": [1], "rotation": TURN_LEFT },
    ]);
    let file = gltf.load().unwrap();
    assert_eq!((file.objects.len(), file.scene.count::<Mesh>()), (2, 1));
    let leaf = file.scene.get(file.objects[0][0]).unwrap();
    assert_eq!(leaf.name.as_deref(), Some("leaf"));
    assert_near(leaf.transform.transform_point3(Vec3::X), [5.0, 1.0, -1.0]);
}

#[test]
fn a_very_deep_hierarchy_needs_no_deep_stack() {
    let mut gltf = Gltf::triangle();
    for child in 0..50_000 {
        gltf.push("nodes", json!({ "children": [child], "translation": [1, 0, 0] }));
    }
    assert_eq!(only::<Object>(&gltf.load().unwrap().scene).transform.translation.x, 50_000.0);
}

#[test]
fn only_the_default_scene_is_shown() {
    let mut gltf = Gltf::triangle();
    gltf.push("nodes", json!({ "mesh": 0, "name": "shown" }));
    gltf.push("nodes", json!({ "children": [1] }));
    gltf.json["scenes"] = json!([{ "nodes": [0] }, { "nodes": [2] }]);
    gltf.json["scene"] = json!(1);
    let file = gltf.load().unwrap();
    assert_eq!(only::<Object>(&file.scene).name.as_deref(), Some("shown"));
    assert_warnings(&file.warnings, &["other than scenes[1]"]);
}

#[test]
fn gpu_instances_become_objects() {
    let mut gltf = Gltf::triangle();
    let (positions, scales) =
        (gltf.accessor(&[[1f32, 0.0, 0.0], [2.0, 0.0, 0.0]]), gltf.accessor(&[[3f32; 3]; 2]));
    let attributes = json!({ "attributes": { "TRANSLATION": positions, "SCALE": scales } });
    gltf.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": attributes });
    gltf.json["nodes"][0]["rotation"] = json!(TURN_LEFT);
    let file = gltf.load().unwrap();
    assert_eq!(file.objects[0].len(), 2);
    assert_near(
        all::<Object>(&file.scene)[1].transform.transform_point3(Vec3::Y),
        [0.0, 3.0, -2.0],
    );
}

#[test]
fn a_light_shines_down_its_nodes_z_whatever_its_scale() {
    let mut gltf = Gltf::empty();
    let cone = json!({ "innerConeAngle": 0.25, "outerConeAngle": 0.5 });
    gltf.light(
        json!({ "type": "spot", "color": [1, 0, 0], "intensity": 30, "spot": cone }),
        json!({ "translation": [1, 2, 3], "rotation": TURN_LEFT, "scale": [5, 5, 5] }),
    );
    let light = *only::<Light>(&gltf.load().unwrap().scene);
    assert_near(light.direction, Vec3::NEG_X);
    let expected =
        Light::spot([1.0, 2.0, 3.0], light.direction).with_color(Vec3::X).with_intensity(30.0);
    assert_eq!(light, expected.with_cone([0.25, 0.5]).with_range(f32::INFINITY));
}

#[test]
fn only_a_lone_file_with_no_light_and_no_zone_gets_a_sun_and_ambient() {
    let lighting = |file: SceneFile| {
        let kinds: Vec<_> = all::<Light>(&file.scene).iter().map(|light| light.kind).collect();
        (kinds, file.scene.default_zone().look.ambient.x > 0.0)
    };
    let (bare, mut lit, mut zoned) = (Gltf::triangle(), Gltf::triangle(), Gltf::triangle());
    lit.light(json!({ "type": "point" }), json!({ "translation": [0, 0, 1] }));
    zoned.push("nodes", json!({ "extras": { "priority": 1 } }));
    assert_eq!(lighting(bare.load().unwrap()), (vec![LightKind::Directional], true));
    assert_eq!(lighting(lit.load().unwrap()), (vec![LightKind::Point], false));
    assert_eq!(lighting(zoned.load().unwrap()), (vec![], false));
    assert_eq!(lighting(placed(&bare, "MODEL")), (vec![], false));
}

#[test]
fn a_lone_file_that_its_lights_leave_black_gets_a_sun_and_ambient_too() {
    let in_front = json!({ "translation": [0, 0, 1] });
    let useless = [
        (json!({ "type": "point", "intensity": 0.05 }), in_front.clone()),
        (json!({ "type": "point", "extras": { "view_mask": 0 } }), in_front.clone()),
        (json!({ "type": "point", "range": 0.5 }), in_front.clone()),
        (json!({ "type": "point" }), json!({ "translation": [0, 0, 30] })),
        (json!({ "type": "point", "intensity": 9 }), json!({ "translation": [0, 0, -1] })),
        (json!({ "type": "directional", "intensity": 0.01 }), json!({})),
        (json!({ "type": "spot" }), json!({ "translation": [0, 0, 1], "rotation": [0, 1, 0, 0] })),
    ];
    for (light, node) in useless {
        let mut gltf = Gltf::triangle();
        gltf.light(light, node);
        let lone = gltf.load().unwrap();
        assert_warnings(&lone.warnings, &["a sun and ambient are added"]);
        assert_eq!(lone.scene.count::<Light>(), 2);
        assert!(lone.scene.default_zone().look.ambient.x > 0.0);
        assert_eq!(placed(&gltf, "MODEL").scene.count::<Light>(), 1);

        gltf.material(json!({ "emissiveFactor": [1, 0, 0] }));
        assert_eq!(gltf.load().unwrap().scene.count::<Light>(), 1);
    }
}

#[test]
fn a_light_takes_keys_from_its_data_and_then_from_its_node() {
    let mut gltf = Gltf::triangle();
    let data = json!({ "shadows": 1, "scatter": 3, "light_mask": 6, "bake": "no", "shadws": 1 });
    gltf.light(json!({ "type": "point", "extras": data }), json!({ "extras": { "scatter": 0.5 } }));
    let file = placed(&gltf, "MODEL");
    let light = only::<Light>(&file.scene);
    assert_eq!((light.shadows, light.scatter, light.light_mask, light.bake), (true, 0.5, 6, true));
    let warnings = ["lights[0].extras.bake is \"no\"", "nearest known key is `shadows`"];
    assert_warnings(&file.warnings, &warnings);
}

#[test]
fn cameras_on_named_nodes_are_offered_after_the_scene_files_own() {
    let mut gltf = Gltf::triangle();
    gltf.json["cameras"] = json!([
        { "type": "perspective", "perspective": { "yfov": 0.5, "znear": 1 } },
        { "type": "perspective", "perspective": { "yfov": -1, "znear": 1 } },
    ]);
    for (name, camera, z) in [("door", 0, 2), ("altar", 0, 3), ("broken", 1, 4)] {
        gltf.push("nodes", json!({ "name": name, "camera": camera, "translation": [0, 0, z] }));
    }
    let places = |file: &SceneFile| -> Vec<_> {
        file.cameras.iter().map(|it| format!("{} {}", it.name, it.camera.position.z)).collect()
    };
    let lone = gltf.load().unwrap();
    assert_eq!(places(&lone), ["door 2", "altar 3"]);
    assert_warnings(&lone.warnings, &["that camera is left out"]);
    let own = "camera = { name = 'altar', position = [0, 0, 9], target = [0, 0, 0] }\nMODEL";
    assert_eq!(places(&placed(&gltf, own)), ["altar 9", "door 2"]);
}

#[test]
fn only_a_lone_file_has_blinding_lights_dimmed() {
    let mut gltf = Gltf::triangle();
    gltf.light(json!({ "type": "directional", "intensity": 683 }), json!({}));
    let intensities = |file: &SceneFile| -> Vec<_> {
        all::<Light>(&file.scene).iter().map(|light| (light.intensity * 10.0).round()).collect()
    };
    let lone = gltf.load().unwrap();
    assert_eq!(intensities(&lone), [25.0]);
    assert!(lone.warnings[0].contains("dimmed 273 times"));
    assert_eq!(intensities(&placed(&gltf, "MODEL")), [6830.0]);

    // A lamp is judged by what reaches the model.
    let mut gltf = Gltf::triangle();
    gltf.light(json!({ "type": "point", "intensity": 683 }), json!({ "translation": [0, 0, 9] }));
    assert_eq!(intensities(&gltf.load().unwrap()), [6830.0]);
}

#[test]
fn a_lone_model_that_faces_away_is_seen_and_lit_from_its_front() {
    for side in [1.0, -1.0] {
        let mut gltf = Gltf::with_positions(&[[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);
        gltf.json["nodes"][0]["scale"] = json!([1, side, 1]);
        let file = gltf.load().unwrap();
        assert!(file.camera.position.y * side > 0.0);
        assert!(only::<Light>(&file.scene).direction.y * side < 0.0);
    }
}

#[test]
fn a_vast_lone_model_is_not_lost_in_fog() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0]["scale"] = json!([9000, 9000, 9000]);
    let file = gltf.load().unwrap();
    assert!(file.camera.far > file.camera.position.length() + 9000.0);
    assert!(file.scene.default_zone().look.fog.start >= file.camera.far);
}

#[test]
fn the_first_camera_is_used_unless_the_scene_file_has_its_own() {
    let mut gltf = Gltf::triangle();
    gltf.json["cameras"] = json!([
        { "type": "perspective", "perspective": { "yfov": 0.5, "znear": 2 } },
        { "type": "orthographic", "orthographic": { "xmag": 1, "ymag": 4, "znear": 0, "zfar": 9 } },
    ]);
    gltf.push(
        "nodes",
        json!({ "camera": 0, "translation": [0, 0, 7], "rotation": TURN_LEFT, "scale": [2, 2, 2] }),
    );
    gltf.push("nodes", json!({ "camera": 1 }));
    let SceneFile { camera, warnings, .. } = gltf.load().unwrap();
    assert_eq!((camera.projection, camera.near), (Projection::Perspective(0.5), 2.0));
    assert_near(camera.forward(), Vec3::NEG_X);
    assert_warnings(&warnings, &["cameras after the first"]);

    assert_near(placed(&gltf, "MODEL\nposition = [1, 0, 0]").camera.position, [1.0, 0.0, 7.0]);
    let own = "camera = { position = [0, 0, 3], target = [0, 0, 0] }\nMODEL";
    assert_near(placed(&gltf, own).camera.position, [0.0, 0.0, 3.0]);

    gltf.json["nodes"][1]["scale"] = json!([1, 1, 1e-30]);
    assert!(gltf.load().unwrap().camera.rotation.is_finite());

    gltf.json["nodes"][1]["camera"] = json!(1);
    let camera = gltf.load().unwrap().camera;
    assert_eq!((camera.projection, camera.far), (Projection::Orthographic(8.0), 9.0));
}

#[test]
fn material_keys_replace_a_models_own_for_that_object_alone() {
    let mut gltf = Gltf::triangle();
    gltf.material(json!({ "emissiveFactor": [1, 0, 0] }));
    let file = placed(&gltf, "MODEL\nMODEL\nroughness = 0\nMODEL\nroughness = 0\nMODEL");
    let material = |place: usize| file.scene.get(file.objects[place][0]).unwrap().material;
    assert_eq!((material(0), material(1)), (material(3), material(2)));
    let [own, changed] = [0, 1].map(|place| *file.scene.get(material(place)).unwrap());
    assert_eq!((changed, own.emissive), (own.with_roughness(0.0), Vec3::X));
    assert_eq!((file.scene.count::<Mesh>(), file.scene.count::<Material>()), (1, 2));
}

#[test]
fn an_objects_key_beats_extras_which_beat_the_default_zoning() {
    let mut gltf = Gltf::triangle();
    gltf.push("nodes", json!({ "mesh": 0, "extras": { "zoning": "pixel" } }));
    let file = placed(&gltf, "render.zoning = 'touch'\nMODEL\nMODEL\nzoning = 'center'");
    let zonings: Vec<_> = all::<Object>(&file.scene).iter().map(|object| object.zoning).collect();
    assert_eq!(zonings, [Zoning::Touch, Zoning::Pixel, Zoning::Center, Zoning::Center]);
}

#[test]
fn a_models_zones_come_after_the_files_own_and_can_be_pinned_to() {
    let mut gltf = Gltf::empty();
    gltf.push("nodes", json!({ "name": "hall", "extras": { "priority": 1 } }));
    let cube = "[[object]]\nmesh = 'cube'\nzone = 'hall'";
    let file =
        placed(&gltf, &format!("{cube}\nMODEL\nposition = [4, 0, 0]\ncolor = '#fff'\n[[zone]]"));
    let hall: &Zone = file.scene.get(file.zones[1]).unwrap();
    assert_eq!((hall.name.as_deref(), hall.transform.position.x), (Some("hall"), 4.0));
    assert_eq!(only::<Object>(&file.scene).zone, Some(file.zones[1]));
    assert!(file.objects[1].is_empty());
}
