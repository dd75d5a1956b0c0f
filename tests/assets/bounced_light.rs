//! The keys of probes, captures, occlusion and exposure.

use serde_json::json;
use zonelight::{Light, Object, Occlusion, Probes, Tonemap, Zone, assets::SceneFile, glam::Vec3};

use crate::support::{assert_warnings, gltf::Gltf, only, parse, refused};

#[test]
fn a_scene_file_gives_them() {
    let file = parse(
        "render = { tonemap = 'shoulder', occlusion = { radius = 2 } }
        object = [{ mesh = 'cube', bake = false }]
        light = [{ type = 'point', position = [0, 0, 0], bake = false }]
        [[zone]]
        min = [0, 0, 0]
        max = [2, 4, 6]
        probes = { spacing = 0.5, rays = 64 }
        texture = 'capture'
        texture_intensity = 2
        texture_tint = '#f00'
        texture_turn = 180
        exposure = 3",
    );
    let (settings, zone) = (file.scene.settings(), only::<Zone>(&file.scene));
    assert_eq!(
        (settings.tonemap, settings.occlusion),
        (Tonemap::Shoulder, Some(Occlusion::new(2.0, 1.0)))
    );
    assert_eq!(zone.probes, Some(Probes::new(0.5).with_rays(64)));
    assert_eq!((zone.capture_at, zone.parallax), (Some(Vec3::new(1.0, 2.0, 3.0)), true));
    assert_eq!((zone.look.texture_intensity, zone.look.texture_tint), (2.0, Vec3::X));
    assert_eq!((zone.look.texture_turn, zone.look.exposure), (std::f32::consts::PI, 3.0));
    assert!(!only::<Object>(&file.scene).bake && !only::<Light>(&file.scene).bake);
    assert_warnings(&file.warnings, &[]);
}

#[test]
fn blender_gives_them() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0]["extras"] = json!({ "bake": 0 });
    let extras = json!({ "probes.spacing": 0.5, "texture": "capture", "capture_at": [0, 0.5, 0] });
    gltf.push("nodes", json!({ "extras": extras }));
    let file = gltf.load().unwrap();
    let zone = only::<Zone>(&file.scene);
    assert_eq!((&zone.probes, zone.capture_at), (&Some(Probes::new(0.5)), Some(Vec3::Y * 0.5)));
    assert!(!only::<Object>(&file.scene).bake);
    assert_warnings(&file.warnings, &[]);
}

#[test]
fn what_cannot_be_baked_is_refused() {
    for (text, parts) in [
        ("zone = [{ probes = { spacing = 0.05 } }]", ["zone[0].probes.spacing", "64481201 probes"]),
        ("zone = [{ probes = true }]", ["zone[0].probes", "a table"]),
        ("zone = [{ capture_at = [0, 0, 0] }]", ["capture_at", "is not \"capture\""]),
        ("default_zone.texture = 'capture'", ["default_zone.texture", "no centre"]),
        ("render.occlusion.radius = 0", ["render.occlusion.radius", "0"]),
    ] {
        refused(SceneFile::parse(text, "."), &parts);
    }
    assert_warnings(&parse("default_zone.texture_turn = 90").warnings, &["there is no `texture`"]);
}
