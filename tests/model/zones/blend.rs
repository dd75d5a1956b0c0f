//! With `blend`, nothing pops at a border.

use zonelight::{Camera, Fog, Look, Queries, Transform, Zone, glam::Vec3};

use crate::kit::{
    picture::{from_above, in_studio},
    set::{Set, smoothstep},
};

const BLEND: f32 = 0.5;

/// From 10 cm inside a face at x = 0 to 10 cm past its blend, each with the zone's weight there.
fn centimetres() -> impl Iterator<Item = (f32, f32)> {
    (-10..=60).map(|step| step as f32 / 100.0).map(|x| (x, 1.0 - smoothstep(0.0, BLEND, x)))
}

fn cellar(look: Look) -> Zone {
    Zone::new(Transform::at([-50.0, 0.0, 0.0]), [100.0; 3]).with_look(look).with_blend(BLEND)
}

#[test]
fn an_object_fades_across_a_border() {
    let mut set = Set::new(1.0);
    // From 20 m up, half of a surface shows through this fog.
    set.put(cellar(Look::new(Vec3::X).with_fog(Fog::new(Vec3::Z, 0.0, 40.0))));
    let walker = set.floor(1.0);
    in_studio(|studio| {
        for (x, weight) in centimetres() {
            set.set_transform(walker, Transform::at([x, 0.0, 0.0])).unwrap();
            let ambient = Vec3::ONE.lerp(Vec3::X, weight);
            let want = ambient.lerp(ambient.lerp(Vec3::Z, 0.5), weight);
            studio.draw(&set, from_above([x, 0.0], 0.9), 2).assert(0.002, |_| want);
        }
    });
}

#[test]
fn override_and_the_background_fade_as_the_camera_crosses() {
    let mut set = Set::new(1.0);
    set.put(
        cellar(Look::new(Vec3::X).with_fog(Fog::new(Vec3::Z, 250.0, 1000.0))).with_override(true),
    );
    // Beyond the zone, and filling the picture's left half.
    set.block([50.0, 0.0, -30.0], [1.0, 60.0, 60.0]);
    in_studio(|studio| {
        for (x, weight) in centimetres() {
            let camera = Camera::looking_at([x, 0.0, 0.0], [50.0, 0.0, 0.0]).with_far(100.0);
            studio.draw(&set, camera, 2).assert(0.002, |pixel| match pixel.place.x {
                0 => Vec3::ONE.lerp(Vec3::X, weight),
                _ => Vec3::Z * weight,
            });
        }
    });
}

#[test]
fn the_background_fades_as_the_far_point_crosses() {
    let mut set = Set::new(0.0);
    set.put(cellar(Look::new(Vec3::X).with_fog(Fog::new(Vec3::Z, 250.0, 1000.0))));
    in_studio(|studio| {
        for (x, weight) in centimetres() {
            let camera = Camera::looking_at([x + 10.0, 0.0, 0.0], [-1.0, 0.0, 0.0]).with_far(10.0);
            studio.draw(&set, camera, 1).assert(0.002, |_| Vec3::Z * weight);
        }
    });
}

#[test]
fn the_fourth_layer_takes_all_that_is_left() {
    let mut set = Set::new(9.0);
    let looks = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO, Vec3::splat(9.0)].map(Look::new);
    looks.into_iter().for_each(|look| _ = set.put(cellar(look)));
    let walker = set.floor(1.0);
    set.set_transform(walker, Transform::at([BLEND / 2.0, 0.0, 0.0])).unwrap();
    in_studio(|studio| {
        let picture = studio.draw(&set, from_above([0.25, 0.0], 0.9), 2);
        picture.assert(0.002, |_| Vec3::new(0.5, 0.25, 0.125));
    });
}

#[test]
fn a_layer_counts_to_the_very_end_of_its_blend() {
    let mut set = Set::new(9.0);
    (0..3).for_each(|_| _ = set.put(cellar(Look::new(Vec3::ZERO)).with_blend(200.0)));
    // Its weight at the walker is under 1e-8, but it is the fourth.
    set.put(cellar(Look::new(Vec3::splat(8.0))).with_blend(100.005));
    let (walker, place) = (set.floor(1.0), Vec3::new(100.0, 0.0, 0.0));
    set.set_transform(walker, Transform::at(place)).unwrap();
    assert!(Queries::new().of(&set).look_at(place).ambient.abs_diff_eq(Vec3::ONE, 0.002));
    in_studio(|studio| {
        studio.draw(&set, from_above([place.x, 0.0], 0.9), 2).assert(0.002, |_| Vec3::ONE);
    });
}
