//! Point and spot lights' shadows: their shape, their budget and their cache.

use zonelight::{
    Camera, Light, LightId, LightMask, Look, Object, ObjectId, Rect, Transform, Zone,
    glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles},
};

use super::sun_shadows::sees;
use crate::kit::{
    dice::Dice,
    picture::{Studio, clearly, from_above, in_studio},
    set::{Set, texel_centers},
};

/// Between the floor and every caster, so that it sees the floor alone.
fn under_the_casters(side: f32) -> Camera {
    let mut camera = from_above([0.0; 2], side).with_near(0.0);
    camera.position.y = 0.1;
    camera
}

#[test]
fn shadows_fall_right_through_every_face_and_cone() {
    let mut dice = Dice::new(1);
    let lamp = Vec3::new(0.3, 3.0, -0.2);
    let axes = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
    let turns = axes.map(|axis| Quat::from_rotation_arc(Vec3::Y, axis));
    let points = turns.into_iter().map(|turn| (turn, None));
    let spots = [0.9, 1.0, 1.4, 1.4, 1.4, 1.4].map(|cone| (dice.rotation(), Some(cone)));
    in_studio(|studio| {
        for (turn, cone) in points.chain(spots) {
            let mut set = Set::new(0.0);
            set.floor(40.0);
            set.block([0.8, 1.5, 0.5], [0.6, 0.2, 1.0]);
            set.block([-2.0, 1.5, -1.0], [1.5, 0.2, 0.6]);
            let upright: Vec<_> = set.iter::<Object>().map(|(id, it)| (id, it.transform)).collect();
            for (id, transform) in upright {
                set.set_transform(id, Affine3A::from_quat(turn) * transform).unwrap();
            }
            let spot =
                |cone| Light::spot(turn * lamp, turn * Vec3::NEG_Y).with_cone([cone - 0.1, cone]);
            let light = cone.map_or(Light::point(turn * lamp), spot).with_range(30.0);
            let light = set.put(light.with_intensity(60.0));
            let level = under_the_casters(12.0);
            let camera = Camera::new(turn * level.position, turn * level.rotation);
            let camera = camera.with_projection(level.projection).with_near(0.0);

            let bare = studio.draw(&set, camera, 48);
            set.edit(light, |light| light.shadows = true).unwrap();
            let shadowed = studio.draw(&set, camera, 48);
            shadowed.assert(0.01, |pixel| {
                let lit = |point: Vec2| sees(&set, turn * point.extend(0.0).xzy(), turn * lamp);
                // What the filter spans of the floor grows with distance, and again with slant.
                let point = turn.inverse() * pixel.origin;
                let lit = clearly(point.xz(), 0.015 * point.distance_squared(lamp), lit);
                lit.map(|lit| bare.at(pixel.place) * f32::from(lit))
            });
            assert!(shadowed.mean() < 0.97 * bare.mean());
        }
    });
}

/// Lamps 10 m apart along x, each over a lid that hides the floor beneath it.
fn row_of_lamps(lamp: fn(Vec3) -> Light) -> (Set, [LightId; 3], [ObjectId; 3]) {
    let mut set = Set::new(0.0);
    set.floor(100.0);
    let places = [-10.0, 0.0, 10.0].map(|x| Vec3::new(x, 2.0, 0.0));
    let lamps = places.map(|place| set.put(lamp(place).with_range(4.0).with_shadows(true)));
    let lids = places.map(|place| set.block(place - Vec3::Y, [1.0, 0.1, 1.0]));
    (set, lamps, lids)
}

/// Which lamps' lids cast a shadow, and how many maps were drawn.
fn shadows(studio: &mut Studio<'_>, set: &Set) -> ([bool; 3], u32) {
    let picture = studio.draw(set, under_the_casters(30.0), 3);
    ([0, 1, 2].map(|x| picture.at([x, 1]).y == 0.0), studio.stats().shadow_maps_drawn)
}

#[test]
fn the_budget_goes_to_the_lights_that_matter_most() {
    let (mut set, lamps, _) = row_of_lamps(Light::point);
    set.put(Light::point([0.0, 2.0, 50.0]).with_intensity(1e6).with_shadows(true));
    set.edit(lamps[2], |lamp| lamp.intensity = 2.0).unwrap();
    in_studio(|studio| {
        // Each map of the budget makes room for eight small ones.
        for (maps, want) in [(0, [false; 3]), (1, [false, true, false]), (2, [false, true, true])] {
            set.edit_settings(|settings| settings.local_shadow_maps = maps);
            assert_eq!(shadows(studio, &set), (want, maps * 6));
            assert_eq!(studio.stats().shadows_over_budget, 3 - maps);
        }
        set.edit(lamps[0], |lamp| lamp.intensity = 3.0).unwrap();
        assert_eq!(shadows(studio, &set), ([true, true, false], 6));
    });
}

#[test]
fn sixty_four_lamps_cast_shadows_in_the_default_budget() {
    let mut set = Set::new(0.0);
    set.floor(100.0);
    let mut dice = Dice::new(3);
    let mut lamps = Vec::new();
    for center in texel_centers(8, 48.0) {
        let lamp = Light::point([center.x, 2.0, center.y]).with_intensity(5.0).with_range(3.6);
        lamps.push(set.put(lamp));
        set.block((center + dice.vec2(-0.7..0.7)).extend(1.0).xzy(), [0.8, 0.1, 0.8]);
    }
    in_studio(|studio| {
        let camera = under_the_casters(48.0);
        let bare = studio.draw(&set, camera, 96);
        lamps.iter().for_each(|&lamp| set.edit(lamp, |lamp| lamp.shadows = true).unwrap());
        let shadowed = studio.draw(&set, camera, 96);
        assert_eq!(studio.stats().shadow_maps_drawn, 64 * 6);
        shadowed.assert(0.01, |pixel| {
            let lamp = (((pixel.xz() / 6.0).floor() + 0.5) * 6.0).extend(2.0).xzy();
            let lit = clearly(pixel.xz(), 0.4, |point| sees(&set, point.extend(0.0).xzy(), lamp));
            lit.map(|lit| bare.at(pixel.place) * f32::from(lit))
        });
        assert!(shadowed.mean() < 0.9 * bare.mean());
    });
}

#[test]
fn only_the_faces_that_a_change_touches_are_drawn_again() {
    let (mut set, _, lids) = row_of_lamps(Light::point);
    in_studio(|studio| {
        assert_eq!(shadows(studio, &set), ([true; 3], 18));
        set.edit(lids[1], |lid| lid.transform.translation.x += 0.1).unwrap();
        assert_eq!(shadows(studio, &set), ([true; 3], 1));
    });
}

#[test]
fn a_map_is_drawn_again_only_when_something_near_its_light_changes() {
    let (mut set, lamps, lids) = row_of_lamps(|place| Light::spot(place, Vec3::NEG_Y));
    in_studio(|studio| {
        assert_eq!(shadows(studio, &set), ([true; 3], 3));
        assert_eq!(shadows(studio, &set), ([true; 3], 0));

        set.edit(lamps[0], |lamp| *lamp = lamp.with_color(Vec3::Y).with_intensity(2.0)).unwrap();
        set.block([0.0, 1.0, 30.0], Vec3::ONE);
        assert_eq!(shadows(studio, &set), ([true; 3], 0));

        set.set_transform(lids[0], Transform::at([-10.0, 1.0, 30.0])).unwrap();
        assert_eq!(shadows(studio, &set), ([false, true, true], 1));
        set.edit(lamps[1], |lamp| lamp.position.y = 0.5).unwrap();
        assert_eq!(shadows(studio, &set), ([false, false, true], 1));

        let shadowless = Look::new(Vec3::ZERO).with_shadow_mask(0);
        let zone =
            set.put(Zone::new(Transform::at([10.0, 1.0, 0.0]), Vec3::ONE).with_look(shadowless));
        assert_eq!(shadows(studio, &set).0, [false; 3]);
        set.remove(zone).unwrap();
        assert_eq!(shadows(studio, &set).0, [false, false, true]);
    });
}

#[test]
fn a_caster_that_hides_in_the_dark_takes_its_kept_shadow_with_it() {
    let (mut set, _, lids) = row_of_lamps(|place| Light::spot(place, Vec3::NEG_Y));
    set.edit(lids[1], |lid| lid.hide_in_dark = true).unwrap();
    let texture = set.map(1, 1.0, |_| 1.0);
    set.set_mask(LightMask::new(texture, [1.0; 2])).unwrap();
    in_studio(|studio| {
        assert_eq!(shadows(studio, &set), ([true; 3], 3));
        set.write_texture(texture, Rect::new([0; 2], [1; 2]), &[0.4f32]).unwrap();
        assert_eq!(shadows(studio, &set), ([true, false, true], 1));
    });
}

#[test]
fn through_random_edits_the_cache_equals_a_fresh_render() {
    let (mut set, mut dice) = (Set::new(0.0), Dice::new(2));
    set.floor(100.0);
    set.edit_settings(|settings| settings.local_shadow_maps = 15);
    let lamp = |dice: &mut Dice| {
        let place = dice.vec3(-9.0..9.0).with_y(3.0);
        let lamp = dice.pick(&[Light::point(place), Light::spot(place, Vec3::NEG_Y)]);
        lamp.with_intensity(dice.number(5.0..20.0)).with_range(6.0).with_shadows(!dice.one_in(5))
    };
    let place = |dice: &mut Dice| dice.vec3(-9.0..9.0).with_y(1.0);
    let mut lamps: Vec<_> = (0..8).map(|_| set.put(lamp(&mut dice))).collect();
    let mut boxes: Vec<_> = (0..30).map(|_| set.block(place(&mut dice), Vec3::ONE)).collect();
    in_studio(|studio| {
        for frame in 1..=60 {
            match dice.below(5) {
                0 => _ = set.replace(dice.pick(&lamps), lamp(&mut dice)).unwrap(),
                1 => set.set_transform(dice.pick(&boxes), Transform::at(place(&mut dice))).unwrap(),
                2 => set.edit(dice.pick(&boxes), |it| it.visible ^= true).unwrap(),
                3 => drop(set.remove(dice.take(&mut boxes)).unwrap()),
                _ => {
                    set.remove(dice.take(&mut lamps)).unwrap();
                    lamps.push(set.put(lamp(&mut dice)));
                }
            }
            let camera = from_above(dice.vec2(-8.0..8.0), 14.0);
            let kept = studio.draw(&set, camera, 24);
            if frame % 15 == 0 {
                kept.assert_like(&studio.fresh().draw(&set, camera, 24), 0.0);
            }
        }
    });
}
