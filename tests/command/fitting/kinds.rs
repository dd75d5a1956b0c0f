//! Kinds of building that the seeded plans do not have.

use std::{f32::consts::TAU, fs};

use zonelight::{
    Queries, ZoneShape,
    glam::{Affine3A, Quat, Vec2, Vec3},
};

use super::{
    PREAMBLE,
    building::{Building, Opening, Room, SLAB, rectangle, sides},
    fit, level,
    pieces::{Piece, at_height},
    truth,
};
use crate::{run::Folder, support::repository};

/// Square to the axes, and askew.
fn placements() -> [Affine3A; 2] {
    [Affine3A::IDENTITY, Affine3A::from_rotation_y(0.6)]
}

#[track_caller]
fn assert_fits(building: &Building) {
    for to_world in placements() {
        let file = fit(&level(building, to_world), "--all");
        truth::check(building, to_world, &file).unwrap();
    }
}

/// There is one zone for each list of points, which is the best at all of them.
#[track_caller]
fn assert_zones(building: &Building, rooms: &[&[[f32; 3]]], outside: &[[f32; 3]]) {
    for to_world in placements() {
        let file = fit(&level(building, to_world), "--all");
        let mut queries = Queries::new();
        let query = queries.of(&file.scene);
        let zone_at = |&point: &[f32; 3]| query.zone_at(to_world.transform_point3(point.into()));
        let mut unclaimed = file.zones.clone();
        for points in rooms {
            let zones: Vec<_> = points.iter().map(zone_at).collect();
            let index = unclaimed.iter().position(|&zone| zones.iter().all(|&it| it == Some(zone)));
            unclaimed.remove(index.unwrap_or_else(|| panic!("{points:?} lie in {zones:?}")));
        }
        assert_eq!(unclaimed, []);
        outside.iter().for_each(|point| assert_eq!(zone_at(point), None, "{point:?}"));
    }
}

#[test]
fn a_stairwell_and_a_skylight_join_nothing() {
    let mut building = Building::new(0.3);
    building.add_slab([0.0, 0.0], [8.0, 6.0], 0.0);
    for floor in [0.0, 3.0] {
        building.add_room(rectangle([0.0, 0.0], [8.0, 6.0]), [floor, floor + 3.0 - SLAB], &[]);
    }
    // The stairwell is in a corner, with the wall going on through it.
    building.add_slab([0.0, 1.5], [8.0, 6.0], 3.0);
    building.add_slab([4.5, 0.0], [8.0, 1.5], 3.0);
    for ends in sides(&building.rooms[0].outline.clone()) {
        building.add_wall(ends, [3.0 - SLAB, 3.0], Opening::None, 0.5);
    }
    for step in 1..=15 {
        let [x, y] = [0.28, 0.2].map(|size| size * step as f32);
        building.pieces.push(Piece::between([x - 0.13, 0.0, 0.15], [x + 0.15, y, 1.3]));
    }
    for [min, max] in [
        [[0.0, 0.0], [8.0, 2.0]],
        [[0.0, 4.0], [8.0, 6.0]],
        [[0.0, 2.0], [3.0, 4.0]],
        [[5.0, 2.0], [8.0, 4.0]],
    ] {
        building.add_slab(min, max, 6.0);
    }
    assert_fits(&building);
}

#[test]
fn a_corridor_with_no_lintel_ends_at_its_hall() {
    let mut building = Building::new(0.2);
    let heights = [0.0, 3.0];
    let hall = rectangle([0.0, 0.0], [7.0, 7.0]);
    let corridor = rectangle([7.0, 2.5], [16.0, 4.5]);
    building.add_room(hall, heights, &[Opening::None, Opening::Gap(1.8)]);
    sides(&corridor).take(3).for_each(|ends| building.add_wall(ends, heights, Opening::None, 0.5));
    for y in [0.0, 3.0 + SLAB] {
        building.add_slab([0.0, 0.0], [16.0, 7.0], y);
    }
    let hall = [[0.11, 1.0, 0.11], [6.89, 1.0, 2.55], [6.89, 1.0, 4.45], [6.8, 0.01, 3.5]];
    let corridor = [[7.5, 1.0, 2.61], [15.89, 2.99, 4.39]];
    assert_zones(&building, &[&hall, &corridor], &[[7.11, 1.0, 1.0], [10.0, 1.0, 2.39]]);
}

#[test]
fn a_hall_takes_the_aisle_under_its_gallery_but_not_the_corridor_that_leads_off() {
    let mut building = Building::new(0.4);
    let hall = rectangle([0.0, 0.0], [9.0, 10.0]);
    building.add_room(hall.clone(), [0.0, 3.0], &[Opening::None, Opening::Gap(2.6)]);
    building.add_room(hall, [3.0, 8.0], &[]);
    building.add_slab([6.0, 0.0], [9.0, 10.0], 3.0 + SLAB);
    for z in [2.5, 5.0, 7.5] {
        building.pieces.push(Piece::between([5.8, 0.0, z - 0.25], [6.3, 3.0, z + 0.25]));
    }
    for ends in sides(&rectangle([9.0, 3.5], [17.0, 6.5])).take(3) {
        building.add_wall(ends, [0.0, 3.0], Opening::None, 0.5);
    }
    building.add_slab([9.0, 3.5], [17.0, 6.5], 3.0 + SLAB);
    building.add_slab([0.0, 0.0], [17.0, 10.0], 0.0);
    building.add_slab([0.0, 0.0], [9.0, 10.0], 8.0 + SLAB);
    let hall = [[0.21, 0.01, 0.21], [8.79, 1.0, 3.6], [8.79, 7.99, 9.79], [7.5, 2.99, 5.0]];
    let corridor = [[9.5, 0.01, 5.0], [16.79, 2.99, 6.29]];
    assert_zones(&building, &[&hall, &corridor], &[[12.0, 3.31, 5.0], [9.21, 6.0, 5.0]]);
}

#[test]
fn a_pitched_roof_is_held_to_its_ridge_and_its_eaves_are_not() {
    for pitch in [30.0_f32, 62.0].map(f32::to_radians) {
        let mut building = Building::new(0.3);
        let ridge = 3.0 + 2.5 * pitch.tan();
        building.add_room(rectangle([0.0, 0.0], [7.0, 5.0]), [0.0, 3.0], &[Opening::Door(1.0)]);
        building.add_slab([-2.0, -2.0], [9.0, 7.0], 0.0);
        for x in [0.0, 7.0] {
            building.add_wall(
                [Vec2::new(x, 0.0), Vec2::new(x, 5.0)],
                [3.0, ridge],
                Opening::None,
                0.5,
            );
        }
        for sign in [1.0, -1.0] {
            let rotation = Quat::from_rotation_x(sign * pitch);
            let size = Vec3::new(8.0, 0.2, 3.2 / pitch.cos());
            let center =
                Vec3::new(3.5, ridge, 2.5) + rotation * Vec3::new(0.0, 0.1, sign * size.z / 2.0);
            building.pieces.push(Piece { center, rotation, size, is_glass: false });
        }
        let room = [[0.16, 0.01, 0.16], [6.84, 2.9, 4.84], [3.5, ridge - 0.05, 2.5]];
        assert_zones(&building, &[&room], &[[2.0, 1.0, -0.16], [7.16, 1.0, 2.0]]);
    }
}

#[test]
fn a_round_room_of_one_sided_walls_is_followed_to_the_centimetre() {
    let mut building = Building::new(0.0);
    let outline: Vec<_> =
        (0..48).map(|index| Vec2::from_angle(index as f32 * TAU / 48.0) * 4.0).collect();
    for [from, to] in sides(&outline) {
        building.pieces.push(Piece::wall(from, to, [0.0, 3.0], 0.0).flattened()[0]);
    }
    for y in [0.0, 3.0 + SLAB] {
        building.add_slab([-4.0, -4.0], [4.0, 4.0], y);
    }
    building.rooms.push(Room { outline, heights: [0.0, 3.0] });
    assert_fits(&building);
}

#[test]
fn shelves_joists_and_pillars_make_no_rooms_and_no_corners() {
    let mut building = Building::new(0.3);
    building.add_room(rectangle([0.0, 0.0], [10.0, 7.0]), [0.0, 3.2], &[Opening::Door(1.0)]);
    for y in [0.0, 3.2 + SLAB] {
        building.add_slab([0.0, 0.0], [10.0, 7.0], y);
    }
    let mut add = |min: [f32; 3], max: [f32; 3]| building.pieces.push(Piece::between(min, max));
    for x in (1..16).map(|index| index as f32 * 0.6) {
        add([x, 2.95, 0.0], [x + 0.12, 3.2, 7.0]);
    }
    for x in [2.0, 3.8, 5.6] {
        add([x, 0.0, 1.3], [x + 0.6, 2.3, 6.85]);
    }
    add([9.3, 0.0, 2.0], [9.85, 3.2, 5.0]);
    add([7.3, 0.0, 3.0], [8.5, 3.2, 4.2]);
    assert_fits(&building);
}

#[test]
fn a_double_sided_box_is_a_room() {
    let folder = crate::run::Folder::new();
    folder.write("level.toml", "[[object]]\nmesh = 'cube'\nscale = [5, 3, 4]\ndouble_sided = true");
    let file = fit(&folder, "--at 0,0,0");
    let zone = file.scene.get(file.zones[0]).unwrap();
    assert!((zone.volume() / 60.0 - 1.0).abs() < 0.05, "{zone:?}");
}

#[test]
fn a_ragged_cave_is_held_whole_by_few_corners() {
    let mut rng = fastrand::Rng::with_seed(1);
    let corner = |index| Vec2::from_angle(index as f32 * TAU / 150.0) * (6.0 + 0.2 * rng.f32());
    let outline: Vec<_> = (0..150).map(corner).collect();
    let mut building = Building::new(0.0);
    for [from, to] in sides(&outline) {
        building.pieces.push(Piece::wall(from, to, [0.0, 3.0], 0.0).flattened()[0]);
    }
    for y in [0.0, 3.0 + SLAB] {
        building.add_slab([-7.0, -7.0], [7.0, 7.0], y);
    }
    let file = fit(&level(&building, Affine3A::IDENTITY), "--at 0,1,0");
    let ZoneShape::Prism(prism) = &file.scene.get(file.zones[0]).unwrap().shape else { panic!() };
    assert!(prism.points().len() <= 64, "{prism:?}");
    let mut queries = Queries::new();
    let query = queries.of(&file.scene);
    for [from, to] in sides(&outline) {
        let face = from.midpoint(to) + (to - from).normalize().perp() * 0.01;
        assert!(query.zone_at(at_height(face, 1.0)).is_some(), "{face}");
        assert!(query.zone_at(at_height(face * 1.1, 1.0)).is_none(), "{face}");
    }
}

#[test]
fn a_great_arch_leaves_no_gap_and_each_face_over_it_to_its_own_room() {
    let abbey = fs::read(repository("docs/tutorial/abbey.glb")).unwrap();
    for degrees in [0.0_f32, 35.0] {
        let folder = Folder::new();
        folder.write("abbey.glb", &abbey);
        folder.write(
            "level.toml",
            format!("{PREAMBLE}[[object]]\nmesh = 'abbey.glb'\nrotation = [0, {degrees}, 0]\n"),
        );
        let file = fit(&folder, "--all");
        let [hall, chapel] = file.zones[..] else { panic!("{:?}", file.zones) };
        let mut queries = Queries::new();
        let query = queries.of(&file.scene);
        let zone_at = |x, y, z| query.zone_at(Vec3::new(x, y, z).rotate_y(degrees.to_radians()));
        for x in [-1.6, -0.8, 0.0, 0.8, 1.6] {
            assert_eq!(
                [zone_at(x, 6.2, -22.49), zone_at(x, 6.2, -23.11)],
                [hall, chapel].map(Some)
            );
            for centimetres in 2230..2330 {
                let z = centimetres as f32 / -100.0;
                assert!(zone_at(x, 0.01, z).is_some(), "a gap at {x}, {z}, turned by {degrees}");
            }
        }
    }
}

#[test]
fn a_grate_in_a_cellars_ceiling_does_not_lift_it_through_the_floor_above() {
    let mut building = Building::new(0.3);
    building.add_slab([0.0, 0.0], [8.0, 6.0], 0.0);
    building.add_slab([0.0, 0.0], [8.0, 6.0], 6.0);
    for floor in [0.0, 3.0] {
        building.add_room(rectangle([0.0, 0.0], [8.0, 6.0]), [floor, floor + 3.0 - SLAB], &[]);
    }
    for [min, max] in [
        [[0.0, 0.0], [8.0, 2.0]],
        [[0.0, 4.0], [8.0, 6.0]],
        [[0.0, 2.0], [3.0, 4.0]],
        [[5.0, 2.0], [8.0, 4.0]],
    ] {
        building.add_slab(min, max, 3.0);
    }
    for bar in 0..7 {
        let x = 3.2 + 0.25 * bar as f32;
        building.pieces.push(Piece::between([x, 2.5, 2.0], [x + 0.08, 2.6, 4.0]));
    }
    let (cellar, hall) =
        ([[1.0, 0.01, 1.0], [1.0, 2.69, 1.0]], [[1.0, 3.01, 1.0], [7.0, 5.69, 5.0]]);
    assert_zones(&building, &[&cellar, &hall], &[]);
}

#[test]
fn the_ground_under_an_overhang_is_no_part_of_the_room_behind_its_door() {
    let mut building = Building::new(0.3);
    building.add_room(rectangle([0.0, 0.0], [4.0, 4.0]), [0.0, 3.0], &[Opening::Gap(1.8)]);
    building.add_slab([-9.0, -9.0], [13.0, 13.0], 0.0);
    building.add_slab([0.0, -3.0], [4.0, 4.0], 3.0 + SLAB);
    for x in [0.0, 4.0] {
        building.add_wall([Vec2::new(x, -2.0), Vec2::new(x, 0.0)], [0.0, 3.0], Opening::None, 0.5);
    }
    assert_zones(&building, &[&[[0.16, 1.0, 0.16], [3.84, 2.99, 3.84]]], &[[2.0, 1.0, -1.5]]);
}
