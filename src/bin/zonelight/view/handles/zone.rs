//! A zone's handles.

use zonelight::{
    Aabb, Prism, Zone, ZoneShape,
    glam::{Affine3A, Vec2, Vec3, Vec3Swizzles},
};

use super::grip::{Grip, Handle};
use crate::{
    Result,
    view::{
        edit::tidy::{self, Snap},
        lens::Lens,
    },
};

/// Metres. A face stops this short of the one across from it.
const LEAST_SIDE: f32 = 0.05;
/// Points. A shorter side has no room for a handle between its corners.
const LEAST_SPLIT_SIDE: f32 = 48.0;

pub fn outline(zone: &Zone) -> Vec<[Vec3; 2]> {
    let (world, mut lines) = (Affine3A::from(zone.transform), Vec::new());
    zone.wireframe(|ends| lines.push(ends.map(|end| world.transform_point3(end))));
    lines
}

pub fn handles(zone: &Zone, lens: &Lens) -> Vec<Handle> {
    let (world, pivot) = (Affine3A::from(zone.transform), pivot(zone));
    let own_axis = |axis: usize| world.transform_vector3(Vec3::AXES[axis]).normalize();
    let mut handles: Vec<_> =
        Handle::to_move(pivot, lens).chain(Handle::to_turn(pivot, lens)).collect();

    let sized_axes = if matches!(zone.shape, ZoneShape::Prism(_)) { 1..2 } else { 0..3 };
    for (axis, is_max) in sized_axes.flat_map(|axis| [(axis, false), (axis, true)]) {
        let mut middle = zone.bounds.center();
        middle[axis] = if is_max { zone.bounds.max[axis] } else { zone.bounds.min[axis] };
        let knob = world.transform_point3(middle);
        handles.push(Handle::on_line(Grip::Face { axis, is_max }, knob, own_axis(axis)));
    }

    let ZoneShape::Prism(prism) = &zone.shape else { return handles };
    let (points, up) = (prism.points(), own_axis(1));
    let on_floor =
        |point: Vec2| world.transform_point3(Vec3::new(point.x, zone.bounds.min.y, point.y));
    for (index, &point) in points.iter().enumerate() {
        let [corner, next] = [point, points[(index + 1) % points.len()]].map(on_floor);
        handles.push(Handle::on_plane(Grip::Corner(index), corner, up));
        if lens.line([corner, next]).is_some_and(|[a, b]| a.distance(b) >= LEAST_SPLIT_SIDE) {
            handles.push(Handle::on_plane(Grip::Side(index), corner.midpoint(next), up));
        }
    }
    handles
}

pub fn dragged(start: &Zone, handle: &Handle, offset: Vec3, snap: Snap) -> Result<Zone> {
    let mut zone = start.clone();
    let transform = &mut zone.transform;
    let own_offset = Affine3A::from(*transform).inverse().transform_vector3(offset);
    match handle.grip {
        Grip::Move(_) | Grip::Slide => {
            transform.position = handle.moved(transform.position, offset, snap);
        }
        Grip::Turn(_) => {
            let (turn, pivot) = (handle.turn(offset, snap), pivot(start));
            transform.rotation = tidy::rotation_of(tidy::degrees_of(turn * transform.rotation));
            transform.position = tidy::cleaned(pivot + turn * (transform.position - pivot));
        }
        Grip::Face { axis, is_max } => {
            let outward = if is_max { 1.0 } else { -1.0 } * handle.travel(offset);
            let metres = start.bounds.size()[axis] * transform.scale[axis].abs();
            let wanted = snap.length(metres + outward).max(LEAST_SIDE);
            zone = resized(start, axis, is_max, wanted)?;
        }
        Grip::Corner(index) => {
            zone = with_corners(start, |corners| {
                corners[index] = snap.plan_point(corners[index] + own_offset.xz());
            })?;
        }
        Grip::Side(index) => {
            zone = with_corners(start, |corners| {
                let middle = corners[index].midpoint(corners[(index + 1) % corners.len()]);
                corners.insert(index + 1, snap.plan_point(middle + own_offset.xz()));
            })?;
        }
        Grip::Range | Grip::Cone => {}
    }
    Ok(zone)
}

pub fn without_corner(zone: &Zone, index: usize) -> Result<Zone> {
    with_corners(zone, |corners| {
        corners.remove(index);
    })
}

fn pivot(zone: &Zone) -> Vec3 {
    Affine3A::from(zone.transform).transform_point3(zone.bounds.center())
}

/// Moves one face until the zone is `metres` across. The face across from it stays.
fn resized(start: &Zone, axis: usize, is_max: bool, metres: f32) -> Result<Zone> {
    let (mut zone, Aabb { mut min, mut max }) = (start.clone(), start.bounds);
    let length = metres / start.transform.scale[axis].abs();
    match is_max {
        true => max[axis] = tidy::cleaned(min + length)[axis],
        false => min[axis] = tidy::cleaned(max - length)[axis],
    }
    let bounds = Aabb::new(min, max);
    match &start.shape {
        ZoneShape::Prism(prism) => {
            zone = zone.with_shape(Prism::new(prism.points().iter().copied(), [min.y, max.y])?);
        }
        ZoneShape::Hull(_) => {
            let stretch = length / start.bounds.size()[axis];
            zone.transform.scale[axis] = tidy::cleaned(start.transform.scale * stretch)[axis];
            move_pivot_to(&mut zone, start, bounds.center());
        }
        // It stays centred, and so keeps its `size` key.
        _ if start.bounds.center() == Vec3::ZERO => {
            zone.bounds = Aabb::centered(tidy::cleaned(bounds.size()));
            move_pivot_to(&mut zone, start, bounds.center());
        }
        _ => zone.bounds = bounds,
    }
    Ok(recentred(zone, start))
}

/// `point` is in the space of `start`.
fn move_pivot_to(zone: &mut Zone, start: &Zone, point: Vec3) {
    let way = Affine3A::from(start.transform).transform_point3(point) - pivot(zone);
    zone.transform.position = tidy::cleaned(zone.transform.position + way);
}

fn with_corners(zone: &Zone, change: impl FnOnce(&mut Vec<Vec2>)) -> Result<Zone> {
    let ZoneShape::Prism(prism) = &zone.shape else { return Ok(zone.clone()) };
    let mut corners = prism.points().to_vec();
    change(&mut corners);
    Ok(recentred(zone.clone().with_shape(Prism::new(corners, prism.heights())?), zone))
}

/// A capture that was taken from the centre stays at the centre.
fn recentred(mut zone: Zone, start: &Zone) -> Zone {
    if start.capture_at == Some(start.bounds.center()) {
        zone.capture_at = Some(zone.bounds.center());
    }
    zone
}
