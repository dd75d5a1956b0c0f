//! Gameplay's questions about zones, and the pictures that they describe.

use zonelight::{
    Crossing::{Enter, Exit},
    Fog, Haze, Look, Queries, TexelFormat, Texture, Transform, Watched, Zone, ZoneWatcher, Zoning,
    glam::{Quat, Vec3},
};

use crate::kit::{
    brute::Ranked,
    dice::Dice,
    picture::{from_above, in_studio},
    set::{Set, texel_centers},
};

fn room(center: impl Into<Vec3>, size: impl Into<Vec3>, ambient: Vec3) -> Zone {
    Zone::new(Transform::at(center), size).with_look(Look::new(ambient))
}

#[test]
fn the_zones_at_a_point_are_those_that_hold_it_best_first() {
    let (mut set, mut dice, mut queries) = (Set::new(0.0), Dice::new(1), Queries::new());
    for _ in 0..200 {
        let transform = Transform::at(dice.vec3(-20.0..20.0)).with_rotation(dice.rotation());
        let size = dice.pick(&[2.0, 10.0, 40.0]);
        set.put(Zone::new(transform, [size; 3]).with_priority(dice.below(2) as i32));
    }
    let (query, ranked) = (queries.of(&set), Ranked::new(&set, 1e-4));
    for point in (0..500).map(|_| dice.vec3(-40.0..40.0)) {
        let want: Vec<_> = ranked.holding(point).map(|(id, _)| id).collect();
        assert_eq!(query.zones_at(point).collect::<Vec<_>>(), want);
        assert_eq!(query.zone_at(point), want.first().copied());
    }
}

#[test]
fn a_face_counts_as_inside_near_the_origin_and_far_from_it() {
    for (x, outside) in [(0.0, 3e-4), (8000.0, 4e-3)] {
        let mut set = Set::new(0.0);
        let turned =
            Transform::at([x, 0.0, 0.0]).with_rotation(Quat::from_rotation_y(90f32.to_radians()));
        let zone = set.put(Zone::new(turned, [200.0, 2.0, 2.0]));
        let mut queries = Queries::new();
        assert_eq!(queries.of(&set).zone_at([x + 1.0, 1.0, 100.0]), Some(zone));
        assert_eq!(queries.of(&set).zone_at([x + 1.0 + outside, 1.0, 100.0]), None);
    }
}

#[test]
fn the_look_at_a_point_is_what_a_floor_there_shows() {
    let (mut set, mut dice, mut queries) = (Set::new(0.1), Dice::new(2), Queries::new());
    let floor = set.floor(40.0);
    set.edit(floor, |floor| floor.zoning = Zoning::Pixel).unwrap();
    let probes: Vec<_> = (0..24).map(|_| dice.vec3(0.0..1.0).extend(1.0)).collect();
    let probes = set.put(Texture::volume([4, 2, 3], TexelFormat::Rgba32Float, &probes).unwrap());
    let mut zones = Vec::new();
    in_studio(|studio| {
        for _ in 0..12 {
            for _ in 0..4 {
                let center = dice.vec3(-12.0..12.0).with_y(0.3);
                let mut zone = room(center, dice.vec3(3.0..12.0), dice.vec3(0.0..1.0))
                    .with_blend(dice.number(1.0..4.0))
                    .with_gradient(dice.one_in(3));
                zone.transform.rotation = Quat::from_rotation_y(dice.number(0.0..6.0));
                if dice.one_in(4) {
                    zone.look = zone.look.with_texture(probes).with_texture_lighting(true);
                }
                zones.push(set.put(zone));
            }
            set.remove(dice.take(&mut zones)).unwrap();
            set.edit(dice.pick(&zones), |zone| zone.transform.position.x += 3.0).unwrap();

            let (picture, mut fresh) =
                (studio.draw(&set, from_above([0.0; 2], 30.0), 32), Queries::new());
            for query in [queries.of(&set), fresh.of(&set)] {
                picture.assert(0.01, |pixel| query.look_at(pixel.on_floor().with_y(0.01)).ambient);
            }
        }
    });
}

#[test]
fn the_look_blends_fog_and_finds_the_air() {
    let mut set = Set::new(0.0);
    let (mist, fog) = (Haze::new(Vec3::ONE, 0.1), Fog::new(Vec3::X, 10.0, 20.0));
    set.edit_default_zone(|zone| zone.look = zone.look.with_haze(mist).with_fog(fog));
    let look = Look::new(Vec3::ONE).with_fog(Fog::new(Vec3::Y, 30.0, 60.0)).with_light_mask(4);
    set.put(Zone::new(Transform::default(), [2.0; 3]).with_look(look).with_blend(2.0));

    let mut queries = Queries::new();
    assert_eq!(queries.of(&set).look_at(Vec3::ZERO), look.with_haze(mist));
    let halfway = queries.of(&set).look_at([2.0, 0.0, 0.0]);
    assert!(halfway.fog.color.abs_diff_eq(Vec3::new(0.5, 0.5, 0.0), 1e-3));
    assert!((halfway.fog.end - 40.0).abs() < 0.01);
    assert_eq!(halfway.light_mask, u32::MAX);
}

#[test]
fn a_gradient_follows_its_neighbours_in_the_same_frame() {
    let mut set = Set::new(0.0);
    let north = set.put(room([0.0, 0.0, -10.0], [10.0; 3], Vec3::X));
    let south = set.put(room([0.0, 0.0, 10.0], [10.0; 3], Vec3::Y));
    set.put(room(Vec3::ZERO, [10.0; 3], Vec3::Z).with_gradient(true));
    set.floor(10.0);
    in_studio(|studio| {
        let mut assert_runs = |set: &Set, from: Vec3, to: Vec3| {
            let picture = studio.draw(set, from_above([0.0; 2], 10.0), 8);
            picture.assert(0.002, |pixel| from.lerp(to, pixel.xz().y / 10.0 + 0.5));
        };
        assert_runs(&set, Vec3::X, Vec3::Y);
        set.edit(north, |zone| zone.look.ambient = Vec3::ONE).unwrap();
        assert_runs(&set, Vec3::ONE, Vec3::Y);
        set.edit(south, |zone| zone.transform.position.z += 0.01).unwrap();
        assert_runs(&set, Vec3::ONE, Vec3::Z);
        let porch = set.put(room([4.0, 0.0, -6.0], [2.0; 3], Vec3::X).with_priority(1));
        assert_runs(&set, Vec3::X, Vec3::Z);
        set.remove(porch).unwrap();
        assert_runs(&set, Vec3::ONE, Vec3::Z);
    });
}

#[test]
fn thousands_of_zones_show_on_one_floor() {
    let (mut set, mut dice) = (Set::new(0.0), Dice::new(3));
    let floor = set.floor(64.0);
    set.edit(floor, |floor| floor.zoning = Zoning::Pixel).unwrap();
    let colors: Vec<_> = (0..64 * 64).map(|_| dice.vec3(0.1..1.0)).collect();
    for (center, &color) in texel_centers(64, 64.0).zip(&colors) {
        set.put(room([center.x, 0.0, center.y], Vec3::ONE, color));
    }
    in_studio(|studio| {
        let picture = studio.draw(&set, from_above([0.0; 2], 64.0), 64);
        picture.assert(0.002, |pixel| colors[(pixel.place.y * 64 + pixel.place.x) as usize]);
    });
}

#[test]
fn a_watcher_reports_each_crossing_once() {
    let (mut set, mut queries, mut watcher) = (Set::new(0.0), Queries::new(), ZoneWatcher::new());
    let hall = set.put(room(Vec3::ZERO, [10.0; 3], Vec3::ONE));
    let closet = set.put(room([3.0, 0.0, 0.0], [2.0; 3], Vec3::ONE));
    let walker = set.block(Vec3::ZERO, Vec3::ONE);
    let (camera, object) = (Watched::Camera, Watched::Object(walker));
    watcher.watch(walker);
    watcher.watch(walker);
    let mut events = |set: &Set, eye: Option<Vec3>| -> Vec<_> {
        let events = watcher.update(queries.of(set), eye).iter();
        events.map(|event| (event.watched, event.crossing, event.zone)).collect()
    };

    assert_eq!(events(&set, Some(Vec3::ZERO)), [(camera, Enter, hall), (object, Enter, hall)]);
    assert_eq!(events(&set, Some(Vec3::Y)), []);
    set.set_transform(walker, Transform::at([3.0, 0.0, 0.0])).unwrap();
    let moved = [(camera, Exit, hall), (object, Exit, hall), (object, Enter, closet)];
    assert_eq!(events(&set, None), moved);
    set.remove(closet).unwrap();
    assert_eq!(events(&set, None), [(object, Exit, closet), (object, Enter, hall)]);
    set.remove(walker).unwrap();
    assert_eq!(events(&set, None), [(object, Exit, hall)]);
    assert_eq!(events(&set, None), []);
}
