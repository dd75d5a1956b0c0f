//! Exposure, tone maps, dither, bloom and antialiasing.

use zonelight::{
    Camera, DebugView, Object, Tonemap, Transform,
    glam::{Quat, Vec3, uvec2},
    standalone::{Offscreen, Shot},
};

use crate::kit::{
    picture::{Studio, from_above, in_studio},
    set::Set,
};

fn mapped(studio: &mut Studio<'_>, set: &mut Set, light: Vec3) -> Vec3 {
    set.edit_default_zone(|zone| zone.look.fog.color = light);
    studio.draw(set, Camera::default(), 1).middle()
}

#[test]
fn neutral_follows_its_specification_after_exposure() {
    let mut set = Set::new(0.0);
    set.edit_settings(|it| *it = it.with_tonemap(Tonemap::Neutral).with_exposure(2.0));
    in_studio(|studio| {
        // Worked by hand: black, the toe, the range that is only offset, and the shoulder.
        for (exposed, want) in [
            ([0.0; 3], [0.0; 3]),
            ([0.04, 0.5, 0.1], [0.01, 0.47, 0.07]),
            ([0.7, 0.3, 0.1], [0.66, 0.26, 0.06]),
            ([2.04, 1.04, 0.24], [0.9611, 0.5453, 0.2128]),
        ] {
            let got = mapped(studio, &mut set, Vec3::from(exposed) / 2.0);
            assert!(got.abs_diff_eq(want.into(), 0.002), "{got} for {exposed:?}");
        }
    });
}

#[test]
fn agx_keeps_black_and_grey_and_takes_bright_colours_to_white() {
    let mut set = Set::new(0.0);
    set.edit_settings(|settings| settings.tonemap = Tonemap::Agx);
    in_studio(|studio| {
        let greys =
            [0.0, 0.02, 0.18, 1.0, 4.0, 16.0].map(|it| mapped(studio, &mut set, Vec3::splat(it)));
        assert!(greys.is_sorted_by(|a, b| a.y < b.y), "{greys:?}");
        assert!(greys.iter().all(|grey| grey.max_element() - grey.min_element() < 0.002));
        assert!(greys[0].y == 0.0 && (0.18..0.23).contains(&greys[2].y) && greys[5].y > 0.98);
        assert!(mapped(studio, &mut set, Vec3::X * 0.5).y < 0.05);
        assert!(mapped(studio, &mut set, Vec3::X * 1000.0).min_element() > 0.95);
    });
}

#[test]
fn dither_holds_the_shades_between_two_codes_and_leaves_black_alone() {
    let mut set = Set::new(0.0);
    in_studio(|studio| {
        let mut eight_bit = Offscreen::new(studio.device).unwrap();
        for code in [0.0, 0.5, 3.25, 3.5, 3.75, 9.0f32] {
            set.edit_default_zone(|zone| zone.look.fog.color = Vec3::splat(code / 255.0 / 12.92));
            let picture = eight_bit.render(&set, &Shot::new(Camera::default()), [32; 2]).unwrap();
            let reds = || picture.bytes().iter().step_by(4).map(|&red| f32::from(red));
            assert!(reds().all(|red| (code.floor()..=code.ceil()).contains(&red)), "{code}");
            assert!((reds().sum::<f32>() / 1024.0 - code).abs() < 0.05, "{code}");
        }
    });
}

#[test]
fn bloom_spreads_light_evenly_and_adds_none() {
    let mut set = Set::new(20.0);
    set.floor(4.0);
    let camera = from_above([0.0; 2], 64.0);
    in_studio(|studio| {
        let sharp = studio.draw(&set, camera, 64);
        set.edit_settings(|settings| settings.bloom = 0.3);
        let glowing = studio.draw(&set, camera, 64);
        assert!((glowing.mean() / sharp.mean() - 1.0).abs() < 0.02);
        let outward = [32, 35, 38, 42, 48].map(|x| glowing.at([x, 32]).y);
        assert!(outward.is_sorted_by(|a, b| a > b) && outward[4] > 0.0, "{outward:?}");
        glowing.assert(0.02, |pixel| glowing.at([63 - pixel.place.y, pixel.place.x]));

        for size in [[1, 1], [37, 5]] {
            let inside = studio.shoot(&set, Shot::new(from_above([0.0; 2], 0.1)), size);
            inside.assert(0.1, |_| Vec3::splat(20.0));
        }
    });
}

#[test]
fn the_glow_of_a_bright_point_is_round() {
    let mut set = Set::new(5000.0);
    set.floor(2.0);
    set.edit_settings(|settings| settings.bloom = 0.3);
    in_studio(|studio| {
        let picture = studio.draw(&set, from_above([0.0; 2], 128.0), 128);
        let pixels_to_its_edge = |[x, y]: [u32; 2]| {
            let glows = |step: &u32| picture.at([64 + x * step, 64 + y * step]).y > 0.01;
            (0..64).take_while(glows).count() as f32 * ((x + y) as f32).sqrt()
        };
        let ratio = pixels_to_its_edge([1, 1]) / pixels_to_its_edge([1, 0]);
        assert!((0.9..1.08).contains(&ratio), "{ratio}");
    });
}

#[test]
fn the_depth_view_tells_near_things_apart_under_a_distant_far_plane() {
    let mut set = Set::new(1.0);
    set.floor(10.0);
    in_studio(|studio| {
        let greys = [0.5, 2.0, 8.0].map(|height| {
            let camera = Camera::looking_at(Vec3::Y * height, Vec3::ZERO).with_far(10_000.0);
            let shot = Shot::new(camera).with_debug_view(DebugView::Depth);
            studio.shoot(&set, shot, [1, 1]).mean()
        });
        assert!(greys.is_sorted_by(|a, b| *a > b + 0.05), "{greys:?}");
    });
}

#[test]
fn antialiasing_brings_an_edge_near_its_true_coverage() {
    let mut set = Set::new(1.0);
    let square = set.put(Object::new(set.plane, set.white, Transform::default()));
    let camera = from_above([0.0; 2], 48.0);
    in_studio(|studio| {
        for angle in [0.0, 0.08, 0.25, 0.5, 0.75] {
            let turned = Transform::default().with_rotation(Quat::from_rotation_y(angle));
            set.set_transform(square, turned.with_scale([32.0; 3])).unwrap();
            set.edit_settings(|settings| settings.antialias = false);
            let fine = studio.draw(&set, camera, 48 * 6);
            let [jagged, smooth] = [false, true].map(|antialias| {
                set.edit_settings(|settings| settings.antialias = antialias);
                let picture = studio.draw(&set, camera, 48);
                let errors = picture.pixels.iter().map(|pixel| {
                    let within =
                        (0..36).map(|at| fine.at(pixel.place * 6 + uvec2(at % 6, at / 6)).y);
                    (pixel.color.y - within.sum::<f32>() / 36.0).powi(2)
                });
                errors.sum::<f32>()
            });

            assert!(smooth <= 0.4 * jagged + 0.75, "{smooth} against {jagged} at {angle}");
        }
    });
}
