//! Lit air neither flickers nor trails.

use zonelight::{Camera, Light, glam::Vec3};

use super::lit::in_haze;
use crate::kit::{
    picture::{Picture, in_studio},
    set::Set,
};

/// Walks 1 cm a frame along -z. Light may rise and fall, even round a corner, as at the face of a
/// shaft. A pop or a flicker bends one way and at once the other, which this holds to a wobble
/// of 1% either way, at the pixel's brightest: about one step of an 8-bit picture.
#[track_caller]
fn assert_smooth(set: &Set, from: Vec3, ahead: Vec3) {
    in_studio(|studio| {
        let frame = |step: u32| {
            let eye = from - Vec3::Z * 0.01 * step as f32;
            studio.draw(set, Camera::looking_at(eye, eye + ahead).with_far(30.0), 48)
        };
        let frames: Vec<Picture> = (0..80).map(frame).collect();
        for pixel in &frames[0].pixels {
            let lights: Vec<_> = frames.iter().map(|frame| frame.at(pixel.place).y).collect();
            let allowed = 4.0 * 0.01 * lights.iter().copied().fold(0.0, f32::max) + 0.001;
            for [a, b, c, d] in lights.array_windows() {
                let [first, second] = [a - 2.0 * b + c, b - 2.0 * c + d];
                let pop = if first * second < 0.0 { first.abs().min(second.abs()) } else { 0.0 };
                assert!(pop <= allowed, "{:?} at {}", [a, b, c, d], pixel.place);
            }
        }
        assert!(frames[40].mean() > 0.02 && frames[0].difference(&frames[79]) > 0.02);
    });
}

#[test]
fn passing_a_lamp_changes_the_picture_by_small_steps() {
    let mut set = in_haze(0.05, 0.4);
    set.put(Light::point([0.0, 0.0, -0.4]).with_intensity(20.0).with_shadows(true));
    assert_smooth(&set, Vec3::new(0.3, 0.0, 0.0), Vec3::new(-0.5, 0.0, -1.0));
}

#[test]
fn crossing_a_shaft_changes_the_picture_by_small_steps() {
    let mut set = in_haze(0.08, 0.4);
    // A roof, out of sight, with a slit from z = -0.6 to -0.2.
    for z in [49.8, -50.6] {
        set.block([0.0, 9.0, z], [100.0, 0.2, 100.0]);
    }
    set.put(Light::directional([0.2, -1.0, 0.0]).with_intensity(200.0).with_shadows(true));
    assert_smooth(&set, Vec3::ZERO, Vec3::new(0.0, -0.8, -1.0));
}

#[test]
fn a_torch_leaves_no_trail() {
    let mut set = in_haze(0.05, 0.4);
    set.block([0.0, 0.0, -6.0], [1.0, 4.0, 1.0]);
    let torch = Light::spot([2.0, 0.0, -2.0], Vec3::NEG_Z).with_intensity(200.0).with_shadows(true);
    let torch = set.put(torch);
    let camera = Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z).with_far(30.0);
    in_studio(|studio| {
        let first = studio.draw(&set, camera, 32);
        set.edit(torch, |torch| torch.position.x = -2.0).unwrap();
        assert!(studio.draw(&set, camera, 32).difference(&first) > 0.05);
        set.edit(torch, |torch| torch.position.x = 2.0).unwrap();
        studio.draw(&set, camera, 32).assert_like(&first, 0.0);
    });
}
