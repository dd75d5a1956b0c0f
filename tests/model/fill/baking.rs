//! A bake is repeatable, redoes only what a change reaches, and is kept in a file.

use std::{fs, num::NonZeroUsize, ops::ControlFlow};

use zonelight::{
    Fog, Light, LightId, Mesh, Probes, Queries, Transform, ZoneId,
    assets::SceneFile,
    bake::{Bake, BakeError, BakeOptions, Progress},
    glam::Vec3,
};

use crate::{
    kit::set::{Set, matte},
    support::repository,
};

struct House {
    set: Set,
    zones: [ZoneId; 2],
    lamps: [LightId; 2],
}

/// Two closed rooms side by side, each with a lamp whose range takes in the other.
fn house() -> House {
    let mut set = Set::new(0.3);
    let places = [-1.2, 1.2].map(|x| Transform::at([x, 0.0, 0.0]));
    let zones = places.map(|place| {
        set.room(place, [2.0; 3], matte([0.5; 3]));
        set.probed(place, [2.0; 3], 1.0)
    });
    let lamps = places.map(|place| set.put(Light::point(place.position + 0.3).with_shadows(true)));
    House { set, zones, lamps }
}

fn bytes_of(bake: &Bake) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    bake.save(folder.path().join("bake")).unwrap();
    fs::read(folder.path().join("bake")).unwrap()
}

fn loaded(bytes: &[u8]) -> Result<Bake, BakeError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("house.bake"), bytes).unwrap();
    Bake::load(folder.path().join("house.bake"))
}

#[test]
fn a_bake_is_the_same_on_any_number_of_threads() {
    let [one, many] = [1, 5].map(|threads| {
        let options = BakeOptions::default().with_threads(NonZeroUsize::new(threads).unwrap());
        let mut bake = Bake::default();
        bake.trace_probes(&house().set, options).unwrap();
        bytes_of(&bake)
    });
    assert!(one == many && one.len() > 54 * 128);
}

#[test]
fn only_zones_that_a_change_can_reach_go_stale() {
    let bake = house().set.bake();
    let stale_after = |change: fn(&mut House)| {
        let mut house = house();
        change(&mut house);
        let stale = bake.stale_probes(&house.set);
        house.zones.map(|zone| stale.contains(&zone))
    };
    let [neither, left, right] = [[false, false], [true, false], [false, true]];
    assert_eq!(stale_after(|_| {}), neither);
    assert_eq!(
        stale_after(|it| it.set.edit(it.lamps[0], |lamp| lamp.intensity = 2.0).unwrap()),
        left
    );
    assert_eq!(stale_after(|it| _ = it.set.remove(it.lamps[1])), right);
    assert_eq!(stale_after(|it| _ = it.set.block([1.2, -0.5, 0.0], [0.3; 3])), right);
    assert_eq!(stale_after(|it| _ = it.set.block([9.0, 0.0, 0.0], [0.3; 3])), neither);
    assert_eq!(
        stale_after(|it| _ = it.set.put(Light::directional(Vec3::X).with_shadows(true))),
        neither
    );
    assert_eq!(stale_after(|it| _ = it.set.put(Light::point([0.0, 5.0, 0.0]))), [true; 2]);
    assert_eq!(
        stale_after(|it| it.set.edit(it.zones[0], |zone| zone.look.ambient = Vec3::X).unwrap()),
        left
    );
    assert_eq!(
        stale_after(|it| it
            .set
            .edit(it.zones[0], |zone| zone.look.fog = Fog::new(Vec3::X, 0.0, 9.0))
            .unwrap()),
        neither
    );
    assert_eq!(
        stale_after(|it| it
            .set
            .edit(it.zones[1], |zone| zone.probes = Some(Probes::new(1.0)))
            .unwrap()),
        right
    );
}

#[test]
fn a_room_with_a_window_follows_the_sun_and_the_rest_is_not_traced_again() {
    let House { mut set, zones, .. } = house();
    let (roof, _) = set.iter::<zonelight::Object>().nth(3).unwrap();
    set.remove(roof).unwrap();
    let mut bake = set.bake();
    let before = Queries::new().of(&set).look_at([-1.2, 0.0, 0.0]).ambient_ground.unwrap();

    set.put(Light::directional(Vec3::NEG_Y).with_intensity(9.0).with_shadows(true));
    let mut seen = Vec::new();
    let mut note = |progress: Progress| {
        seen.push((progress.zone, progress.total));
        ControlFlow::Continue(())
    };
    bake.trace_probes(
        &set,
        BakeOptions::default().with_threads(NonZeroUsize::MIN).with_progress(&mut note),
    )
    .unwrap();
    seen.dedup();
    assert_eq!(seen, [(zones[0], 27)]);
    bake.apply(&mut set).unwrap();
    assert!(
        Queries::new().of(&set).look_at([-1.2, 0.0, 0.0]).ambient_ground.unwrap().x
            > before.x + 0.5
    );
    assert_eq!(bake.stale_probes(&set), []);
}

/// Whether a closed room's bake goes stale when `before` is replaced in the rest of its scene.
fn goes_stale(rest: &str, before: &str, after: &str) -> bool {
    let scene = |rest: &str| {
        let room = "[[zone]]\nsize = [2, 2, 2]\npriority = -1\nprobes = { spacing = 2, rays = 1 }";
        let mut set = Set::new(0.0);
        *set = SceneFile::parse(&format!("{rest}\n{room}"), ".").unwrap().scene;
        (set.cube, set.white) = (set.put(Mesh::cube()), set.put(matte(Vec3::ONE)));
        let walls = set.room(Transform::default(), [2.0; 3], matte([0.5; 3]));
        set.edit(walls[3], |ceiling| ceiling.cast_shadows = !rest.contains("directional")).unwrap();
        set
    };
    let bake = scene(rest).bake();
    assert_eq!(bake.stale_probes(&scene(rest)), []);
    !bake.stale_probes(&scene(&rest.replace(before, after))).is_empty()
}

#[test]
fn a_change_that_reaches_a_room_by_a_side_way_is_noticed() {
    let over_a_skylight =
        "light = [{ type = 'directional', direction = [0, -1, 0], shadows = true }]
        object = [{ mesh = 'plane', position = [0, 4, 0], scale = 9 }]";
    assert!(goes_stale(over_a_skylight, "[0, 4, 0]", "[50, 4, 0]"));
    let gradient = "[[zone]]\nsize = [8, 8, 8]\ngradient = true
        [[zone]]\nposition = [0, 0, 6]\nsize = [4, 4, 4]\nambient = [1, 1, 1]";
    assert!(goes_stale(gradient, "[1, 1, 1]", "[0, 0, 0]"));
    let [red, blue] = ["[[zone]]\nambient = [1, 0, 0]\n", "[[zone]]\nambient = [0, 0, 1]\n"];
    assert!(goes_stale(&[red, blue].concat(), &[red, blue].concat(), &[blue, red].concat()));
    // The twin differs only in its rays, and neither keeps the other stale.
    let twin = "[[zone]]\nsize = [2, 2, 2]\nprobes = { spacing = 2, rays = 600 }";
    assert!(goes_stale(twin, "\nprobes = { spacing = 2, rays = 600 }", ""));
}

#[test]
fn a_cancelled_bake_keeps_the_zones_that_it_finished() {
    let (House { set, zones, .. }, mut bake) = (house(), Bake::default());
    let mut stop = |it: Progress| {
        if it.zone == zones[1] { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let outcome = bake.trace_probes(&set, BakeOptions::default().with_progress(&mut stop));
    assert!(matches!(outcome, Err(BakeError::Cancelled)));
    assert_eq!(bake.stale_probes(&set), [zones[1]]);
}

#[test]
fn a_file_comes_back_whole_and_a_bad_one_says_why() {
    let House { mut set, .. } = house();
    let good = bytes_of(&set.bake());
    let bake = loaded(&good).unwrap();
    assert!(bake.stale_probes(&house().set).is_empty() && bytes_of(&bake) == good);

    let message = |bytes: &[u8]| loaded(bytes).unwrap_err().to_string();
    for length in [0, 5, 11, 12, 19, 20, 100, good.len() - 1] {
        assert!(
            message(&good[..length]).contains("house.bake: this bake file is damaged"),
            "{length}"
        );
    }
    for place in (12..good.len()).step_by(37) {
        let mut flipped = good.clone();
        flipped[place] ^= 4;
        assert!(message(&flipped).contains("is damaged"), "{place}");
    }
    let with_unix_line_ends = [&good[..6], &good[7..]].concat();
    assert!(message(&with_unix_line_ends).contains("is damaged"));
    let newer = [&good[..8], &[7], &good[9..]].concat();
    assert!(message(&newer).contains("version 7, which needs a newer zonelight"));
    assert!(message(b"[[zone]]\nprobes = {}").contains("not a zonelight bake file"));
}

/// Its two files are never edited or made again.
#[test]
fn a_file_of_version_1_opens_and_is_not_stale() {
    let path = repository("tests/model/fill/version-1.toml");
    let mut scene = SceneFile::load(&path).unwrap().scene;
    let bake = Bake::load(Bake::path_beside(&path)).unwrap();
    assert!(bake.stale_probes(&scene).is_empty() && bake.stale_captures(&scene).is_empty());
    bake.apply(&mut scene).unwrap();
    let look = Queries::new().of(&scene).look_at([0.0, 1.0, 0.0]);
    assert!(look.ambient.abs_diff_eq(Vec3::new(0.25, 0.5, 1.0), 0.01), "{look:?}");
}
