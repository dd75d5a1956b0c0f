//! One handle: what it changes, where it is, and the track that it runs on.

use std::f32::consts::FRAC_PI_4;

use egui::Pos2;
use zonelight::glam::{Quat, Vec3};

use super::REACH;
use crate::view::{
    edit::tidy::Snap,
    lens::{Lens, distance_to_line},
    pick::Ray,
};

/// Points, whatever the distance.
const ARROW: f32 = 76.0;
const ARC_RADIUS: f32 = 54.0;
/// Radians to each side of an arc's knob.
const ARC_HALF_ANGLE: f32 = 0.6 * FRAC_PI_4;
const ARC_SEGMENTS: i32 = 8;
/// The sine of the least angle between a track and the line of sight. Below it, a small movement of
/// the pointer would throw the handle far.
const LEAST_SLANT: f32 = 0.12;

/// An axis is 0 for x, 1 for y and 2 for z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Grip {
    /// Along one of the world's axes.
    Move(usize),
    /// Over the level plane.
    Slide,
    /// About one of the world's axes.
    Turn(usize),
    /// A face of a zone's box, along the zone's own axis.
    Face {
        axis: usize,
        is_max: bool,
    },
    /// Of a prism, or an end of a wall.
    Corner(usize),
    /// Makes a corner in the side that starts at this one.
    Side(usize),
    Range,
    Cone,
}

#[derive(Debug, Clone, Copy)]
pub enum Track {
    Line {
        axis: Vec3,
    },
    Plane {
        normal: Vec3,
    },
    /// Dragged along its tangent, which works from any side.
    Arc {
        tangent: Vec3,
        radius: f32,
    },
}

#[derive(Debug, Clone)]
pub struct Handle {
    pub grip: Grip,
    pub knob: Vec3,
    /// Its vectors are of unit length.
    pub track: Track,
    /// Lines that can be held as well as the knob.
    pub stem: Vec<[Vec3; 2]>,
}

impl Handle {
    pub fn on_line(grip: Grip, knob: Vec3, axis: Vec3) -> Self {
        Self { grip, knob, track: Track::Line { axis }, stem: Vec::new() }
    }

    pub fn on_plane(grip: Grip, knob: Vec3, normal: Vec3) -> Self {
        Self { grip, knob, track: Track::Plane { normal }, stem: Vec::new() }
    }

    /// An arrow along each axis, and a knob where they meet.
    pub fn to_move(pivot: Vec3, lens: &Lens) -> impl Iterator<Item = Self> + use<> {
        let length = ARROW * lens.metres_per_point(pivot);
        let arrows = Vec3::AXES.into_iter().enumerate().map(move |(index, axis)| {
            let tip = pivot + axis * length;
            Self { stem: vec![[pivot, tip]], ..Self::on_line(Grip::Move(index), tip, axis) }
        });
        arrows.chain([Self::on_plane(Grip::Slide, pivot, Vec3::Y)])
    }

    /// An arc about each axis, between the other two arrows.
    pub fn to_turn(pivot: Vec3, lens: &Lens) -> impl Iterator<Item = Self> + use<> {
        let radius = ARC_RADIUS * lens.metres_per_point(pivot);
        Vec3::AXES.into_iter().enumerate().map(move |(index, axis)| {
            let outward = (Vec3::ONE - axis).normalize();
            let at = |step: i32| {
                let angle = ARC_HALF_ANGLE * (2.0 * step as f32 / ARC_SEGMENTS as f32 - 1.0);
                pivot + outward.rotate_axis(axis, angle) * radius
            };
            Self {
                grip: Grip::Turn(index),
                knob: pivot + outward * radius,
                track: Track::Arc { tangent: axis.cross(outward), radius },
                stem: (0..ARC_SEGMENTS).map(|step| [at(step), at(step + 1)]).collect(),
            }
        })
    }

    pub fn can_be_steered(&self, lens: &Lens) -> bool {
        let Some(point) = lens.point(self.knob) else { return false };
        let sight = lens.ray(point).direction();
        match self.track {
            Track::Line { axis } | Track::Arc { tangent: axis, .. } => {
                axis.cross(sight).length() >= LEAST_SLANT
            }
            // A room's far corners are seen at a low angle, and must still be held.
            Track::Plane { normal } => normal.dot(sight).abs() >= LEAST_SLANT / 4.0,
        }
    }

    pub fn track_under(&self, ray: Ray) -> Option<Vec3> {
        match self.track {
            Track::Line { axis } | Track::Arc { tangent: axis, .. } => {
                ray.beside_line(self.knob, axis)
            }
            Track::Plane { normal } => ray.on_plane(self.knob, normal),
        }
    }

    /// Metres along its line that a drag by `offset` goes.
    pub fn travel(&self, offset: Vec3) -> f32 {
        match self.track {
            Track::Line { axis } | Track::Arc { tangent: axis, .. } => offset.dot(axis),
            Track::Plane { .. } => offset.length(),
        }
    }

    /// What a drag by `offset` turns a thing by.
    pub fn turn(&self, offset: Vec3, snap: Snap) -> Quat {
        let (Grip::Turn(axis), Track::Arc { radius, .. }) = (self.grip, self.track) else {
            return Quat::IDENTITY;
        };
        let degrees = snap.degrees(self.travel(offset) / radius);
        Quat::from_axis_angle(Vec3::AXES[axis], degrees.to_radians())
    }

    /// `position`, moved by `offset` and snapped, along the axes that this handle moves on.
    pub fn moved(&self, position: Vec3, offset: Vec3, snap: Snap) -> Vec3 {
        let is_free = |axis| if let Grip::Move(own) = self.grip { axis == own } else { axis != 1 };
        Vec3::select([0, 1, 2].map(is_free).into(), snap.point(position + offset), position)
    }
}

/// The handle within reach of `point`. A knob wins over a stem.
pub fn nearest<'a>(handles: &'a [Handle], lens: &Lens, point: Pos2) -> Option<&'a Handle> {
    let to_knob = |handle: &Handle| Some(lens.point(handle.knob)?.distance(point));
    let to_stem = |handle: &Handle| {
        let lines = handle.stem.iter().filter_map(|&ends| lens.line(ends));
        lines.map(|line| distance_to_line(point, line)).reduce(f32::min)
    };
    let by = |distance: &dyn Fn(&Handle) -> Option<f32>| {
        let measured = handles.iter().filter_map(|handle| Some((handle, distance(handle)?)));
        let reached = measured.filter(|&(_, distance)| distance <= REACH);
        reached.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(handle, _)| handle)
    };
    by(&to_knob).or_else(|| by(&to_stem))
}
