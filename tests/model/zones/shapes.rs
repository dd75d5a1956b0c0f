//! For every shape, the GPU agrees with the queries, and they with brute force.

use std::f32::consts::TAU;

use zonelight::{
    Hull, Look, Object, Prism, Queries, Transform, Zone, ZoneShape, Zoning,
    glam::{Affine3A, DAffine3, DVec3, Vec2, Vec3},
};

use crate::kit::{
    dice::Dice,
    picture::{Studio, from_above, in_studio},
    set::Set,
    solid::{SHAPES, Solid, random_zone},
};

/// Blended zones of every shape about the floor, each of its own colour.
fn blended_zones(dice: &mut Dice) -> Set {
    let mut set = Set::new(0.1);
    for shape in SHAPES.repeat(2) {
        let place = dice.vec3(-7.0..7.0) * Vec3::new(1.0, 0.1, 1.0);
        let mut zone = random_zone(dice, shape, place, 8.0)
            .with_look(Look::new(dice.vec3(0.0..1.0)))
            .with_blend(dice.number(0.5..2.0))
            .with_blend_inward(dice.one_in(3));
        zone.blend_faces = (shape == "box").then(|| [0; 6].map(|_| dice.number(0.3..3.0)));
        set.put(zone);
    }
    set
}

#[test]
fn a_point_lies_in_the_shapes_that_hold_it_best_first() {
    let (mut set, mut dice, mut queries) = (Set::new(0.0), Dice::new(1), Queries::new());
    for shape in SHAPES.repeat(20) {
        let (place, size) = (dice.vec3(-12.0..12.0), dice.pick(&[4.0, 12.0, 30.0]));
        set.put(random_zone(&mut dice, shape, place, size).with_priority(dice.below(2) as i32));
    }
    let (query, solids) = (queries.of(&set), Solid::ranked(&set));
    let mut held = 0;
    for point in (0..3000).map(|_| dice.vec3(-16.0..16.0)) {
        if solids.iter().all(|solid| solid.outside(point).abs() > 1e-3) {
            let holders = solids.iter().filter(|solid| solid.outside(point) < 0.0);
            let want: Vec<_> = holders.map(|solid| solid.id).collect();
            assert_eq!(query.zones_at(point).collect::<Vec<_>>(), want, "at {point}");
            held += want.len();
        }
    }
    assert!(held > 3000, "{held}");
}

#[test]
fn a_shapes_volume_is_the_space_that_it_holds() {
    let mut dice = Dice::new(2);
    for shape in SHAPES.repeat(2) {
        let mut set = Set::new(0.0);
        set.put(random_zone(&mut dice, shape, Vec3::ZERO, 4.0));
        let solid = &Solid::ranked(&set)[0];
        let Zone { bounds, transform, .. } = *solid.zone;
        let in_box = |_| bounds.min + bounds.size() * dice.vec3(0.0..1.0);
        let points =
            (0..40_000).map(in_box).map(|it| Affine3A::from(transform).transform_point3(it));
        let share = points.filter(|&point| solid.outside(point) < 0.0).count() as f32 / 40_000.0;
        let want = share * (bounds.size() * transform.scale).element_product().abs();
        assert!((solid.zone.volume() / want - 1.0).abs() < 0.03, "{shape}: {want}");
    }
}

#[test]
fn a_hull_is_the_least_solid_round_its_points() {
    let mut dice = Dice::new(3);
    for count in [4, 5, 30, 2000] {
        // On a lattice, many points share a plane or a line.
        let mut points: Vec<_> = (0..count).map(|_| dice.vec3(-3.0..3.0).round()).collect();
        points.extend([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]);
        let (mut set, mut queries) = (Set::new(0.0), Queries::new());
        let hull = Hull::new(points.iter().copied()).unwrap();
        assert!(hull.points().iter().all(|corner| points.contains(corner)));
        let zone = set.put(Zone::shaped(Transform::default(), hull));
        assert!(points.iter().all(|&point| queries.of(&set).zone_at(point) == Some(zone)));
    }
}

#[test]
fn weights_follow_each_shapes_measures() {
    let (mut dice, mut fading) = (Dice::new(4), 0);
    for _ in 0..10 {
        let (set, mut queries) = (blended_zones(&mut dice), Queries::new());
        let (query, solids) = (queries.of(&set), Solid::ranked(&set));
        for point in (0..500).map(|_| dice.vec3(-9.0..9.0) * Vec3::new(1.0, 0.4, 1.0)) {
            let layer = |solid: &Solid<'_>| {
                let Zone { blend, blend_faces, look, .. } = *solid.zone;
                look.ambient.extend(solid.weight(point, blend, blend_faces))
            };
            let mut layers: Vec<_> = solids.iter().map(layer).filter(|it| it.w > 0.0).collect();
            fading += layers.iter().filter(|layer| layer.w < 0.95).count();
            layers.push(Vec3::splat(0.1).extend(1.0));
            layers.truncate(4);
            let bottom = layers.pop().unwrap().truncate();
            let want =
                layers.iter().rev().fold(bottom, |below, it| below.lerp(it.truncate(), it.w));
            let got = query.look_at(point).ambient;
            assert!(got.abs_diff_eq(want, 2e-3), "{got} for {want} at {point}");
        }
    }
    assert!(fading > 1500, "{fading}");
}

#[test]
fn a_floor_shows_the_weights_that_the_queries_give() {
    let mut dice = Dice::new(5);
    in_studio(|studio| {
        for _ in 0..6 {
            let (mut set, mut queries) = (blended_zones(&mut dice), Queries::new());
            let floor = set.floor(40.0);
            set.edit(floor, |floor| floor.zoning = Zoning::Pixel).unwrap();
            let (picture, query) =
                (studio.draw(&set, from_above([0.0; 2], 20.0), 64), queries.of(&set));
            picture.assert(0.005, |pixel| query.look_at(pixel.on_floor().with_y(0.01)).ambient);
        }
    });
}

#[test]
fn touch_is_right_to_a_centimetre() {
    let mut dice = Dice::new(6);
    for shape in SHAPES.repeat(6) {
        let (mut set, mut queries) = (Set::new(0.0), Queries::new());
        set.put(random_zone(&mut dice, shape, Vec3::ZERO, 6.0));
        let pose =
            Transform::default().with_rotation(dice.rotation()).with_scale(dice.vec3(0.1..3.0));
        let door = set.put(Object::new(set.cube, set.white, pose).with_zoning(Zoning::Touch));

        // From the zone's origin or beside it, the door is walked out to where it lets go.
        let (outward, start) = (dice.rotation() * Vec3::X, dice.vec3(-0.2..0.2));
        let at = |metres: f32| {
            Affine3A::from_translation(start + outward * metres) * Affine3A::from(pose)
        };
        let [mut touching, mut apart] = [0.0, 16.0];
        for _ in 0..14 {
            let middle = f32::midpoint(touching, apart);
            set.set_transform(door, at(middle)).unwrap();
            match queries.of(&set).zone_of(door).unwrap() {
                Some(_) => touching = middle,
                None => apart = middle,
            }
        }
        let solid = &Solid::ranked(&set)[0];
        let gap =
            |metres| solid.gap(at(metres).as_daffine3() * DAffine3::from_scale(DVec3::splat(0.5)));
        assert!(gap(touching) < 0.01 || touching == 0.0, "{shape} touches {} m off", gap(touching));
        assert!(gap(apart) > -0.01, "{shape} misses an overlap of {} m", gap(apart));
    }
}

/// How many objects lie in a zone.
fn assert_classified_as_queried(
    studio: &mut Studio<'_>,
    set: &Set,
    queries: &mut Queries,
) -> usize {
    studio.offscreen.update(set).unwrap();
    let (found, query) = (studio.offscreen.classifications().unwrap(), queries.of(set));
    let in_zones = set.iter::<Object>().filter(|&(id, object)| {
        let want = query.zone_of(id).unwrap().map_or(0, |zone| zone.index() + 1);
        assert_eq!(found[id.index() as usize].zone, want, "{object:?}");
        want > 0
    });
    in_zones.count()
}

fn scatter_objects(set: &mut Set, dice: &mut Dice, spread: f32) {
    for _ in 0..3000 {
        let place = Transform::at(dice.vec3(-spread..spread)).with_rotation(dice.rotation());
        let object = Object::new(set.cube, set.white, place.with_scale(dice.vec3(0.1..3.0)));
        set.put(object.with_zoning(dice.pick(&[Zoning::Center, Zoning::Touch])));
    }
}

#[test]
fn the_classify_pass_follows_shapes_as_they_change() {
    let (mut set, mut dice, mut queries) = (Set::new(0.0), Dice::new(7), Queries::new());
    let new_zone = |dice: &mut Dice| {
        let (shape, place) = (dice.pick(&SHAPES), dice.vec3(-15.0..15.0));
        random_zone(dice, shape, place, 12.0).with_blend(dice.pick(&[0.0, 2.0]))
    };
    let mut zones: Vec<_> = (0..50).map(|_| set.put(new_zone(&mut dice))).collect();
    scatter_objects(&mut set, &mut dice, 18.0);
    in_studio(|studio| {
        for _ in 0..25 {
            assert!(assert_classified_as_queried(studio, &set, &mut queries) > 500);
            set.remove(dice.take(&mut zones)).unwrap();
            let [added, other] = [0; 2].map(|_| new_zone(&mut dice));
            zones.push(set.put(added));
            set.edit(dice.pick(&zones), |zone| zone.transform = other.transform).unwrap();
            set.edit(dice.pick(&zones), |zone| zone.shape = other.shape.clone()).unwrap();
        }
    });
}

#[test]
fn a_prism_of_256_points_and_a_hull_of_66_faces_are_classified() {
    let round = |at: u32, count: u32| Vec2::from_angle(TAU * at as f32 / count as f32);
    let cog = (0..256).map(|at| round(at, 256) * [6.0, 9.0][at as usize / 4 % 2]);
    let drum = (0..64).flat_map(|at| [-5.0, 5.0].map(|z| (round(at, 64) * 8.0).extend(z)));
    let shapes: [ZoneShape; 2] =
        [Prism::new(cog, [-5.0, 5.0]).unwrap().into(), Hull::new(drum).unwrap().into()];
    in_studio(|studio| {
        for shape in shapes {
            let mut set = Set::new(0.0);
            set.put(Zone::shaped(Transform::default(), shape));
            scatter_objects(&mut set, &mut Dice::new(8), 10.0);
            let inside = assert_classified_as_queried(studio, &set, &mut Queries::new());
            assert!((600..1500).contains(&inside), "{inside}");
        }
    });
}
