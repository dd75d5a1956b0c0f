//! Haze is the exact integral along each ray.

use zonelight::{
    Camera, Fog, Haze, Look, Projection, Transform, Zone,
    glam::{Vec3, Vec3Swizzles},
};

use crate::kit::{
    brute::Ranked,
    dice::Dice,
    picture::{Studio, in_studio},
    set::Set,
};

const FAR: f32 = 60.0;

/// Whatever lies behind the haze is white, whether it is the floor or the background.
fn hazy(haze: Haze) -> Look {
    Look::new(Vec3::ONE).with_fog(Fog::new(Vec3::ONE, FAR, FAR)).with_haze(haze)
}

fn misty_floor(density: f32) -> Set {
    let mut set = Set::new(1.0);
    set.edit_default_zone(|zone| zone.look = hazy(Haze::new([0.2, 0.3, 0.4], density)));
    set.floor(400.0);
    set
}

#[track_caller]
fn assert_exact(studio: &mut Studio<'_>, set: &Set, camera: Camera) {
    let ranked = Ranked::new(set, 1e-4);
    studio.draw(set, camera.with_far(FAR), 24).assert(0.004, |pixel| {
        let (origin, direction) = (pixel.origin, pixel.direction);
        let to_floor = if direction.y < 0.0 { origin.y / -direction.y } else { f32::MAX };
        let end = to_floor.min(FAR / direction.dot(camera.forward()));
        let shapes = ranked.zones.iter().map(|(.., shape)| shape);
        let faces = shapes.filter_map(|it| it.crossing(origin.as_dvec3(), direction.as_dvec3()));
        let mut cuts: Vec<_> = faces.flatten().map(|at| (at as f32).clamp(0.0, end)).collect();
        cuts.extend([0.0, end]);
        cuts.sort_by(f32::total_cmp);
        cuts.windows(2).rev().fold(Vec3::ONE, |behind, stretch| {
            let middle = origin + direction * (stretch[0] + stretch[1]) / 2.0;
            let own = ranked.holding(middle).find_map(|(_, zone)| zone.look.haze);
            let haze = own.or(set.default_zone().look.haze).unwrap();
            haze.color + (behind - haze.color) * (-haze.density * (stretch[1] - stretch[0])).exp()
        })
    });
}

#[test]
fn turned_and_nested_boxes_are_exact_in_perspective_and_orthographic_views() {
    let (mut set, mut dice) = (misty_floor(0.02), Dice::new(1));
    let zones: Vec<_> = (0..30)
        .map(|_| {
            let density = if dice.one_in(4) { Vec3::ZERO } else { dice.vec3(0.0..0.3) };
            let mut look = hazy(Haze::tinted(dice.vec3(0.0..1.0), density));
            look.haze.take_if(|_| dice.one_in(6));
            let transform = Transform::at(dice.vec3(-12.0..12.0)).with_rotation(dice.rotation());
            let zone = Zone::new(transform, dice.vec3(2.0..16.0)).with_look(look);
            set.put(zone.with_priority(dice.below(3) as i32))
        })
        .collect();
    in_studio(|studio| {
        for projection in [Projection::Perspective(1.2), Projection::Orthographic(10.0)].repeat(4) {
            let eye = dice.vec3(-15.0..15.0).xz().extend(dice.number(6.0..14.0)).xzy();
            let camera = Camera::looking_at(eye, dice.vec3(0.0..4.0)).with_projection(projection);
            assert_exact(studio, &set, camera);
            set.edit(dice.pick(&zones), |zone| zone.priority += 2).unwrap();
            set.edit(dice.pick(&zones), |zone| zone.enabled ^= true).unwrap();
        }
    });
}

#[test]
fn the_picture_is_continuous_as_the_eye_passes_a_face_an_edge_and_a_corner() {
    let mut set = misty_floor(0.02);
    let water = hazy(Haze::tinted([0.0, 0.2, 0.4], [0.5, 0.2, 0.1]));
    set.put(Zone::new(Transform::at([0.0, 5.0, 0.0]), [4.0; 3]).with_look(water));
    in_studio(|studio| {
        for outward in [Vec3::Y, Vec3::new(1.0, 1.0, 0.0), Vec3::ONE] {
            let [inside, on, outside] = [-1e-3, 0.0, 1e-3].map(|past: f32| {
                let eye = Vec3::new(0.0, 5.0, 0.0) + outward * (2.0 + past);
                let camera = Camera::looking_along(eye, Vec3::new(-1.0, 0.0, -1.0), Vec3::Y);
                assert_exact(studio, &set, camera);
                studio.draw(&set, camera.with_far(FAR), 8)
            });
            inside.assert_like(&on, 0.02);
            outside.assert_like(&on, 0.02);
        }
    });
}

#[test]
fn the_nearest_128_boxes_on_a_ray_count_and_the_statistics_tell_of_more() {
    let mut set = misty_floor(0.0);
    let add_panes = |set: &mut Set, panes: std::ops::Range<u32>| {
        for pane in panes {
            let look = hazy(Haze::new(Vec3::AXES[pane as usize % 3], 0.1));
            let center = Transform::at([0.0, 50.0, -1.0 - 0.375 * pane as f32]);
            set.put(Zone::new(center, [100.0, 100.0, 0.2]).with_look(look));
        }
    };
    let camera = Camera::looking_at([0.0, 50.0, 0.0], [0.0, 50.0, -1.0]);
    in_studio(|studio| {
        add_panes(&mut set, 0..128);
        assert_exact(studio, &set, camera);
        assert_eq!(studio.stats().haze_dropped, 0);

        add_panes(&mut set, 128..144);
        studio.draw(&set, camera.with_far(FAR), 4);
        assert_eq!(studio.stats().haze_dropped, 16);
    });
}
