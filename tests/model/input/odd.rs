//! Odd but valid input draws properly.

use zonelight::{glam::Vec3, standalone::Shot, *};

use crate::kit::{
    dice::Dice,
    picture::{from_above, in_studio, white_if},
    set::Set,
};

#[test]
fn an_empty_scene_is_black_and_any_size_of_target_is_filled() {
    let mut set = Set::new(0.5);
    set.floor(900.0);
    set.edit_settings(|settings| settings.antialias = true);
    in_studio(|studio| {
        for size in [[1, 1], [1, 17], [33, 1], [37, 23]] {
            studio
                .shoot(&Scene::new(), Shot::new(Camera::default()), size)
                .assert(0.0, |_| Vec3::ZERO);
            let down = Shot::new(Camera::looking_at(Vec3::Y, Vec3::ZERO));
            studio.shoot(&set, down, size).assert(0.0, |_| Vec3::splat(0.5));
        }
    });
}

#[test]
fn looking_straight_down_or_up_puts_minus_z_at_the_top() {
    let mut set = Set::new(1.0);
    for y in [-5.0, 5.0] {
        set.block([0.0, y, -10.0], [20.0, 1.0, 20.0]);
    }
    in_studio(|studio| {
        for target in [Vec3::NEG_Y, Vec3::Y] {
            let picture = studio.draw(&set, Camera::looking_at(Vec3::ZERO, target), 4);
            picture.assert(0.0, |pixel| white_if(pixel.place.y < 2));
        }
    });
}

#[test]
fn fog_whose_start_meets_or_passes_its_end_is_a_step() {
    let mut set = Set::new(1.0);
    set.floor(100.0);
    let camera = Camera::looking_at([0.0, 5.0, 5.0], Vec3::ZERO);
    in_studio(|studio| {
        for start in [7.0, 50.0] {
            set.edit_default_zone(|zone| zone.look.fog = Fog::new(Vec3::ZERO, start, 7.0));
            let is_near = |point: Vec3| (point - camera.position).dot(camera.forward()) < 7.0;
            studio.draw(&set, camera, 16).assert(0.0, |pixel| white_if(is_near(pixel.on_floor())));
        }
    });
}

#[test]
fn a_paper_thin_zone_the_extreme_priorities_and_a_crowd_on_one_spot_rank_as_any_others() {
    let (mut set, mut queries) = (Set::new(0.0), Queries::new());
    let floor = set.floor(2.0);
    let zone = |number: u32, thickness: f32, priority| {
        let look = Look::new(Vec3::splat(number as f32));
        Zone::new(Transform::default(), [4.0, thickness, 4.0])
            .with_look(look)
            .with_priority(priority)
    };
    in_studio(|studio| {
        let mut assert_wins = |set: &Set, number: u32| {
            assert_eq!(studio.draw(set, from_above([0.0; 2], 1.0), 1).middle().x, number as f32);
            let zone = queries.of(set).zone_of(floor).unwrap().unwrap();
            assert_eq!(set.get(zone).unwrap().look.ambient.x, number as f32);
        };
        set.put(zone(1, 0.0, i32::MIN));
        assert_wins(&set, 1);
        let crowd: Vec<_> = (2..700).map(|number| set.put(zone(number, 1.0, 0))).collect();
        assert_wins(&set, 2);
        crowd[..500].iter().for_each(|&zone| drop(set.remove(zone).unwrap()));
        set.put(zone(1, 1.0, 0));
        assert_wins(&set, 502);
        set.put(zone(3, 2.0, i32::MAX));
        assert_wins(&set, 3);
        set.put(zone(4, 0.0, i32::MAX));
        assert_wins(&set, 4);
    });
}

/// Every feature at once, with each number at an end of its range or in between.
fn extreme_scene(dice: &mut Dice) -> Set {
    let factor = |dice: &mut Dice| dice.pick(&[0.0, 1e-30, 0.5, 0.5, limits::FACTOR]);
    let length = |dice: &mut Dice| dice.pick(&[0.0, 1e-30, 3.0, 3.0, limits::DISTANCE]);
    let size = |dice: &mut Dice| dice.pick(&[1e-6, 8.0, 8.0, limits::DISTANCE]);
    let mut set = Set::new(factor(dice));
    let floor = set.floor(dice.pick(&[20.0, 1e4]));
    set.edit(floor, |floor| floor.zoning = Zoning::Pixel).unwrap();
    let ball = set.ball();
    let material = Material::default().with_roughness(dice.pick(&[0.0, 1.0]));
    set.dress(ball, material.with_emissive([factor(dice); 3]));
    for _ in 0..3 {
        let look = Look::new([factor(dice); 3])
            .with_fog(
                Fog::new([factor(dice); 3], length(dice), length(dice))
                    .with_sun_scatter(factor(dice)),
            )
            .with_height_fog(HeightFog::new(0.0, factor(dice)).with_ramp(length(dice)))
            .with_haze(Haze::new([factor(dice); 3], factor(dice)));
        let zone = Zone::new(
            Transform::at(dice.vec3(-1.0..1.0)),
            [length(dice), length(dice), length(dice)],
        );
        set.put(zone.with_look(look).with_blend(length(dice).max(1e-30)));
        let spot = Light::spot(dice.pick(&[Vec3::ZERO, Vec3::Y]), Vec3::NEG_Y)
            .with_color([factor(dice); 3]);
        let cone = dice.pick(&[[0.0, 1e-30], [0.5, 0.5], [0.0, std::f32::consts::FRAC_PI_2]]);
        set.put(spot.with_cone(cone).with_intensity(factor(dice)).with_range(size(dice)));
        set.put(
            Shape::circle(dice.vec2(-3.0..3.0), length(dice))
                .with_smooth(length(dice))
                .with_falloff(length(dice)),
        );
    }
    set.put(
        Light::directional([1e-18, -1e-18, 0.0])
            .with_color([factor(dice); 3])
            .with_intensity(factor(dice)),
    );
    let boundary = Boundary::default()
        .with_blend_width(length(dice))
        .with_rim(Rim::new(length(dice), Vec3::ONE));
    let fog = GroundFog::new([factor(dice); 3], factor(dice).max(1e-30), length(dice))
        .with_softness(length(dice))
        .with_depth(length(dice))
        .with_glow(1.0)
        .with_billow(Billow::new(length(dice), size(dice).max(0.01)));
    let mask = LightMask::new(Canvas::new([dice.pick(&[1, 20]); 2]), [size(dice), size(dice)]);
    set.set_mask(
        mask.with_boundary(boundary)
            .with_ground_fog(fog)
            .with_fill_light(FillLight::new(factor(dice))),
    )
    .unwrap();
    set.edit_settings(|settings| settings.exposure = factor(dice));
    set
}

#[test]
fn the_ends_of_every_range_give_light_that_is_a_number() {
    in_studio(|studio| {
        let mut dice = Dice::new(1);
        let lit = (0..60).filter(|_| {
            let (set, near) = (extreme_scene(&mut dice), dice.pick(&[1e-6, 0.1]));
            let camera = Camera::looking_at([0.0, 2.0, 4.0], Vec3::ZERO).with_near(near);
            // Each pixel is checked as it is read.
            studio.draw(&set, camera.with_far(dice.pick(&[20.0, 1e8])), 8).mean() > 0.0
        });
        assert!(lit.count() > 20);
    });
}
