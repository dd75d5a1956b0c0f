//! The light that air scatters is the integral along each ray, and none passes a wall.

use std::f32::consts::PI;

use zonelight::{
    Camera, DebugView, Haze, Light, LightKind, Object, Projection, Quality, Queries, Transform,
    Zone, ZoneShape, glam::Vec3, standalone::Shot,
};

use crate::kit::{
    brute::Cuboid,
    dice::Dice,
    picture::{Picture, Pixel, in_studio},
    set::{Set, matte},
};

const FAR: f32 = 30.0;
/// Metres between samples of a ray.
const STEP: f32 = 0.04;

/// Its blocks are black, so that a picture holds scattered light alone.
pub fn in_haze(density: f32, anisotropy: f32) -> Set {
    let mut set = Set::new(0.0);
    set.edit_settings(|settings| {
        *settings = settings.with_quality(Quality::Medium).with_shadow_distance(2.0 * FAR)
    });
    let haze = Haze::new(Vec3::ZERO, density).with_scatter([0.9; 3]).with_anisotropy(anisotropy);
    set.edit_default_zone(|zone| zone.look.haze = Some(haze));
    let white = set.white;
    set.replace(white, matte(Vec3::ZERO)).unwrap();
    set
}

/// What a surface that faced `light` would get, and the way to the light as far as it lies.
fn arriving(light: &Light, point: Vec3) -> (Vec3, Vec3) {
    let radiance = light.color * light.intensity * light.scatter;
    if light.kind == LightKind::Directional {
        return (radiance, -light.direction.normalize() * 1e3);
    }
    let to_light = light.position - point;
    let mut share = (1.0 - (to_light.length() / light.range).powi(4)).max(0.0);
    if light.kind == LightKind::Spot {
        let [inner, outer] = light.cone.map(f32::cos);
        let cosine = -to_light.normalize().dot(light.direction.normalize());
        share *= ((cosine - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2);
    }
    (radiance * share / (to_light.length_squared() + 0.01), to_light)
}

fn phase(anisotropy: f32, cosine: f32) -> f32 {
    let squared = anisotropy * anisotropy;
    (1.0 - squared) / (4.0 * PI * (1.0 + squared - 2.0 * anisotropy * cosine).powf(1.5))
}

/// Of the pixels at about 600 places, 98% are within 8% of exact, or within a dark pixel's step.
#[track_caller]
fn assert_scatters_exactly(set: &Set, camera: Camera, picture: &Picture) {
    let mut queries = Queries::new();
    let query = queries.of(set);
    let cuboid =
        |(id, it): (_, &Object)| Cuboid::new(it.transform.as_daffine3(), set.bounds(id).unwrap());
    let blocks: Vec<_> = set.iter().map(cuboid).collect();
    let exact = |pixel: &Pixel| {
        let hits = blocks
            .iter()
            .filter_map(|it| it.crossing(pixel.origin.as_dvec3(), pixel.direction.as_dvec3()));
        let far = FAR / pixel.direction.dot(camera.forward());
        let end = hits.map(|[enter, _]| enter as f32).filter(|&it| it > 0.0).fold(far, f32::min);
        let count = (end / STEP).ceil();
        (0..count as u32).rev().fold(Vec3::ZERO, |behind, step| {
            let point = pixel.origin + pixel.direction * (step as f32 + 0.5) * end / count;
            let Some(haze) = query.look_at(point).haze else { return behind };
            let from_light = |(_, light): (_, &Light)| {
                let (arrives, to_light) = arriving(light, point);
                let shades = |it: &Cuboid| it.cuts(point.as_dvec3(), (point + to_light).as_dvec3());
                if arrives == Vec3::ZERO || light.shadows && blocks.iter().any(shades) {
                    return Vec3::ZERO;
                }
                arrives * phase(haze.anisotropy, pixel.direction.dot(to_light.normalize()))
            };
            let color = haze.scatter * set.iter().map(from_light).sum::<Vec3>();
            color + (behind - color) * (-haze.density * end / count).exp()
        })
    };
    let mut dice = Dice::new(1);
    let pixels: Vec<_> = (0..600).map(|_| dice.pick(&picture.pixels)).collect();
    let wants: Vec<_> = pixels.iter().map(exact).collect();
    let is_wrong = |&(pixel, want): &(&Pixel, &Vec3)| {
        (pixel.color - want).abs().cmpgt(want * 0.08 + 0.001).any()
    };
    let wrong: Vec<_> = pixels.iter().zip(&wants).filter(is_wrong).collect();
    assert!(wrong.len() <= 12, "{} are wrong, as {:?}", wrong.len(), wrong[0]);
    assert!(wants.iter().filter(|want| want.max_element() > 0.02).count() > 150);
}

/// A floor, pillars and a beam, under a sun, lamps and a spot.
fn colonnade(dice: &mut Dice, anisotropy: f32) -> Set {
    let mut set = in_haze(0.04, anisotropy);
    set.block([0.0, -0.5, 0.0], [40.0, 1.0, 40.0]);
    set.block([0.0, 6.5, -3.0], [14.0, 1.0, 5.0]);
    for x in [-6.0, -2.0, 2.0, 6.0] {
        set.block([x, 3.0, -3.0], [1.0, 6.0, 1.0]);
    }
    set.put(Light::directional([0.3, -0.8, 0.6]).with_intensity(1.5).with_shadows(true));
    for shadows in [true, true, false] {
        let place = dice.vec3(-1.0..1.0) * Vec3::new(6.0, 1.0, 1.0) + Vec3::Y * 3.0;
        let lamp = Light::point(place).with_color(dice.vec3(0.2..1.0)).with_intensity(25.0);
        set.put(lamp.with_range(9.0).with_scatter(dice.number(0.5..2.0)).with_shadows(shadows));
    }
    let spot = Light::spot([-5.0, 4.0, 3.0], [1.0, -0.4, -0.8]).with_cone([0.2, 0.45]);
    set.put(spot.with_intensity(120.0).with_range(18.0).with_shadows(true));
    set
}

#[test]
fn suns_lamps_and_spots_scatter_with_their_shadows_in_either_projection() {
    let mut dice = Dice::new(1);
    in_studio(|studio| {
        for (projection, anisotropy, size) in [
            (Projection::Perspective(1.0), 0.6, [160, 90]),
            (Projection::Orthographic(10.0), -0.3, [160, 90]),
            // Large enough for the coarser grid.
            (Projection::Perspective(1.0), 0.3, [854, 480]),
        ] {
            let set = colonnade(&mut dice, anisotropy);
            let camera = Camera::looking_at([dice.number(-4.0..4.0), 5.5, 10.0], [0.0, 3.0, 0.0]);
            let camera = camera.with_projection(projection).with_far(FAR);
            assert_scatters_exactly(&set, camera, &studio.shoot(&set, Shot::new(camera), size));
        }
    });
}

#[test]
fn soft_haze_takes_light_and_the_debug_view_shows_that_alone() {
    let mut set = colonnade(&mut Dice::new(2), 0.4);
    let haze = set.default_zone().look.haze.unwrap();
    let mut cloud =
        Zone::new(Transform::at([1.0, 2.0, 0.0]), [9.0, 6.0, 8.0]).with_shape(ZoneShape::Sphere);
    cloud.look.haze = Some(
        Haze::tinted(Vec3::ZERO, [0.3, 0.2, 0.1])
            .with_scatter(haze.scatter)
            .with_anisotropy(0.4)
            .with_blend(2.0)
            .with_falloff(0.3),
    );
    set.put(cloud);
    let camera = Camera::looking_at([2.0, 2.0, 11.0], [0.0, 3.0, 0.0]).with_far(FAR);
    in_studio(|studio| {
        let picture = studio.shoot(&set, Shot::new(camera), [160, 90]);
        assert_scatters_exactly(&set, camera, &picture);

        set.edit_default_zone(|zone| {
            zone.look.haze =
                Some(Haze::new(Vec3::ONE, 0.04).with_scatter(haze.scatter).with_anisotropy(0.4))
        });
        let shot = Shot::new(camera).with_debug_view(DebugView::LitAir);
        studio.shoot(&set, shot, [160, 90]).assert_like(&picture, 0.002);
    });
}

#[test]
fn a_sealed_room_stays_black_beside_a_lamp_a_spot_and_the_sun() {
    let mut set = in_haze(0.1, 0.3);
    for axis in Vec3::AXES {
        for side in [-2.05, 2.05] {
            set.block(axis * side, Vec3::splat(4.2) - axis * 4.1);
        }
    }
    set.put(Light::directional([1.0, -1.0, 0.3]).with_intensity(10.0).with_shadows(true));
    set.put(Light::point([0.0, 0.0, -2.6]).with_intensity(200.0).with_shadows(true));
    set.put(Light::spot([4.0, 1.0, 0.0], Vec3::NEG_X).with_intensity(500.0).with_shadows(true));
    in_studio(|studio| {
        for quality in [Quality::Low, Quality::Medium] {
            set.edit_settings(|settings| settings.quality = quality);
            for target in [Vec3::NEG_Z, Vec3::X, Vec3::new(-1.0, 1.0, -1.0)] {
                let inside = Camera::looking_at([0.2, 0.1, 1.0], target * 2.0).with_far(FAR);
                studio.draw(&set, inside, 64).assert(0.002, |_| Vec3::ZERO);
            }
            let outside = Camera::looking_at([0.0, 3.0, 6.0], Vec3::ZERO).with_far(FAR);
            assert!(studio.draw(&set, outside, 16).mean() > 0.2);
        }
    });
}

#[test]
fn a_thin_post_takes_none_of_the_glow_behind_it() {
    let mut set = in_haze(0.1, 0.0);
    set.put(Light::point([0.0, 0.0, -8.0]).with_intensity(200.0).with_range(5.0));
    // Each is one pixel wide, at every place in a cell of the grid.
    let columns = [20, 25, 30, 35];
    for column in columns {
        set.block([(column as f32 - 31.5) / 8.0, 0.0, -2.0], [0.125, 9.0, 0.1]);
    }
    let camera =
        Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z).with_projection(Projection::Orthographic(8.0));
    in_studio(|studio| {
        for quality in [Quality::Low, Quality::Medium] {
            set.edit_settings(|settings| settings.quality = quality);
            for pixel in studio.draw(&set, camera.with_far(FAR), 64).pixels {
                if (12..52).contains(&pixel.place.min_element()) && pixel.place.max_element() < 52 {
                    let is_post = columns.contains(&pixel.place.x);
                    assert!(
                        if is_post { pixel.color.y == 0.0 } else { pixel.color.y > 0.01 },
                        "{pixel:?}"
                    );
                }
            }
        }
    });
}

#[test]
fn a_lamp_at_the_far_plane_glows_as_a_near_one_does() {
    let mut set = Set::new(0.0);
    let mut mist = Zone::new(Transform::default(), [12.0; 3]);
    mist.look.haze = Some(Haze::new(Vec3::ZERO, 0.05).with_scatter(Vec3::ONE));
    set.put(mist);
    set.put(Light::point(Vec3::ZERO).with_intensity(40.0).with_range(6.0));
    in_studio(|studio| {
        let [near, far] = [8.0, 200.0].map(|z| {
            let camera = Camera::looking_at([0.0, 0.0, z], Vec3::ZERO).with_far(210.0);
            studio.draw(&set, camera.with_projection(Projection::Orthographic(8.0)), 32)
        });
        assert!(near.mean() > 0.02);
        far.assert_like(&near, 0.002);
    });
}

#[test]
fn air_that_takes_no_light_runs_no_pass_for_it() {
    let mut set = colonnade(&mut Dice::new(3), 0.0);
    let camera = Camera::looking_at([0.0, 2.0, 10.0], Vec3::ZERO);
    in_studio(|studio| {
        let mut air_passes = |set: &Set| {
            studio.draw(set, camera, 8);
            let names = studio.stats().passes.iter().map(|pass| pass.name);
            names.filter(|name| name.starts_with("air ") || *name == "depth bounds").count()
        };
        assert_eq!(air_passes(&set), 4);
        set.edit_default_zone(|zone| zone.look.haze = Some(Haze::new(Vec3::ONE, 0.1)));
        assert_eq!(air_passes(&set), 0);
    });
}
