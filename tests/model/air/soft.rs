//! Haze of any shape that fades, thins and billows: the picture is the integral of what the queries
//! give, and they are the formula.

use zonelight::{
    Camera, Fog, Haze, HazeBillow, Look, Projection, Queries, TexelFormat, Texture, Transform,
    Zone,
    glam::{Affine3A, Vec3},
};

use crate::kit::{
    dice::Dice,
    picture::{Studio, in_studio},
    set::Set,
    solid::{SHAPES, Solid, random_zone},
};

const FAR: f32 = 26.0;
/// Metres between samples of a ray.
const STEP: f32 = 0.02;

/// Behind it, all is white.
fn hazy(haze: Haze) -> Look {
    Look::new(Vec3::ONE).with_fog(Fog::new(Vec3::ONE, FAR, FAR)).with_haze(haze)
}

/// Two zones of each shape about the origin. `soften` is told the shape.
fn clouds(dice: &mut Dice, mut soften: impl FnMut(Haze, &str, &mut Dice) -> Haze) -> Set {
    let mut set = Set::new(1.0);
    set.edit_default_zone(|zone| zone.look = hazy(Haze::new([0.2, 0.3, 0.4], 0.01)));
    for shape in SHAPES.repeat(2) {
        let haze = Haze::tinted(dice.vec3(0.0..1.0), dice.vec3(0.05..0.3));
        let (look, place) = (hazy(soften(haze, shape, dice)), dice.vec3(-5.0..5.0));
        let zone = random_zone(dice, shape, place, 9.0).with_look(look);
        set.put(zone.with_priority(dice.below(2) as i32).with_blend_inward(dice.one_in(3)));
    }
    set
}

fn faded(mut haze: Haze, shape: &str, dice: &mut Dice) -> Haze {
    let by_face = shape == "box" && dice.one_in(2);
    haze.blend_faces = by_face.then(|| [0; 6].map(|_| dice.pick(&[0.0, 0.5, 2.0])));
    haze.with_blend(dice.pick(&[0.0, 0.7, 2.0]))
        .with_falloff(dice.pick(&[0.0, 0.4]))
        .with_level(dice.number(-1.0..1.0))
}

#[track_caller]
fn assert_integrates(studio: &mut Studio<'_>, set: &Set, dice: &mut Dice, tolerance: f32) {
    let mut queries = Queries::new();
    let query = queries.of(set);
    for (projection, distance) in
        [(Projection::Perspective(1.2), 4.0), (Projection::Orthographic(12.0), 13.0)]
    {
        let camera = Camera::looking_at(dice.rotation() * Vec3::X * distance, Vec3::ZERO);
        let camera = camera.with_projection(projection).with_far(FAR);
        studio.draw(set, camera, 12).assert(tolerance, |pixel| {
            let end = FAR / pixel.direction.dot(camera.forward());
            (0..(end / STEP) as u32).rev().fold(Vec3::ONE, |behind, step| {
                let point = pixel.origin + pixel.direction * (step as f32 + 0.5) * STEP;
                let haze = query.look_at(point).haze.unwrap();
                haze.color + (behind - haze.color) * (-haze.density * STEP).exp()
            })
        });
    }
}

#[test]
fn the_haze_at_a_point_is_each_zones_weight_of_what_is_left() {
    let (mut dice, mut mixed) = (Dice::new(1), 0);
    for _ in 0..6 {
        let (set, mut queries) = (clouds(&mut dice, faded), Queries::new());
        let (query, solids) = (queries.of(&set), Solid::ranked(&set));
        for point in (0..500).map(|_| dice.vec3(-7.0..7.0)) {
            let (mut left, mut density, mut glow) = (1.0, Vec3::ZERO, Vec3::ZERO);
            for solid in &solids {
                let haze = solid.zone.look.haze.unwrap();
                let taken = left * solid.weight(point, haze.blend, haze.blend_faces);
                let level =
                    Affine3A::from(solid.zone.transform).transform_point3(Vec3::Y * haze.level);
                let own =
                    haze.density * taken * (-haze.falloff * (point.y - level.y).max(0.0)).exp();
                (left, density, glow) = (left - taken, density + own, glow + own * haze.color);
            }
            mixed += usize::from(0.05 < left && left < 0.95);
            let outside = set.default_zone().look.haze.unwrap();
            density += outside.density * left;
            glow += outside.density * left * outside.color;

            let got = query.look_at(point).haze.unwrap();
            assert!(got.density.abs_diff_eq(density, 1e-3), "{got:?} for {density}");
            assert!((got.color * got.density).abs_diff_eq(glow, 1e-3), "{got:?} for {glow}");
        }
    }
    assert!(mixed > 200, "{mixed}");
}

#[test]
fn hard_shapes_are_crossed_exactly() {
    let mut dice = Dice::new(2);
    in_studio(|studio| {
        for _ in 0..3 {
            let set = clouds(&mut dice, |haze, _, _| haze);
            // The samples place each face only to half a step.
            assert_integrates(studio, &set, &mut dice, 0.008);
        }
    });
}

#[test]
fn fades_falloff_textures_and_billows_keep_the_bound() {
    let mut dice = Dice::new(3);
    in_studio(|studio| {
        for _ in 0..4 {
            let mut set = clouds(&mut dice, faded);
            let reds: Vec<_> = (0..60).map(|_| dice.number(0.0..2.0)).collect();
            let texture =
                set.put(Texture::volume([3, 4, 5], TexelFormat::R32Float, &reds).unwrap());
            let zones: Vec<_> = set.iter::<Zone>().map(|(id, _)| id).collect();
            for zone in zones {
                let billow = HazeBillow::new(0.8, dice.number(2.0..6.0)).with_wind([1.0, 0.2, 0.0]);
                let mut haze = set.get(zone).unwrap().look.haze.unwrap();
                haze.texture = dice.one_in(3).then_some(texture);
                haze.billow = dice.one_in(3).then_some(billow);
                set.edit(zone, |zone| zone.look.haze = Some(haze)).unwrap();
            }
            set.edit_settings(|settings| settings.time = 7.5);
            assert_integrates(studio, &set, &mut dice, 0.02);
        }
    });
}

#[test]
fn a_hundred_nested_zones_are_crossed_exactly() {
    let (mut set, mut dice) = (Set::new(1.0), Dice::new(4));
    set.edit_default_zone(|zone| zone.look = hazy(Haze::default()));
    for shell in 1..=100 {
        let look = hazy(Haze::new(dice.vec3(0.0..1.0), dice.number(0.0..0.1)));
        set.put(Zone::new(Transform::default(), [0.14 * shell as f32; 3]).with_look(look));
    }
    in_studio(|studio| {
        assert_integrates(studio, &set, &mut dice, 0.015);
        assert_eq!(studio.stats().haze_dropped, 0);
    });
}

#[test]
fn billows_keep_the_mean_density_and_drift_with_the_wind() {
    let (mut set, mut dice, mut queries) = (Set::new(1.0), Dice::new(5), Queries::new());
    let wind = Vec3::new(2.0, -0.5, 1.0);
    let haze = Haze::new(Vec3::ONE, 1.0).with_billow(HazeBillow::new(1.0, 3.0).with_wind(wind));
    set.edit_default_zone(|zone| zone.look = hazy(haze));
    let points: Vec<_> = (0..20_000).map(|_| dice.vec3(-100.0..100.0)).collect();
    let mut densities = |set: &Set, shift: Vec3| -> Vec<f32> {
        let query = queries.of(set);
        points.iter().map(|&point| query.look_at(point + shift).haze.unwrap().density.x).collect()
    };
    let still = densities(&set, Vec3::ZERO);
    let mean = still.iter().sum::<f32>() / still.len() as f32;
    assert!((mean - 1.0).abs() < 0.02, "{mean}");
    assert!(still.iter().any(|&it| it < 0.2) && still.iter().any(|&it| it > 1.8));

    set.edit_settings(|settings| settings.time = 3.0);
    let later = densities(&set, wind * 3.0);
    assert!(still.iter().zip(later).all(|(before, after)| (before - after).abs() < 0.01));
}
