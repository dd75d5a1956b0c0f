//! `zonelight fit`, on buildings whose rooms are known.

mod building;
mod kinds;
mod pieces;
mod plans;
mod refusals;
mod truth;

use std::{f32::consts::TAU, fs};

use zonelight::{
    ZoneId,
    assets::SceneFile,
    glam::{Affine3A, Quat, Vec3},
};

use self::{
    building::{Building, Opening, SLAB, rectangle},
    pieces::Piece,
};
use crate::run::{Folder, Run};

const SEEDS: u64 = 10;
const PREAMBLE: &str =
    "render.zoning = 'pixel'\ncamera = { position = [0, 2, 10], target = [0, 0, 0] }\n";

/// Two rooms of 4 by 5 m side by side, with a door between them. They lie at negative x and z.
fn cottage() -> Building {
    let mut building = Building::new(0.3);
    let window = Opening::Window(1.2);
    let door = Opening::Door(1.0);
    building.add_room(rectangle([-8.0, -5.0], [-4.0, 0.0]), [0.0, 3.0], &[window, door]);
    building.add_room(
        rectangle([-4.0, -5.0], [0.0, 0.0]),
        [0.0, 3.0],
        &[window, door, window, door],
    );
    building.add_slab([-8.0, -5.0], [0.0, 0.0], 0.0);
    building.add_slab([-8.0, -5.0], [0.0, 0.0], 3.0 + SLAB);
    building
}

/// A folder that has the building in `level.toml`.
fn level(building: &Building, to_world: Affine3A) -> Folder {
    let pieces: Vec<_> = building.pieces.iter().map(|piece| piece.moved(to_world)).collect();
    let folder = Folder::new();
    folder.write("level.toml", PREAMBLE.to_owned() + &pieces::as_objects(&pieces));
    folder
}

/// Adds what `fit` prints to the scene file, as `>>` does, and loads that.
fn fit(folder: &Folder, options: &str) -> SceneFile {
    let zones = folder.zonelight(&format!("fit level.toml {options}")).succeeds();
    let scene = fs::read_to_string(folder.path("level.toml")).unwrap();
    folder.write("level.toml", scene + &zones);
    SceneFile::load(folder.path("level.toml")).unwrap()
}

#[test]
fn every_room_of_a_seeded_plan_gets_its_own_prism() {
    let mut failures = Vec::new();
    for seed in 0..SEEDS {
        let mut building = plans::generate(seed);
        let mut rng = fastrand::Rng::with_seed(seed);
        let angle = if seed % 4 == 0 { 0.0 } else { rng.f32() * TAU };
        let reach = if seed % 7 == 3 { 8000.0 } else { 40.0 };
        let position = Vec3::from([1.0, 0.1, 1.0].map(|scale| (rng.f32() - 0.5) * scale * reach));
        let to_world = Affine3A::from_rotation_translation(Quat::from_rotation_y(angle), position);
        building.pieces.push(Piece::between([-2e3, -0.1, -2e3], [2e3, -0.1, 2e3]));

        let folder = level(&building, to_world);
        if seed % 4 == 1 {
            folder.write("level.glb", pieces::as_one_mesh(&building.pieces));
            let turn = angle.to_degrees();
            let object =
                format!("mesh = 'level.glb'\nposition = {position}\nrotation = [0, {turn}, 0]");
            folder.write("level.toml", format!("{PREAMBLE}[[object]]\n{object}"));
        }
        if let Err(failure) = truth::check(&building, to_world, &fit(&folder, "--all")) {
            failures.push(format!("seed {seed}: {failure}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_point_anywhere_in_a_room_gives_the_zone_that_all_gives_it() {
    let mut building = cottage();
    building.pieces.push(Piece::between([-7.0, 0.7, -2.0], [-6.0, 0.75, -1.0]));
    building.pieces.push(Piece::between([-6.0, 0.0, -4.0], [-5.0, 1.0, -3.0]));
    let folder = level(&building, Affine3A::IDENTITY);
    let shapes = |options: &str| {
        let printed = folder.zonelight(&format!("fit level.toml {options}")).succeeds();
        printed
            .split("[[zone]]")
            .skip(1)
            .map(|zone| zone[zone.find("shape").unwrap()..].trim().to_owned())
            .collect::<Vec<_>>()
    };
    let all = shapes("--all");
    let [west, east] = ["[-6, 0, -2.5]", "[-2, 0, -2.5]"].map(|position| {
        all.iter()
            .find(|zone| zone.contains(position))
            .unwrap_or_else(|| panic!("{all:?}"))
            .as_str()
    });
    for (place, point, room) in [
        ("on the floor", "-7,0,-4", west),
        ("under the ceiling", "-7,2.99,-4", west),
        ("in a corner", "-7.84,0.01,-4.84", west),
        ("on a table", "-6.5,0.76,-1.5", west),
        ("under it", "-6.5,0.3,-1.5", west),
        ("inside a crate", "-5.5,0.5,-3.5", west),
        ("on the partition", "-4.16,1.5,-1", west),
        ("on its other side", "-3.84,1.5,-1", east),
    ] {
        assert_eq!(shapes(&format!("--at {point}")), [room], "{place}");
    }
}

#[test]
fn zones_have_short_numbers_and_names_of_their_own() {
    let folder = level(&cottage(), Affine3A::from_rotation_y(0.4));
    fit(&folder, "--all");
    let printed = folder.zonelight("fit level.toml --all").succeeds();
    let mut decimals = printed.split('.').skip(1).map(|rest| rest.find([',', ']']).unwrap());
    assert!(decimals.all(|count| count <= 3), "{printed}");

    let file = fit(&folder, "--all");
    let name = |&zone: &ZoneId| file.scene.get(zone).unwrap().name.as_deref().unwrap();
    let names: Vec<_> = file.zones.iter().map(name).collect();
    assert_eq!(names, ["room-1", "room-2", "room-3", "room-4"]);
}

#[test]
fn the_manual_runs_and_shows_what_is_printed() {
    let page = include_str!("../../docs/fit.md");
    let folder = level(&cottage(), Affine3A::IDENTITY);
    folder.run_commands_in(page);
    let printed = folder.zonelight("fit level.toml --at -6,1,-2").succeeds();
    assert!(page.contains(printed.trim()), "{printed}");
}
