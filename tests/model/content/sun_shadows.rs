//! The suns' cascades.

use std::f32::consts::PI;

use zonelight::{
    AlphaMode, Camera, Filter, Fog, Light, Object, Projection, Sampler, Scene, TextureMap,
    Transform,
    glam::{Quat, Vec2, Vec3, Vec3Swizzles, Vec4},
};

use crate::kit::{
    brute::Cuboid,
    picture::{Pixel, ball_from, clearly, from_above, in_studio, white_if},
    set::{Set, matte},
};

const SLANT: Vec3 = Vec3::new(0.5, -1.0, 0.3);

/// It lights a level white floor to exactly 1.
fn sun(direction: Vec3) -> Light {
    Light::directional(direction).with_intensity(PI / -direction.normalize().y).with_shadows(true)
}

/// Whether no box of the scene stands between two points. Planes are left out.
pub fn sees(scene: &Scene, from: Vec3, to: Vec3) -> bool {
    !scene.iter::<Object>().any(|(id, object)| {
        let bounds = scene.bounds(id).unwrap();
        let shape = || Cuboid::new(object.transform.as_daffine3(), bounds);
        bounds.size().y > 0.0 && shape().cuts(from.as_dvec3(), to.as_dvec3())
    })
}

fn sunlit(scene: &Scene, direction: Vec3, point: Vec2) -> bool {
    let point = point.extend(0.0).xzy();
    sees(scene, point, point - direction * 1e3)
}

#[test]
fn surfaces_do_not_shadow_themselves_at_any_angle() {
    let mut set = Set::new(0.0);
    let (floor, light) = (set.floor(2000.0), set.put(sun(SLANT)));
    let camera = Camera::looking_at([0.0, 1.7, 0.0], [3.0, 0.0, -10.0]);
    in_studio(|studio| {
        for rise in [0.05, 0.2, 0.6, 1.0, 3.0, 100.0] {
            set.replace(light, sun(Vec3::new(0.8, -rise, 0.6))).unwrap();
            let picture = studio.draw(&set, camera, 64);
            picture.assert(0.02, |pixel| (pixel.direction.y < -0.008).then_some(Vec3::ONE));
        }
        set.remove(floor).unwrap();
        set.ball();
        set.replace(light, sun(SLANT).with_intensity(PI)).unwrap();
        let lambert = |normal: Vec3| Vec3::splat(normal.dot(-SLANT.normalize()).max(0.0));
        for axis in [Vec3::Y, Vec3::Z, Vec3::NEG_X] {
            let picture = studio.draw(&set, ball_from(axis).with_far(20.0), 48);
            picture.assert(0.03, |pixel| pixel.on_ball().map(lambert));
        }
    });
}

#[test]
fn casters_far_off_screen_throw_shadows_into_every_cascade() {
    let mut set = Set::new(0.0);
    set.floor(2000.0);
    set.put(sun(SLANT));
    for depth in [5.0, 9.0, 15.0, 27.0, 50.0, 83.0, 150.0] {
        set.block(Vec3::new(0.0, 0.0, -depth) - SLANT * 600.0, [0.5 * depth, 1.0, 0.3 * depth]);
    }
    let camera = Camera::looking_at([0.0, 3.0, 0.0], [0.0, 0.0, -8.0]);
    in_studio(|studio| {
        let picture = studio.draw(&set, camera, 128);
        picture.assert(0.02, |pixel| {
            let (point, lit) = (pixel.xz(), |point| sunlit(&set, SLANT, point));
            let in_range = pixel.direction.y < 0.0 && point.length() < 200.0;
            clearly(point, 0.035 * point.length(), lit).filter(|_| in_range).map(white_if)
        });
        assert_eq!(studio.stats().shadow_maps_drawn, 4);

        set.edit_settings(|settings| settings.shadow_distance = 2.0);
        let picture = studio.draw(&set, camera, 32);
        picture.assert(0.002, |pixel| (pixel.direction.y < -0.02).then_some(Vec3::ONE));
    });
}

#[test]
fn a_soft_edge_stays_still_as_the_camera_moves_and_turns() {
    for origin in [Vec3::ZERO, Vec3::new(8000.0, 0.0, -8000.0)] {
        let mut set = Set::new(0.0);
        set.block(origin - Vec3::Y * 0.5, [100.0, 1.0, 100.0]);
        set.put(sun(SLANT));
        set.block(origin - SLANT * 30.0, [1.3, 1.0, 0.9]);
        // A pixel is 1/16 m, which no cascade's texel divides.
        let camera = |pixels: u32, quarters: f32| {
            let above = Camera::looking_at(Vec3::Y, Vec3::ZERO).rotation;
            let eye = origin + Vec3::new(pixels as f32 / 16.0, 12.0, 0.0);
            Camera::new(eye, Quat::from_rotation_y(quarters * PI / 2.0) * above)
                .with_projection(Projection::Perspective(2.0 * (2f32 / 12.0).atan()))
        };
        in_studio(|studio| {
            let first = studio.draw(&set, camera(0, 0.0), 64);
            assert!(first.greens().filter(|lit| (0.1..0.9).contains(lit)).count() > 30);
            for pixels in [1, 2, 7] {
                studio.draw(&set, camera(pixels, 0.0), 64).assert(0.02, |pixel| {
                    (pixel.place.x + pixels < 64)
                        .then(|| first.at([pixel.place.x + pixels, pixel.place.y]))
                });
            }
            let turned = studio.draw(&set, camera(0, 1.0), 64);
            turned.assert(0.02, |pixel| first.at([pixel.place.y, 63 - pixel.place.x]));
        });
    }
}

#[test]
fn each_of_several_suns_has_its_own_shadows() {
    let mut set = Set::new(0.0);
    set.floor(100.0);
    set.block(Vec3::Y * 25.0, [4.0, 1.0, 4.0]);
    let directions = [Vec3::new(0.1, -1.0, 0.0), Vec3::NEG_Y, Vec3::new(-0.1, -1.0, 0.1)];
    for (channel, direction) in directions.into_iter().enumerate() {
        set.put(sun(direction).with_color(Vec3::AXES[channel]).with_shadows(channel != 1));
    }
    in_studio(|studio| {
        studio.draw(&set, from_above([0.0; 2], 12.0), 32).assert(0.01, |pixel| {
            clearly(pixel.xz(), 0.2, |point| {
                let [red, _, blue] = directions.map(|way| f32::from(sunlit(&set, way, point)));
                Vec3::new(red, 1.0, blue)
            })
        });
    });
}

#[test]
fn alpha_cuts_a_shadow_and_blended_surfaces_cast_none() {
    let mut set = Set::new(0.0);
    set.floor(100.0);
    set.put(sun(Vec3::NEG_Y));
    let half_clear = set.texture(2, &[Vec4::ZERO, Vec4::ONE]);
    let sharp = Sampler::default().with_magnify(Filter::Nearest).with_mipmaps(None);
    let leaves = matte(Vec3::ONE).with_color_map(TextureMap::from(half_clear).with_sampler(sharp));
    let material = set.put(leaves);
    let canopy = Transform::at(Vec3::Y * 25.0).with_scale([10.0; 3]);
    let canopy = set.put(Object::new(set.plane, material, canopy));
    in_studio(|studio| {
        let mut halves = |set: &Set| {
            let picture = studio.draw(set, from_above([0.0; 2], 8.0), 2);
            [0, 1].map(|x| picture.at([x, 0]).y.round())
        };
        for (mode, want) in [
            (AlphaMode::Mask, [1.0, 0.0]),
            (AlphaMode::Blend, [1.0, 1.0]),
            (AlphaMode::Additive, [1.0, 1.0]),
            (AlphaMode::Opaque, [0.0, 0.0]),
        ] {
            set.replace(material, leaves.with_alpha_mode(mode)).unwrap();
            assert_eq!(halves(&set), want, "{mode:?}");
        }
        set.edit(canopy, |canopy| canopy.cast_shadows = false).unwrap();
        assert_eq!(halves(&set), [1.0, 1.0]);
    });
}

#[test]
fn sliding_an_orthographic_camera_along_its_axis_leaves_the_shadows_alone() {
    let mut set = Set::new(0.0);
    set.put(sun(SLANT));
    set.edit_default_zone(|zone| zone.look.fog = Fog::new(Vec3::ZERO, 2900.0, 3000.0));
    set.floor(400.0);
    set.block([0.0, 1.0, 0.0], [1.0, 2.0, 1.0]);
    // Out of view, and nearer the camera than anything in it.
    set.block([-150.0, 200.0, 150.0], [4.0, 400.0, 4.0]);
    in_studio(|studio| {
        for axis in [Vec3::ONE.normalize(), Vec3::new(0.0, 0.3, 1.0).normalize(), Vec3::Y] {
            let mut from = |distance: f32| {
                let camera = Camera::looking_at(axis * distance, Vec3::ZERO).with_far(3000.0);
                studio.draw(&set, camera.with_projection(Projection::Orthographic(6.0)), 48)
            };
            let near = from(30.0);
            assert!(near.greens().filter(|&green| green < 0.1).count() > 20);
            for distance in [300.0, 2000.0] {
                let far = from(distance);
                let differs = |pixel: &&Pixel| (pixel.color - near.at(pixel.place)).length() > 0.1;
                assert!(
                    far.pixels.iter().filter(differs).count() <= 2,
                    "from {distance} m along {axis}"
                );
            }
        }
    });
}

#[test]
fn a_cascade_is_kept_while_nothing_in_it_changes() {
    let mut set = Set::new(0.0);
    set.floor(2000.0);
    let light = set.put(sun(Vec3::NEG_Y));
    let [near, far] =
        [3.0, 150.0].map(|depth| set.block([0.0, 1.0, -depth], Vec3::splat(depth / 5.0)));
    set.block([0.0, -50.0, 0.0], Vec3::ONE);
    let mut camera = Camera::looking_at([0.0, 3.0, 0.0], [0.0, 0.0, -8.0]);
    in_studio(|studio| {
        let mut drawn = |set: &Set, camera| {
            let picture = studio.draw(set, camera, 48);
            (picture, studio.stats().shadow_maps_drawn)
        };
        assert_eq!(drawn(&set, camera).1, 4);
        set.edit(light, |sun| sun.intensity *= 2.0).unwrap();
        set.block([0.0, 1.0, 500.0], Vec3::ONE);
        assert_eq!(drawn(&set, camera).1, 0);
        for block in [near, far] {
            set.edit(block, |block| block.transform.translation.x += 1.0).unwrap();
            assert_eq!(drawn(&set, camera).1, 1);
        }
        let (kept, _) = drawn(&set, camera);

        camera.position.x += 1.0;
        assert_eq!(drawn(&set, camera).1, 4);
        camera.position.x -= 1.0;
        drawn(&set, camera).0.assert_like(&kept, 0.0);
    });
}
