//! Ambient occlusion, against the share of rays that nearby surfaces block.

use zonelight::{Camera, Light, Occlusion, Projection, glam::Vec3};

use crate::kit::{
    brute::Cuboid,
    dice::Dice,
    picture::{from_above, in_studio},
    set::Set,
};

fn occluded_floor(radius: f32) -> Set {
    let mut set = Set::new(1.0);
    set.edit_settings(|settings| settings.occlusion = Some(Occlusion::new(radius, 1.0)));
    set.block([0.0, -0.5, 0.0], [400.0, 1.0, 400.0]);
    set
}

/// Walls at x = 0 and z = 0.
fn corner(radius: f32) -> Set {
    let mut set = occluded_floor(radius);
    set.block([-0.5, 0.0, 0.0], [1.0, 40.0, 40.0]);
    set.block([0.0, 0.0, -0.5], [40.0, 40.0, 1.0]);
    set
}

#[test]
fn a_corner_is_as_dark_as_brute_force_finds() {
    let mut dice = Dice::new(1);
    let ball = std::iter::repeat_with(|| dice.vec3(-1.0..1.0)).filter(|it| it.length() < 1.0);
    let sphere: Vec<_> = ball.take(1000).map(Vec3::normalize).collect();
    in_studio(|studio| {
        for (radius, projection, side) in
            [(1.0, Projection::Perspective(0.7), 720), (0.6, Projection::Orthographic(5.0), 360)]
        {
            let set = corner(radius);
            let cuboid = |(id, it): (_, &zonelight::Object)| {
                Cuboid::new(it.transform.as_daffine3(), set.bounds(id).unwrap())
            };
            let blocks: Vec<_> = set.iter().map(cuboid).collect();
            let camera =
                Camera::looking_at([5.0, 3.5, 4.0], [0.5, 0.5, 0.5]).with_projection(projection);
            let picture = studio.draw(&set, camera, side);
            // What lies off the picture is unknown to it.
            let inner = picture.pixels.iter().filter(|it| {
                it.place.min_element() > side / 5 && it.place.max_element() < side * 4 / 5
            });
            let errors = inner.step_by(side as usize * 3 / 10 + 1).map(|pixel| {
                let lengths = -pixel.origin / pixel.direction;
                let normal = Vec3::AXES[lengths.min_position()];
                let point = pixel.origin + pixel.direction * lengths.min_element() + normal * 1e-3;
                let is_open = |&&around: &&Vec3| {
                    let end = point + (normal + around).normalize() * radius;
                    !blocks.iter().any(|block| block.cuts(point.as_dvec3(), end.as_dvec3()))
                };
                (pixel.color.y - sphere.iter().filter(is_open).count() as f32 / 1000.0).abs()
            });
            let mut errors: Vec<_> = errors.collect();
            errors.sort_by(f32::total_cmp);
            let mean = errors.iter().sum::<f32>() / errors.len() as f32;
            let nearly_worst = errors[errors.len() * 98 / 100];
            assert!(mean < 0.04 && nearly_worst < 0.12, "{mean} and {nearly_worst}");
            assert!(picture.greens().any(|light| light < 0.45));
        }
    });
}

#[test]
fn an_open_floor_and_the_ground_behind_a_floating_thing_stay_as_they_are() {
    let mut set = occluded_floor(1.0);
    in_studio(|studio| {
        for height in [0.3, 2.0, 30.0] {
            let camera = Camera::looking_at([0.0, height, 0.0], [3.0, 0.0, -4.0]).with_far(100.0);
            let is_near = |point: Vec3| point.length() < 90.0;
            studio.draw(&set, camera, 63).assert(0.01, |it| {
                (it.direction.y < 0.0 && is_near(it.on_floor())).then_some(Vec3::ONE)
            });
        }
        set.block([0.0, 1.6, 0.0], [1.0, 0.2, 1.0]);
        studio.draw(&set, from_above([0.0; 2], 4.0), 64).assert(0.004, |_| Vec3::ONE);
    });
}

#[test]
fn only_fill_light_is_dimmed_and_by_its_strength() {
    let mut set = corner(1.0);
    let camera = Camera::looking_at([3.0, 2.0, 3.0], Vec3::ZERO);
    in_studio(|studio| {
        let whole = studio.draw(&set, camera, 48);
        set.edit_settings(|settings| settings.occlusion = Some(Occlusion::new(1.0, 0.5)));
        studio.draw(&set, camera, 48).assert(0.004, |it| whole.at(it.place).midpoint(Vec3::ONE));

        set.edit_settings(|settings| settings.occlusion = Some(Occlusion::default()));
        set.edit_default_zone(|zone| zone.look.ambient = Vec3::ZERO);
        let sun =
            Light::directional(Vec3::NEG_ONE).with_intensity(std::f32::consts::PI * 3f32.sqrt());
        let sun = set.put(sun);
        studio.draw(&set, camera, 48).assert(0.01, |_| Vec3::ONE);
        set.edit(sun, |sun| sun.fill = true).unwrap();
        studio.draw(&set, camera, 48).assert_like(&whole, 0.01);
    });
}

#[test]
fn no_noise_crawls_as_the_picture_slides() {
    let set = corner(1.0);
    let camera = Camera::looking_at([5.0, 3.5, 4.0], [0.5; 3])
        .with_projection(Projection::Orthographic(4.0));
    in_studio(|studio| {
        let still = studio.draw(&set, camera, 200);
        for pixels in 1..6 {
            let aside = camera.rotation * Vec3::X * 0.02 * pixels as f32;
            let slid = Camera::new(camera.position + aside, camera.rotation)
                .with_projection(camera.projection);
            let slid = studio.draw(&set, slid, 200);
            let inner = slid
                .pixels
                .iter()
                .filter(|it| it.place.min_element() > 55 && it.place.max_element() < 140);
            let mut changes: Vec<_> = inner
                .map(|it| (it.color - still.at([it.place.x + pixels, it.place.y])).y.abs())
                .collect();
            changes.sort_by(f32::total_cmp);
            // The rest lie in the creases.
            let most = changes[changes.len() * 9 / 10];
            assert!(most < 0.015, "{most}");
        }
    });
}
