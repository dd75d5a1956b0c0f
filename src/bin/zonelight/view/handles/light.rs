//! A light's handles.

use std::f32::consts::TAU;

use zonelight::{Light, LightKind, glam::Vec3};

use super::grip::{Grip, Handle};
use crate::view::{
    edit::tidy::{self, Snap},
    lens::Lens,
};

const CIRCLE_SIDES: u32 = 40;
/// Points. The length of a sun's ray, and of the cone of a spot whose range is endless.
const BEAM: f32 = 130.0;
/// Metres.
const LEAST_RANGE: f32 = 0.05;

/// A sun has no place, so its handles stay in the middle of the picture.
fn place(light: &Light, lens: &Lens) -> Vec3 {
    let Lens { camera, .. } = lens;
    match light.kind {
        LightKind::Directional => {
            camera.position + camera.forward() * camera.near.midpoint(camera.far)
        }
        _ => light.position,
    }
}

fn reach(light: &Light, lens: &Lens) -> f32 {
    let has_range = light.kind != LightKind::Directional && light.range.is_finite();
    if has_range { light.range } else { BEAM * lens.metres_per_point(place(light, lens)) }
}

/// A point of a spot's outer cone, as a unit vector from the light, `around` radians about its axis.
fn on_cone(light: &Light, around: f32) -> Vec3 {
    let axis = light.direction.normalize();
    axis.rotate_axis(axis.any_orthonormal_vector().rotate_axis(axis, around), light.cone[1])
}

pub fn outline(light: &Light, lens: &Lens) -> Vec<[Vec3; 2]> {
    let (place, reach) = (place(light, lens), reach(light, lens));
    let angles = (0..CIRCLE_SIDES)
        .map(|side| [side, side + 1].map(|it| it as f32 * TAU / CIRCLE_SIDES as f32));
    let beam = [place, place + light.direction.normalize() * reach];
    match light.kind {
        LightKind::Directional => vec![beam],
        LightKind::Spot => {
            let rim = angles.map(|ends| ends.map(|around| place + on_cone(light, around) * reach));
            let ribs = rim.clone().step_by(CIRCLE_SIDES as usize / 4).map(|[end, _]| [place, end]);
            rim.chain(ribs).chain([beam]).collect()
        }
        _ => {
            let on_rim = |angle: f32| lens.camera.rotation * Vec3::X.rotate_z(angle) * reach;
            let rim = angles.map(|ends| ends.map(|angle| place + on_rim(angle)));
            rim.filter(|_| light.range.is_finite()).collect()
        }
    }
}

pub fn handles(light: &Light, lens: &Lens) -> Vec<Handle> {
    let (place, reach, mut handles) = (place(light, lens), reach(light, lens), Vec::new());
    if light.kind != LightKind::Point {
        handles.extend(Handle::to_turn(place, lens));
    }
    if light.kind == LightKind::Directional {
        return handles;
    }
    handles.extend(Handle::to_move(place, lens));
    let mut outward = lens.camera.rotation * Vec3::NEG_X;
    if light.kind == LightKind::Spot {
        outward = light.direction.normalize();
        let rib = on_cone(light, 0.0);
        let widening = outward.cross(rib).cross(rib).normalize_or(outward.any_orthonormal_vector());
        handles.push(Handle::on_line(Grip::Cone, place + rib * reach, widening));
    }
    if light.range.is_finite() {
        handles.push(Handle::on_line(Grip::Range, place + outward * reach, outward));
    }
    handles
}

pub fn dragged(mut light: Light, handle: &Handle, offset: Vec3, snap: Snap) -> Light {
    match handle.grip {
        Grip::Move(_) | Grip::Slide => light.position = handle.moved(light.position, offset, snap),
        Grip::Turn(_) => {
            let turned = handle.turn(offset, snap) * light.direction.normalize();
            light.direction = turned.map(|part| tidy::rounded(part, 1e3));
        }
        Grip::Range => {
            light.range = snap.length(light.range + handle.travel(offset)).max(LEAST_RANGE)
        }
        Grip::Cone => {
            let [inner, outer] = light.cone;
            let wider = (handle.travel(offset) / handle.knob.distance(light.position)).atan();
            let degrees = snap.degrees(outer + wider).clamp(1.0, 90.0);
            let inner_degrees = Snap::FINE.degrees(degrees.to_radians() * inner / outer);
            light.cone = [inner_degrees, degrees].map(f32::to_radians);
        }
        Grip::Face { .. } | Grip::Corner(_) | Grip::Side(_) => {}
    }
    light
}
