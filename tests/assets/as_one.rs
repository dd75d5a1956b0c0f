//! A model, or a branch of one, that is zoned and hidden as one; and the other keys of a placement.

use serde_json::json;
use zonelight::{
    Aabb, Group, GroupId, Light, Object, Queries, Scene, Transform, Zone,
    assets::{Placement, SceneFile},
    glam::{Quat, Vec3},
};

use crate::support::{Folder, all, assert_near, assert_warnings, gltf::Gltf, only, parse};

/// Two triangles that span x from 0 to 1 and from 5 to 6, and a lamp 9 m up.
fn tank() -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.push("nodes", json!({ "mesh": 0, "name": "barrel", "translation": [5, 0, 0] }));
    gltf.light(json!({ "type": "point" }), json!({ "translation": [0, 9, 0] }));
    gltf
}

fn placed(gltf: &Gltf, keys: &str) -> SceneFile {
    let folder = Folder::new();
    folder.write("a.glb", gltf.glb());
    folder.scene(&format!("[[object]]\nmesh = 'a.glb'\n{keys}")).unwrap()
}

/// The group and `hide_in_dark` of each object, and then of each light.
fn members(scene: &Scene) -> Vec<(Option<GroupId>, bool)> {
    let objects = all::<Object>(scene).into_iter().map(|it| (it.group, it.hide_in_dark));
    objects.chain(all::<Light>(scene).into_iter().map(|it| (it.group, it.hide_in_dark))).collect()
}

fn groups(scene: &Scene) -> Vec<GroupId> {
    scene.iter().map(|(group, _)| group).collect()
}

fn center(scene: &Scene) -> Vec3 {
    let group = only::<Group>(scene);
    group.transform.transform_point3(group.bounds.center())
}

#[test]
fn hide_in_dark_turns_as_one_on_unless_it_is_given_and_reaches_the_lamps() {
    let plain = Placement::default();
    let cases = [
        ("", plain, false, false),
        ("as_one = true", plain.with_as_one(true), true, false),
        ("hide_in_dark = true", plain.with_hide_in_dark(true), true, true),
        ("hide_in_dark = false", plain.with_hide_in_dark(false), false, false),
        (
            "hide_in_dark = true\nas_one = false",
            plain.with_hide_in_dark(true).with_as_one(false),
            false,
            true,
        ),
    ];
    for (keys, placement, as_one, hides) in cases {
        let mut from_rust = Scene::new();
        let model = tank().model(&mut from_rust).unwrap();
        model.place_with(&mut from_rust, Transform::default(), placement).unwrap();
        for scene in [placed(&tank(), keys).scene, from_rust] {
            assert_eq!(scene.count::<Group>(), usize::from(as_one), "{keys}");
            assert_eq!(members(&scene), [(groups(&scene).pop(), hides); 3], "{keys}");
        }
    }
}

#[test]
fn every_part_takes_the_zone_at_the_models_centre() {
    let zones_of_parts = |keys: &str| {
        let zone = "[[zone]]\nposition = [13, 0, 0]\nsize = [2, 2, 2]";
        let file = placed(&tank(), &format!("position = [10, 0, 0]\n{keys}\n{zone}"));
        let mut queries = Queries::new();
        let query = queries.of(&file.scene);
        [0, 1].map(|part| query.zone_of(file.objects[0][part]).unwrap().is_some())
    };
    assert_eq!(zones_of_parts(""), [false; 2]);
    assert_eq!(zones_of_parts("as_one = true"), [true; 2]);
}

#[test]
fn the_box_follows_moves_and_poses_and_goes_with_the_instance() {
    let mut scene = Scene::new();
    let model = tank().model(&mut scene).unwrap();
    let as_one = Placement::default().with_as_one(true);
    let mut tank = model.place_with(&mut scene, Transform::default(), as_one).unwrap();
    assert_eq!(tank.groups(), groups(&scene));
    assert_eq!(only::<Group>(&scene).bounds, Aabb::new(Vec3::ZERO, [6.0, 1.0, 0.0]));

    let half_turn = Quat::from_rotation_y(std::f32::consts::PI);
    tank.set_transform(&mut scene, Transform::at([0.0, 0.0, 7.0]).with_rotation(half_turn))
        .unwrap();
    assert_near(center(&scene), [-3.0, 0.5, 7.0]);

    let (mut pose, barrel) = (model.rest_pose(), model.node("barrel").unwrap());
    pose.nodes[barrel].position.x = 9.0;
    tank.set_pose(&mut scene, &pose).unwrap();
    assert_near(center(&scene), [-5.0, 0.5, 7.0]);
    pose.nodes[barrel].scale = Vec3::ZERO;
    tank.set_pose(&mut scene, &pose).unwrap();
    assert_near(center(&scene), [-0.5, 0.5, 7.0]);

    pose.nodes[0].position.x = f32::NAN;
    assert!(tank.set_pose(&mut scene, &pose).is_err());
    assert!(tank.set_transform(&mut scene, Transform::at([2e8, 0.0, 0.0])).is_err());
    assert!(model.place_with(&mut scene, Transform::at([2e8, 0.0, 0.0]), as_one).is_err());
    assert_near(center(&scene), [-0.5, 0.5, 7.0]);

    tank.remove(&mut scene).unwrap();
    assert_eq!(scene.count::<Group>(), 0);
}

#[test]
fn the_box_follows_a_skin_and_outlasts_the_instance_for_a_guest() {
    let mut scene = Scene::new();
    let model = Gltf::skinned().model(&mut scene).unwrap();
    let as_one = Placement::default().with_as_one(true);
    let mut walker = model.place_with(&mut scene, Transform::at(Vec3::Z), as_one).unwrap();
    let mut pose = model.rest_pose();
    pose.nodes[model.node("tip").unwrap()].position.y = 8.0;
    walker.set_pose(&mut scene, &pose).unwrap();
    assert_near(center(&scene), [0.5, 4.0, 1.0]);

    scene.add(Light::point(Vec3::ZERO).with_group(walker.groups()[0])).unwrap();
    walker.remove(&mut scene).unwrap();
    assert_eq!([scene.count::<Object>(), scene.count::<Group>()], [0, 1]);
}

#[test]
fn a_model_with_only_a_lamp_is_hidden_by_where_that_is() {
    let mut gltf = Gltf::empty();
    gltf.light(json!({ "type": "spot" }), json!({ "translation": [3, 0, 0] }));
    assert_near(center(&placed(&gltf, "hide_in_dark = true\nscale = 2").scene), [6.0, 0.0, 0.0]);
}

#[test]
fn a_node_that_is_marked_as_one_gathers_all_below_it() {
    let mut gltf = tank();
    gltf.json["nodes"][1]["extras"] = json!({ "as_one": 1 });
    let extras = json!({ "as_one": 1, "hide_in_dark": 1 });
    gltf.push(
        "nodes",
        json!({ "children": [0, 1, 2], "translation": [0, 0, 4], "extras": extras }),
    );
    gltf.push("nodes", json!({ "mesh": 0, "translation": [50, 0, 0] }));

    let SceneFile { scene, warnings, .. } = placed(&gltf, "");
    let member = (groups(&scene).pop(), true);
    assert_eq!(members(&scene), [member, member, (None, false), member]);
    assert_near(center(&scene), [3.0, 0.5, 4.0]);
    assert_eq!(scene.count::<Zone>(), 0);
    assert_warnings(&warnings, &[]);

    assert_near(center(&placed(&gltf, "as_one = true").scene), [25.5, 0.5, 2.0]);
    assert_eq!(placed(&gltf, "as_one = false").scene.count::<Group>(), 0);
}

#[test]
fn only_a_light_with_a_position_hides_in_the_dark() {
    let keys = "position = [0, 1, 0]\ndirection = [0, -1, 0]\nhide_in_dark = true";
    for (kind, hides) in [("point", true), ("spot", true), ("directional", false)] {
        let mut gltf = Gltf::empty();
        gltf.light(json!({ "type": kind }), json!({}));
        let by_placement = placed(&gltf, "hide_in_dark = true");
        assert_eq!(only::<Light>(&by_placement.scene).hide_in_dark, hides);

        gltf.json["nodes"][0]["extras"] = json!({ "hide_in_dark": 1 });
        for file in [parse(&format!("[[light]]\ntype = '{kind}'\n{keys}")), placed(&gltf, "")] {
            assert_eq!(only::<Light>(&file.scene).hide_in_dark, hides);
            let warning = ["hide_in_dark: a directional light has no position"];
            assert_warnings(&file.warnings, if hides { &[] } else { &warning });
        }
    }
}

#[test]
fn a_placements_sort_order_replaces_its_nodes() {
    let orders =
        |scene: &Scene| -> Vec<_> { all::<Object>(scene).iter().map(|it| it.sort_order).collect() };
    let mut gltf = tank();
    gltf.json["nodes"][1]["extras"] = json!({ "sort_order": -3 });
    assert_eq!(orders(&placed(&gltf, "").scene), [0, -3]);
    assert_eq!(orders(&placed(&gltf, "sort_order = 2").scene), [2, 2]);
    assert_eq!(orders(&parse("object = [{ mesh = 'plane', sort_order = -1 }]").scene), [-1]);

    let mut scene = Scene::new();
    let model = gltf.model(&mut scene).unwrap();
    model
        .place_with(&mut scene, Transform::default(), Placement::default().with_sort_order(5))
        .unwrap();
    assert_eq!(orders(&scene), [5, 5]);
}
