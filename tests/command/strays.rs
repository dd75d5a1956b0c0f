//! The warning of floors and walls that `center` zoning leaves outside their room.

use crate::run::{Folder, Run};

/// The zone is drawn up to the faces of the floor and the wall.
const ROOM: &str = "
zone = [{ name = 'hall', position = [0, 1.5, 0], size = [8, 3, 6] }]
object = [
    { mesh = 'cube', position = [0, -0.1, 0], scale = [8, 0.2, 6] },
    { mesh = 'cube', position = [4.15, 1.5, 0], rotation = [0, 90, 0], scale = [6, 3, 0.3] },
    { mesh = 'cube', position = [0, 0.8, 0], scale = [2, 0.1, 2] },
    { mesh = 'cube', position = [-4.5, 0.5, 0] },
    { mesh = 'plane', position = [0, -0.01, 0], scale = 100 },
]
";

#[test]
fn a_floor_and_a_wall_are_told_of_but_not_a_table_a_crate_or_the_land() {
    let folder = Folder::new();
    folder.write("room.toml", ROOM);
    let [_, told] = folder.zonelight("classify room.toml").exits(0);
    assert_eq!(told.lines().count(), 1, "{told}");
    for part in ["warning: room.toml: `center` zoning", "2 of \"hall\"", "[0.00, -0.10, 0.00]"] {
        assert!(told.contains(part), "{told}");
    }
}

#[test]
fn each_cure_ends_the_warning() {
    let folder = Folder::new();
    for cured in [
        format!("render.zoning = 'pixel'{ROOM}"),
        ROOM.replace("mesh =", "zone = 'hall', mesh ="),
        ROOM.replace("size = [8, 3, 6]", "size = [8.4, 3.4, 6.4]"),
        ROOM.replace("name =", "zone_mask = 0, name ="),
    ] {
        folder.write("room.toml", cured);
        folder.zonelight("classify room.toml").succeeds();
    }
}
