//! Shapes and air, from a scene file and from Blender.

use serde_json::{Value, json};
use zonelight::{
    Aabb, Haze, HazeBillow, Light, Object, Prism, Queries, Zone, ZoneShape, assets::SceneFile,
    glam::Vec3,
};

use crate::support::{all, assert_warnings, gltf::Gltf, only, parse, refused};

const ELL: [[f32; 2]; 6] = [[0.0, 0.0], [6.0, 0.0], [6.0, 2.0], [2.0, 2.0], [2.0, 5.0], [0.0, 5.0]];

/// A node named "wing" with these triangles.
fn mesh_with(corners: &[[f32; 3]], extras: Value) -> Gltf {
    let mut gltf = Gltf::with_positions(corners);
    gltf.json["nodes"][0] = json!({ "mesh": 0, "name": "wing", "extras": extras });
    gltf
}

/// The L as a fan of triangles.
fn floor_at(y: f32) -> Vec<[f32; 3]> {
    (1..5).flat_map(|at| [0, at + 1, at]).map(|at| [ELL[at][0], y, ELL[at][1]]).collect()
}

/// Upright, from y = 0 to 3.
fn walls(plan: &[[f32; 2]]) -> Vec<[f32; 3]> {
    let wall = |at: usize| {
        let ([ax, az], [bx, bz]) = (plan[at], plan[(at + 1) % plan.len()]);
        [[ax, 0.0, az], [bx, 0.0, bz], [bx, 3.0, bz], [ax, 0.0, az], [bx, 3.0, bz], [ax, 3.0, az]]
    };
    (0..plan.len()).flat_map(wall).collect()
}

#[test]
fn a_scene_file_gives_shapes_and_air() {
    let file = parse(&format!(
        "[[zone]]
        shape = 'prism'
        points = {ELL:?}
        heights = [0, 3]
        blend_inward = true
        fog = 'inherit'
        [zone.haze]
        density = 0.1
        blend = 2
        falloff = 0.5
        level = 1
        billow = {{ amount = 0.4, size = 3, wind = [1, 0, 2] }}
        scatter = [1, 0.5, 0.25]
        anisotropy = -0.3

        [[light]]
        type = 'point'
        position = [0, 0, 0]
        scatter = 3"
    ));
    let zone = only::<Zone>(&file.scene);
    assert_eq!(zone.shape, Prism::new(ELL, [0.0, 3.0]).unwrap().into());
    assert_eq!(zone.bounds, Aabb::new(Vec3::ZERO, [6.0, 3.0, 5.0]));
    assert!(zone.blend_inward && zone.inherit_fog);
    let haze = Haze::new(Vec3::ZERO, 0.1)
        .with_blend(2.0)
        .with_falloff(0.5)
        .with_level(1.0)
        .with_billow(HazeBillow::new(0.4, 3.0).with_wind([1.0, 0.0, 2.0]))
        .with_scatter([1.0, 0.5, 0.25])
        .with_anisotropy(-0.3);
    assert_eq!(zone.look.haze, Some(haze));
    assert_eq!(only::<Light>(&file.scene).scatter, 3.0);
    assert_warnings(&file.warnings, &[]);
}

#[test]
fn a_bad_shape_is_refused_by_its_name_and_cause() {
    let prism = "shape = 'prism'\nheights = [0, 1]\npoints =";
    for (keys, parts) in [
        (
            &*format!("{prism} [[0, 0], [2, 2], [2, 0], [0, 3]]"),
            &["points", "wing", "meets its side"][..],
        ),
        (&format!("{prism} [[0, 0], [1, 1], [2, 2]]"), &["points", "wing"]),
        (&format!("{prism} {ELL:?}\nsize = [1, 1, 1]"), &["size", "its points give its size"]),
        (&format!("shape = 'prism'\npoints = {ELL:?}"), &["heights is required"]),
        (
            "shape = 'hull'\npoints = [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]]",
            &["wing", "a flat hull"],
        ),
        ("shape = 'sphere'\nblend = [1, 1, 1, 1, 1, 1]", &["blend", "this is a sphere"]),
        ("shape = 'cone'", &["shape", "cylinder"]),
        ("points = [[0, 0]]", &["points", "`shape` is not"]),
        ("haze = { scatter = 1, anisotropy = 1 }", &["haze.anisotropy", "0.9"]),
    ] {
        refused(SceneFile::parse(&format!("[[zone]]\nname = 'wing'\n{keys}"), "."), parts);
    }
}

#[test]
fn a_mesh_gives_a_prism_its_outline_however_it_was_modelled() {
    let solid = [walls(&ELL), floor_at(0.0), floor_at(3.0)].concat();
    for (corners, extras) in [
        (solid, json!({ "shape": "prism" })),
        (walls(&ELL), json!({ "shape": "prism", "ambient": [1, 1, 1] })),
        (floor_at(0.0), json!({ "shape": "prism", "heights": [0, 3] })),
    ] {
        let mut gltf = mesh_with(&corners, extras);
        gltf.json["nodes"][0]["translation"] = json!([10, 0, 0]);
        let (file, mut queries) = (gltf.load().unwrap(), Queries::new());
        assert_eq!(only::<Zone>(&file.scene).volume(), 54.0);
        assert!(all::<Object>(&file.scene).is_empty());
        let query = queries.of(&file.scene);
        assert_eq!(query.zone_at([11.0, 1.0, 4.0]), Some(file.zones[0]));
        assert_eq!(query.zone_at([14.0, 1.0, 3.0]), None);
        assert_warnings(&file.warnings, &[]);
    }
}

#[test]
fn a_mesh_gives_a_hull_and_an_empty_takes_a_round_shape() {
    let file = mesh_with(&walls(&ELL), json!({ "shape": "hull" })).load().unwrap();
    assert_eq!(only::<Zone>(&file.scene).volume(), 72.0);

    let mut gltf = Gltf::empty();
    let extras = json!({ "shape": "cylinder", "haze.density": 0.5, "haze.billow.size": 2 });
    gltf.push("nodes", json!({ "extras": extras }));
    let file = gltf.load().unwrap();
    let zone = only::<Zone>(&file.scene);
    assert_eq!(zone.shape, ZoneShape::Cylinder);
    assert_eq!(zone.look.haze.unwrap().billow.unwrap().size, 2.0);
}

#[test]
fn a_mesh_with_no_outline_is_named() {
    let crossed = walls(&[[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 3.0]]);
    for (corners, shape, cause) in
        [(&crossed, "prism", "meets its side"), (&floor_at(0.0), "hull", "a flat hull")]
    {
        refused(mesh_with(corners, json!({ "shape": shape, "blend": 1 })).load(), &["wing", cause]);
    }
    let flat = mesh_with(&floor_at(0.0), json!({ "shape": "prism", "blend": 1 }));
    refused(flat.load(), &["heights", "the mesh is flat"]);
}

#[test]
fn a_games_own_shape_property_makes_no_zone() {
    let mut gltf = mesh_with(&floor_at(0.0), json!({ "shape": "capsule" }));
    gltf.push("nodes", json!({ "extras": { "shape": "sphere" } }));
    gltf.push("nodes", json!({ "mesh": 0, "extras": { "shape": "hull" } }));
    let file = gltf.load().unwrap();
    assert_eq!((all::<Object>(&file.scene).len(), file.zones.len()), (2, 0));
    assert_warnings(&file.warnings, &["it stays a mesh"]);
}
