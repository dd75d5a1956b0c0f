//! Zones and object keys, as Blender writes custom properties.

use serde_json::{Value, json};
use zonelight::{
    Aabb, Fog, Haze, Light, Object, TextureKind, Zone, Zoning, assets::SceneFile, glam::Vec3,
};

use crate::support::{Folder, all, assert_near, assert_warnings, gltf::Gltf, only, solid_png};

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
fn a_value_that_does_not_fit_is_named_and_left_out_and_the_other_keys_hold() {
    let cases = [
        (
            json!({ "sheltered": 2 }),
            "sheltered is 2, but must be true or false; `sheltered` is left",
        ),
        (json!({ "mask_strength": 3 }), "mask_strength is 3.0, but must be from 0"),
        (json!({ "fog.colour": "#fff" }), "fog.colour is not a known key"),
        (json!({ "fog": 3 }), "fog is 3, but must be a table"),
        (json!({ "fog": { "end": -1 } }), "fog.end is -1.0"),
        (json!({ "min": [0, 0, 0] }), "max is required; `min` is left out"),
        (json!({ "texture": "brick" }), "texture: "),
        (json!({ "texture_lighting": 1 }), "texture_lighting is true"),
    ];
    let plain = empty_with(json!({ "ambient": "#f00" })).load().unwrap();
    for (mut extras, message) in cases {
        extras["ambient"] = json!("#f00");
        let file = empty_with(extras).load().unwrap();
        assert_eq!(only::<Zone>(&file.scene), only(&plain.scene));
        assert_warnings(&file.warnings, &[&format!("model.glb: nodes[0].extras.{message}")]);
    }
}

#[test]
fn dotted_keys_win_over_a_whole_table() {
    for whole in [json!({ "end": 1 }), json!(true)] {
        let file = empty_with(json!({ "fog": whole, "fog.end": 2 })).load().unwrap();
        assert_eq!(only::<Zone>(&file.scene).look.fog.end, 2.0);
        assert_warnings(&file.warnings, &["nodes[0].extras.fog is given both"]);
    }
}

#[test]
fn a_pin_to_no_zone_is_left_out() {
    for zone in [json!("kitchen"), json!("twin"), json!(3), json!({ "id": 3 })] {
        let mut gltf = Gltf::triangle();
        gltf.json["nodes"][0]["extras"] = json!({ "zone": zone, "cast_shadows": 0 });
        for _ in 0..2 {
            gltf.push("nodes", json!({ "name": "twin", "extras": { "fog.end": 9 } }));
        }
        let file = gltf.load().unwrap();
        let object = only::<Object>(&file.scene);
        assert_eq!((object.zone, object.cast_shadows), (None, false));
        assert_warnings(&file.warnings, &["nodes[0].extras.zone is "]);
    }
}

#[test]
fn common_words_beside_a_foreign_value_make_no_zone() {
    let file = empty_with(json!({ "priority": 2, "size": 5 })).load().unwrap();
    assert!(file.zones.is_empty());
    assert_warnings(&file.warnings, &["extras.size is 5", "extras.priority is left out"]);
}

#[test]
fn a_missing_texture_is_watched_for() {
    let file = empty_with(json!({ "texture": "sky.hdr" })).load().unwrap();
    assert!(file.files.iter().any(|file| file.ends_with("sky.hdr")), "{:?}", file.files);
}

#[test]
fn no_value_of_any_key_on_any_node_refuses_the_file() {
    let keys =
        "ambient ambient_ground fog fog.end height_fog height_fog.scale haze haze.density size
        min max priority override gradient sheltered mask_strength blend light_mask shadow_mask
        zone_mask texture texture_left_handed texture_lighting parallax enabled zoning zone visible
        cast_shadows hide_in_dark as_one ground sort_order view_mask shadows fill bounce";
    let values = json!([
        null, true, -7, 0.5, 1e30, "", "word", [], [1], [-1, -2, -3], ["a", "b", "c", "d", "e", "f"],
        {}, { "id": 1 }, { "size": [1, 1], "red": [1] },
    ]);
    for value in values.as_array().unwrap() {
        let alone = keys.split_whitespace().map(|key| json!({ key: value }));
        let together = keys.split_whitespace().map(|key| (key, value.clone())).collect();
        let mut gltf = Gltf::triangle();
        let mut meshes = 1;
        for extras in alone.chain([together]) {
            let mut in_a_zone = json!({ "ambient": "#fff" });
            in_a_zone.as_object_mut().unwrap().extend(extras.as_object().unwrap().clone());
            gltf.push("nodes", json!({ "extras": in_a_zone }));
            gltf.push("nodes", json!({ "extras": extras }));
            gltf.light(json!({ "type": "point" }), json!({ "mesh": 0, "extras": extras }));
            meshes += 1;
        }
        let scene = gltf.load().unwrap_or_else(|error| panic!("{value}: {error}")).scene;
        assert_eq!([scene.count::<Object>(), scene.count::<Light>()], [meshes, meshes - 1]);
    }
}
