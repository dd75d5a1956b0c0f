//! Places that are no rooms, and bad command lines.

use zonelight::glam::{Affine3A, Vec2};

use super::{
    building::{Building, Opening, SLAB, rectangle, sides},
    cottage, fit, level,
    pieces::Piece,
};
use crate::run::{Folder, Run};

/// Of 8 by 6 m, with only its first `walls`, and no floor or roof.
fn shed(walls: usize) -> Building {
    let mut building = Building::new(0.3);
    for ends in sides(&rectangle([0.0, 0.0], [8.0, 6.0])).take(walls) {
        building.add_wall(ends, [0.0, 3.0], Opening::None, 0.5);
    }
    building
}

fn with_slabs(mut building: Building, heights: &[f32]) -> Folder {
    heights.iter().for_each(|&y| building.add_slab([0.0, 0.0], [8.0, 6.0], y));
    level(&building, Affine3A::IDENTITY)
}

#[test]
fn a_place_that_is_not_enclosed_is_told_what_it_lacks() {
    let roof = 3.0 + SLAB;
    for (walls, slabs, cause) in [
        (4, &[0.0][..], "no ceiling"),
        (4, &[roof], "no floor"),
        (3, &[0.0, roof], "m wide leads outdoors"),
        (1, &[0.0, roof], "open to the outdoors"),
    ] {
        let folder = with_slabs(shed(walls), slabs);
        folder.zonelight("fit level.toml --at 4,1,3").refuses(&["not enclosed", cause]);
        folder.zonelight("fit level.toml --all").refuses(&["no place", "enclosed"]);
    }
    let folder = level(&cottage(), Affine3A::IDENTITY);
    for outside in ["-6,1,0.16", "-6,3.31,-2", "500,1,0", "1e8,-1e8,1e8"] {
        folder.zonelight(&format!("fit level.toml --at {outside}")).refuses(&["not enclosed"]);
    }
    folder.write("empty.toml", "version = 1");
    folder.zonelight("fit empty.toml --at 0,0,0").refuses(&["not enclosed"]);
    folder.zonelight("fit empty.toml --all").refuses(&["no place"]);
}

#[test]
fn options_supply_a_ceiling_and_allow_a_wider_door() {
    let file = fit(&with_slabs(shed(4), &[0.0]), "--at 4,1,3 --ceiling 2.5");
    let zone = file.scene.get(file.zones[0]).unwrap();
    assert!((zone.volume() / (8.0 * 6.0 * 2.5) - 1.0).abs() < 0.06, "{zone:?}");

    let mut barn = shed(0);
    barn.add_room(rectangle(Vec2::ZERO, [8.0, 6.0]), [0.0, 3.0], &[Opening::Gap(4.5)]);
    let folder = with_slabs(barn, &[0.0, 3.0 + SLAB]);
    folder.zonelight("fit level.toml --at 4,1,3").refuses(&["gap 4.", "--door"]);
    assert_eq!(fit(&folder, "--at 4,1,3 --door 5").zones.len(), 1);
}

#[test]
fn a_point_in_a_wall_a_floor_or_a_block_is_in_no_room() {
    let mut building = cottage();
    building.pieces.push(Piece::between([2.0, 0.0, 0.0], [7.0, 3.0, 5.0]));
    let folder = level(&building, Affine3A::IDENTITY);
    for point in ["-4,1,-1", "-6,0.4,-5", "-6,-0.15,-2", "4,1,2"] {
        folder.zonelight(&format!("fit level.toml --at {point}")).refuses(&["inside a wall"]);
    }
    assert_eq!(fit(&folder, "--all").zones.len(), 2);
}

#[test]
fn a_level_past_the_limit_is_refused() {
    let mut hangar = Building::new(1.0);
    for y in [0.0, 10.0] {
        hangar.add_slab([-2e4, -2e4], [2e4, 2e4], y);
    }
    let folder = level(&hangar, Affine3A::IDENTITY);
    folder.zonelight("fit level.toml --all").refuses(&["square metres", "--cell"]);
    folder.zonelight("fit level.toml --at 0,1,0 --cell 0.5").refuses(&["square metres", "--cell"]);
}

#[test]
fn a_bad_command_line_says_what_is_wrong() {
    let folder = Folder::new();
    for (options, cause) in [
        ("", "--at"),
        ("--all --at 0,0,0", "cannot be used with"),
        ("--at 1,2", "three numbers"),
        ("--at 1,two,3", "\"two\" is not a number"),
        ("--at 1,nan,3", "not a number"),
        ("--at 1,2,1e30", "not a number from"),
        ("--all --cell 0", "from 0.02 to 0.5"),
        ("--all --door -1", "from 0 to 50"),
        ("--all --ceiling inf", "not a number"),
    ] {
        let [_, told] = folder.zonelight(&format!("fit cube.toml {options}")).exits(2);
        assert!(told.contains(cause), "{told}");
    }
    folder.zonelight("fit missing.toml --all").refuses(&["missing.toml"]);
}
