//! A zone's box in the world, its rank, and the tests that put things inside it.

use std::cmp::Reverse;

use glam::{Affine3A, DMat3, DVec3, Mat3, Vec3};

use super::smoothstep;
use crate::scene::{Aabb, Object, Scene, Zone};

/// Metres past a face that still count as inside, where two ulp are less.
const FACE_TOLERANCE: f64 = 1e-4;

/// Sorts the best zone first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub priority: Reverse<i32>,
    /// The bits of an `f32` that is not negative, which sort as it does.
    pub volume: u32,
    pub serial: u64,
}

impl Rank {
    pub fn of(zone: &Zone, serial: u64) -> Self {
        let size = zone.bounds.max.as_dvec3() - zone.bounds.min.as_dvec3();
        let volume = (size * zone.transform.scale.as_dvec3()).element_product().abs() as f32;
        Self { priority: Reverse(zone.priority), volume: volume.to_bits(), serial }
    }
}

/// A point as a world position plus a short step, so that the step keeps its precision far from
/// the origin.
#[derive(Debug, Clone, Copy)]
pub struct Point {
    pub anchor: Vec3,
    pub offset: Vec3,
}

impl Point {
    pub fn world(self) -> Vec3 {
        self.anchor + self.offset
    }
}

impl From<Vec3> for Point {
    fn from(anchor: Vec3) -> Self {
        Self { anchor, offset: Vec3::ZERO }
    }
}

/// An object's oriented bounds. Its edges may be sheared or of no length.
#[derive(Debug, Clone, Copy)]
pub struct Obb {
    pub center: Point,
    /// From the centre to three faces.
    pub half_edges: [Vec3; 3],
}

impl Obb {
    pub fn new(transform: &Affine3A, bounds: Aabb) -> Self {
        let Mat3 { x_axis, y_axis, z_axis } = transform.matrix3.into();
        let (center, half) = (bounds.center(), bounds.size() / 2.0);
        let offset = x_axis * center.x + y_axis * center.y + z_axis * center.z;
        Self {
            center: Point { anchor: transform.translation.into(), offset },
            half_edges: [x_axis * half.x, y_axis * half.y, z_axis * half.z],
        }
    }

    pub fn world_bounds(&self) -> Aabb {
        let half: Vec3 = self.half_edges.iter().map(|edge| edge.abs()).sum();
        Aabb::new(self.center.world() - half, self.center.world() + half)
    }
}

impl Scene {
    /// The box by which an object is zoned and hidden: its group's, or else its own.
    pub(crate) fn zoning_box(&self, slot: u32, object: &Object) -> Obb {
        match object.group.map(|group| &self.groups[group]) {
            Some(group) => Obb::new(&group.transform, group.bounds),
            None => Obb::new(&object.transform, self.bounds_of(slot, object)),
        }
    }
}

/// Metres along three unit axes from an origin. The face tolerance is already in `min` and `max`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ZoneBox {
    pub origin: Vec3,
    /// The zone's own x, y and z, reversed where its scale is negative.
    pub axes: [Vec3; 3],
    pub min: Vec3,
    pub max: Vec3,
    pub blend: f32,
}

impl ZoneBox {
    pub fn of(zone: &Zone) -> Self {
        let scale = zone.transform.scale.as_dvec3();
        let rotation = DMat3::from_quat(zone.transform.rotation.as_dquat().normalize());
        // An `f32` quarter turn is a few ulp off square, which would tilt a long face by more
        // than the tolerance.
        let squared =
            |axis: DVec3| DVec3::select(axis.abs().cmplt(DVec3::splat(3e-7)), DVec3::ZERO, axis);
        let axes = [0, 1, 2].map(|i| squared(rotation.col(i)) * scale[i].signum());
        let origin = zone.transform.position.as_dvec3();
        let [min, max] = [zone.bounds.min, zone.bounds.max].map(|c| c.as_dvec3() * scale.abs());

        let farthest = min.abs().max(max.abs());
        let tolerance = |face: DVec3, i: usize| {
            let across = |j: usize| axes[j % 3].abs() * farthest[j % 3];
            let reach = (origin + axes[i] * face[i]).abs() + across(i + 1) + across(i + 2);
            axes[i].abs().dot(reach.max(origin.abs()).map(two_ulp)).max(FACE_TOLERANCE)
        };
        let tolerances = |face: DVec3| DVec3::from_array([0, 1, 2].map(|i| tolerance(face, i)));
        Self {
            origin: zone.transform.position,
            axes: axes.map(|axis| axis.as_vec3()),
            min: (min - tolerances(min)).as_vec3(),
            max: (max + tolerances(max)).as_vec3(),
            blend: zone.blend,
        }
    }

    /// The shaders round in this same order, so both sides agree on points at a face.
    pub fn local(&self, point: Point) -> Vec3 {
        self.along_axes((point.anchor - self.origin) + point.offset)
    }

    pub fn along_axes(&self, vector: Vec3) -> Vec3 {
        Vec3::from_array(self.axes.map(|axis| axis.dot(vector)))
    }

    /// 0 to 1 across the box along each axis, held at its faces.
    pub fn fraction(&self, point: Point) -> Vec3 {
        ((self.local(point) - self.min) / (self.max - self.min)).clamp(Vec3::ZERO, Vec3::ONE)
    }

    pub fn holds(&self, point: Point) -> bool {
        self.past_faces(point).max_element() <= 0.0
    }

    /// 1 inside, and 0 from `blend` metres outside.
    pub fn weight(&self, point: Point) -> f32 {
        // From the far end, where `1 - smoothstep` would round a faint layer away.
        let fade = |past: f32| smoothstep(0.0, self.blend, self.blend - past);
        self.past_faces(point).map(fade).element_product()
    }

    fn past_faces(&self, point: Point) -> Vec3 {
        let local = self.local(point);
        (self.min - local).max(local - self.max)
    }

    /// Exact: two boxes are apart only along the cross product of some two of their six edges.
    pub fn touches(&self, solid: &Obb) -> bool {
        let center = self.local(solid.center);
        let [a, b, c] = solid.half_edges.map(|edge| self.along_axes(edge));
        let (to_min, to_max) = (self.min - center, self.max - center);
        let separates = |axis: Vec3| {
            let radius = axis.dot(a).abs() + axis.dot(b).abs() + axis.dot(c).abs();
            let (low, high) = (axis * to_min, axis * to_max);
            low.min(high).element_sum() > radius || low.max(high).element_sum() < -radius
        };
        let edges = [Vec3::X, Vec3::Y, Vec3::Z, a, b, c];
        !(0..6).any(|i| (0..i).any(|j| separates(edges[i].cross(edges[j]))))
    }

    /// The part of the box's space from `min` to `max`, as a solid in the world.
    pub fn solid(&self, min: Vec3, max: Vec3) -> Obb {
        let [x, y, z] = self.axes;
        let transform = Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), self.origin);
        Obb::new(&transform, Aabb { min, max })
    }

    /// Holds every point that has any weight, and more, to cover rounding.
    pub fn reach(&self) -> Aabb {
        let bounds = self.solid(self.min - self.blend, self.max + self.blend).world_bounds();
        let slack = bounds.min.abs().max(bounds.max.abs()).max(self.origin.abs()) * 1e-6 + 1e-3;
        Aabb::new(bounds.min - slack, bounds.max + slack)
    }
}

fn two_ulp(magnitude: f64) -> f64 {
    let magnitude = magnitude as f32;
    2.0 * f64::from(magnitude.next_up() - magnitude)
}
