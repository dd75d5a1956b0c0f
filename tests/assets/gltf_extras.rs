//! Zones and object keys, as Blender writes custom properties.

use serde_json::{Value, json};
use zonelight::{
    Aabb, Fog, Haze, Light, Object, TextureKind, Zone, Zoning, assets::SceneFile, glam::Vec3,
};

use crate::support::{
    Folder, all, assert_near, assert_warnings, gltf::Gltf, only, refused, solid_png,
};

fn empty_with(extras: Value) -> Gltf {
    let mut gltf = Gltf::empty();
    gltf.push("nodes", json!({ "name": "cellar", "extras": extras }));
    gltf
}

#[test]
fn an_empty_cube_with_a_zones_keys_is_a_zone() {
    let mut gltf = empty_with(json!({
        "ambient": [0.25, 0.5, 0.75, 1.0],
        "priority": -3,
        "sheltered": 1,
        "gradient": true,
        "light_mask": -1,
        "zone_mask": i32::MIN,
        "shadow_mask": u32::MAX - 1,
        "fog.color": "#f00",
        "fog.end": 20,
        "fog": { "start": 5.0 },
        "haze": { "density": 0.5 },
    }));
    gltf.json["nodes"][0]["scale"] = json!([4, 2, -3]);
    gltf.push("nodes", json!({ "children": [0], "translation": [0, -2, 0] }));
    let file = gltf.load().unwrap();
    let zone = file.scene.get(file.zones[0]).unwrap();
    assert_eq!((zone.name.as_deref(), zone.bounds), (Some("cellar"), Aabb::centered([2.0; 3])));
    let world = zone.bounds.transformed(&zone.transform.into());
    assert_near(world.min, [-4.0, -4.0, -3.0]);
    assert_near(world.max, [4.0, 0.0, 3.0]);
    assert_eq!((zone.priority, zone.sheltered, zone.gradient), (-3, true, true));
    assert_eq!([zone.look.light_mask, zone.zone_mask, zone.look.shadow_mask], [!0, 1 << 31, !1]);
    assert_eq!(zone.look.ambient, Vec3::new(0.25, 0.5, 0.75));
    assert_eq!(
        (zone.look.fog, zone.look.haze),
        (Fog::new(Vec3::X, 5.0, 20.0), Some(Haze::new(Vec3::ZERO, 0.5)))
    );
    assert_warnings(&file.warnings, &[]);
}

#[test]
fn a_zones_texture_lies_beside_the_gltf_file() {
    let folder = Folder::new();
    folder.write("level/sky.png", solid_png(4, 2, [9; 4]));
    let path = folder.write("level/a.glb", empty_with(json!({ "texture": "sky.png" })).glb());
    let scene = SceneFile::load(path).unwrap().scene;
    let texture = only::<Zone>(&scene).look.texture.unwrap();
    assert_eq!(scene.get(texture).unwrap().kind(), TextureKind::Cube);
}

#[test]
fn objects_and_lights_take_their_keys_and_are_not_zones() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0]["extras"] =
        json!({ "zoning": "touch", "zone": "hall", "light_mask": -2, "cast_shadows": 0 });
    gltf.light(json!({ "type": "point" }), json!({ "extras": { "shadows": 1, "light_mask": 4 } }));
    gltf.push("nodes", json!({ "name": "hall", "extras": { "blend": 1 } }));
    let file = gltf.load().unwrap();
    let (object, light) = (only::<Object>(&file.scene), only::<Light>(&file.scene));
    assert_eq!((object.zoning, object.light_mask, object.cast_shadows), (Zoning::Touch, !1, false));
    assert_eq!(file.zones, [object.zone.unwrap()]);
    assert_eq!((light.shadows, light.light_mask), (true, 4));
    assert_warnings(&file.warnings, &[]);
}

#[test]
fn a_mesh_is_a_zone_only_by_a_key_of_light_or_air() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0]["extras"] = json!({ "priority": "high" });
    gltf.push("nodes", json!({ "mesh": 0, "extras": { "fog.end": 9, "priority": 2 } }));
    let file = gltf.load().unwrap();
    assert_eq!((all::<Object>(&file.scene).len(), only::<Zone>(&file.scene).priority), (2, 2));
    assert_warnings(&file.warnings, &["nodes[0].extras.priority is left out"]);
}

#[test]
fn a_games_own_properties_pass_and_near_misses_are_pointed_out() {
    let mut gltf = Gltf::triangle();
    gltf.json["meshes"][0]["extras"] = json!({ "zoning": "pixel", "targetNames": [] });
    gltf.push("nodes", json!({ "extras": { "ambiant": [1, 1, 1], "health": 5, "loot.gold": 2 } }));
    gltf.push("nodes", json!({ "extras": "a note" }));
    let file = gltf.load().unwrap();
    assert!(file.zones.is_empty());
    assert_warnings(
        &file.warnings,
        &["the nearest known key is `ambient`", "meshes[0].extras.zoning"],
    );
}

#[test]
fn a_games_words_under_a_zones_keys_make_no_zone() {
    for extras in
        [json!({ "size": "large" }), json!({ "priority": "high" }), json!({ "enabled": 1 })]
    {
        let file = empty_with(extras).load().unwrap();
        assert!(file.zones.is_empty());
        assert_warnings(&file.warnings, &["it has no meaning here"]);
    }
}

#[test]
fn a_sheared_zone_is_pointed_out() {
    let mut gltf = empty_with(json!({ "priority": 1 }));
    gltf.json["nodes"][0]["rotation"] = json!([0, 0.38, 0, 0.92]);
    gltf.push("nodes", json!({ "children": [0], "scale": [3, 1, 1] }));
    assert_warnings(&gltf.load().unwrap().warnings, &["nodes[0]: a zone cannot be sheared"]);
}

#[test]
fn bad_values_name_their_node_and_key() {
    let cases = [
        (json!({ "sheltered": 2 }), "nodes[0].extras.sheltered is 2, but must be true or false"),
        (json!({ "mask_strength": 3 }), "nodes[0].extras.mask_strength is 3.0, but must be from 0"),
        (json!({ "fog.colour": "#fff" }), "nodes[0].extras.fog.colour is not a known key"),
        (json!({ "fog": 3 }), "nodes[0].extras.fog is 3, but must be a table, or dotted keys"),
        (json!({ "fog": { "end": 1 }, "fog.end": 2 }), "nodes[0].extras.fog.end: it is given both"),
    ];
    for (extras, message) in cases {
        refused(empty_with(extras).load(), &["model.glb", message]);
    }
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0]["extras"] = json!({ "zone": "attic" });
    refused(gltf.load(), &["nodes[0].extras.zone is \"attic\", but must be a zone's name"]);
}
