//! A zone's exposure, the tuning of its texture, and the tone map that keeps dark colours.

use std::f32::consts::FRAC_PI_2;

use zonelight::{
    Camera, Look, Queries, TexelFormat, Texture, Tonemap, Transform, Zone, glam::Vec3,
};

use crate::kit::{
    picture::{ball_from, from_above, in_studio},
    set::{Set, smoothstep},
};

#[test]
fn exposure_is_blended_by_the_weights_at_the_eye_unless_the_camera_has_its_own() {
    let mut set = Set::new(0.1);
    set.floor(100.0);
    set.edit_settings(|settings| settings.exposure = 2.0);
    set.edit_default_zone(|zone| zone.look.exposure = 0.5);
    let nave = Zone::new(Transform::at([-5.0, 20.0, 0.0]), [10.0; 3]).with_blend(2.0);
    set.put(nave.with_look(Look::new(Vec3::ZERO).with_exposure(4.0)));
    in_studio(|studio| {
        for x in [-3.0, 0.5, 1.0, 1.7, 9.0] {
            let (camera, exposure) =
                (from_above([x, 0.0], 1.0), 4.0 - 3.5 * smoothstep(0.0, 2.0, x));
            studio.draw(&set, camera, 2).assert(0.002, |_| Vec3::splat(0.2 * exposure));
            assert!(
                (Queries::new().of(&set).look_at(camera.position).exposure - exposure).abs() < 1e-3
            );
            studio.draw(&set, camera.with_exposure(3.0), 2).assert(0.002, |_| Vec3::splat(0.3));
        }
    });
}

#[test]
fn a_cube_is_dimmed_tinted_and_turned_as_light_and_as_the_sky() {
    let mut set = Set::new(0.0);
    let toward_x: Vec<_> = (0..6 * 64).map(|at| f32::from(at < 64)).collect();
    let cube = set.put(Texture::cube(8, TexelFormat::R32Float, &toward_x).unwrap());
    set.edit_default_zone(|zone| {
        *zone = zone.with_sky(true);
        zone.look = zone.look.with_texture(cube).with_texture_lighting(true);
    });
    set.ball();
    let sky_along = |way: Vec3| Camera::looking_at(way * 2.0, way * 3.0);
    in_studio(|studio| {
        let [ball, sky] =
            [ball_from(Vec3::X), sky_along(Vec3::X)].map(|it| studio.draw(&set, it, 9).middle());
        assert!(ball.x > 0.4 && sky.x > 0.99);
        let tint = Vec3::new(0.2, 0.4, 1.0);
        set.edit_default_zone(|zone| {
            zone.look = zone
                .look
                .with_texture_intensity(0.5)
                .with_texture_tint(tint)
                .with_texture_turn(FRAC_PI_2);
        });
        // A quarter turn about y takes +x to -z.
        for (camera, before) in [(ball_from(Vec3::NEG_Z), ball), (sky_along(Vec3::NEG_Z), sky)] {
            let got = studio.draw(&set, camera, 9).middle();
            assert!(got.abs_diff_eq(before * tint * 0.5, 0.005), "{got}");
        }
        assert_eq!(studio.draw(&set, sky_along(Vec3::X), 9).middle(), Vec3::ZERO);
    });
}

#[test]
fn the_shoulder_leaves_dark_colours_alone_and_never_clips() {
    let mut set = Set::new(0.0);
    set.floor(9.0);
    set.edit_settings(|settings| settings.tonemap = Tonemap::Shoulder);
    in_studio(|studio| {
        let mut shown = |light: Vec3| {
            set.edit_default_zone(|zone| zone.look.ambient = light);
            studio.draw(&set, from_above([0.0; 2], 1.0), 1).middle()
        };
        for light in [Vec3::new(0.0212, 0.0212, 0.0296), Vec3::new(0.6, 0.3, 0.001)] {
            assert!((shown(light) / light).abs_diff_eq(Vec3::ONE, 0.002));
        }
        let reds = [0.6, 0.61, 1.0, 3.0, 30.0].map(|red| shown(Vec3::X * red).x);
        assert!(reds.is_sorted_by(|a, b| a < b) && reds[1] > 0.608 && reds[4] < 1.0, "{reds:?}");
    });
}
