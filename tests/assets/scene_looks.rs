//! Named looks and named cameras.

use zonelight::{Fog, Zone, assets::SceneFile, glam::Vec3};

use crate::support::{all, only, parse, refused};

const DAMP: &str = "
    [[look]]
    name = 'damp'
    ambient = [0.1, 0.2, 0.3]
    blend = 2
    sheltered = true
    fog = { color = [0, 0.5, 0], end = 30 }
    haze = { density = 0.1, billow = { size = 3 } }
";

fn refuses(text: &str, parts: &[&str]) {
    refused(SceneFile::parse(text, "."), parts);
}

#[test]
fn a_zone_with_a_look_is_the_zone_with_its_keys_written_out() {
    let shared = parse(&format!("[[zone]]\nlook = 'damp'\n{DAMP}"));
    let written = parse(&DAMP.replace("[[look]]", "[[zone]]").replace("name = 'damp'", ""));
    assert_eq!(only::<Zone>(&shared.scene), only::<Zone>(&written.scene));
}

#[test]
fn a_zones_own_keys_lie_over_its_looks_one_by_one() {
    let zones = "zone = [
        { look = 'damp', fog.start = 4, haze.billow.amount = 0.2, sheltered = false },
        { look = 'damp', fog = 'none', haze = false, ambient = false },
    ]";
    let scene = parse(&format!("{zones}\n{DAMP}")).scene;
    let [changed, bare] = all::<Zone>(&scene)[..] else { panic!() };
    assert_eq!(changed.look.fog, Fog::new([0.0, 0.5, 0.0], 4.0, 30.0));
    let billow = changed.look.haze.unwrap().billow.unwrap();
    assert_eq!((billow.amount, billow.size, changed.sheltered), (0.2, 3.0, false));
    assert_eq!((bare.look.fog, bare.look.haze), (Fog::NONE, None));
    assert_eq!((bare.look.ambient, bare.blend), (Vec3::splat(0.1), 2.0));
}

#[test]
fn an_optional_key_that_is_false_is_left_out_with_nothing_beneath_it() {
    let scene =
        parse("render.occlusion = false\nzone = [{ haze.billow = false, probes = false }]").scene;
    let zone = only::<Zone>(&scene);
    assert!(scene.settings().occlusion.is_none() && zone.probes.is_none());
    assert_eq!(zone.look.haze.unwrap().billow, None);
    refuses("zone = [{ haze = true }]", &["must be a table"]);
}

#[test]
fn the_default_zone_takes_a_look() {
    let file = parse("look = [{ name = 'day', ambient = [1, 2, 3] }]\ndefault_zone.look = 'day'");
    assert_eq!(file.scene.default_zone().look.ambient, Vec3::new(1.0, 2.0, 3.0));
    refuses(
        &format!("default_zone.look = 'damp'\n{DAMP}"),
        &[":1: default_zone.look", "one with no `blend`"],
    );
}

#[test]
fn a_looks_faults_are_named_even_while_nothing_uses_it() {
    refuses("[[look]]\nname = 'a'\nambiant = 1", &[":3: look[0].ambiant", "`ambient`"]);
    refuses("[[look]]\nname = 'a'\nhaze.density = -1", &[":3: look[0].haze.density"]);
    refuses("[[look]]\nname = 'a'\nsize = [1, 1, 1]", &["look[0].size", "no place or shape"]);
    refuses("look = [{ name = 'a', sky = true }]", &["only the default zone"]);
    refuses("look = [{ name = 'a', look = 'a' }]", &["cannot take another"]);
    refuses("[[look]]\nblend = 1", &["look[0].name is required"]);
    refuses("look = [{ name = 'a' }, { name = 'a' }]", &["look[1].name", "no other look"]);
    refuses(&format!("zone = [{{ look = 'dump' }}]\n{DAMP}"), &["zone[0].look", "\"damp\""]);
    refuses("zone = [{ look = 'damp' }]", &["zone[0].look", "there is none"]);
    refuses("zone = [{ lok = 'damp' }]", &["the nearest is `look`"]);
}

#[test]
fn the_main_camera_is_the_one_with_no_name_or_else_the_first() {
    let camera = |name: &str, z: u32| {
        format!("[[camera]]\n{name}\nposition = [0, 0, {z}]\ntarget = [0, 0, 0]\n")
    };
    let named = camera("name = 'door'", 1) + &camera("name = 'altar'", 2);
    let file = parse(&named);
    let found: Vec<_> = file.cameras.iter().map(|it| (&*it.name, it.camera.position.z)).collect();
    assert_eq!((found, file.camera.position.z), (vec![("door", 1.0), ("altar", 2.0)], 1.0));
    assert_eq!(parse(&(named.clone() + &camera("", 3))).camera.position.z, 3.0);

    refuses(&(named + &camera("name = 'door'", 3)), &["camera[2].name", "no other camera"]);
    refuses(&camera("", 1).repeat(2), &["camera[1].name is left out"]);
}
