//! All the geometry of a zone. Other code asks these two types, and does no arithmetic on a box.
//!
//! `zone_shape.glsl` is the GPU's side, and also crosses a shape with a ray.

use glam::{Affine3A, DMat3, DVec3, Mat3, Vec3};

use super::{
    obb::{Obb, Point},
    smoothstep,
};
use crate::scene::{Aabb, Zone};

/// Metres past a face that still count as inside. Far from the origin it widens to two ulp.
const FACE_TOLERANCE: f64 = 1e-4;

/// The region that a zone fills, which decides zoning, haze and shelter.
#[derive(Debug, Clone, PartialEq)]
pub struct ZoneShape {
    pub bounds: ZoneBox,
    blend: f32,
}

impl ZoneShape {
    pub fn of(zone: &Zone) -> Self {
        Self { bounds: ZoneBox::of(zone), blend: zone.blend }
    }

    /// Cubic metres, without the faces' tolerance.
    pub fn volume(zone: &Zone) -> f32 {
        let size = zone.bounds.max.as_dvec3() - zone.bounds.min.as_dvec3();
        (size * zone.transform.scale.as_dvec3()).element_product().abs() as f32
    }

    pub fn holds(&self, point: Point) -> bool {
        self.bounds.past_faces(point).max_element() <= 0.0
    }

    /// 1 inside, and 0 from `blend` metres outside.
    pub fn weight(&self, point: Point) -> f32 {
        // `1 - smoothstep`, computed from the outer edge so that small weights do not round to 0.
        let fade = |past: f32| smoothstep(0.0, self.blend, self.blend - past);
        self.bounds.past_faces(point).map(fade).element_product()
    }

    /// The separating axis test, on the cross product of each two of the boxes' six edges.
    pub fn touches(&self, obb: &Obb) -> bool {
        let center = self.bounds.local(obb.center);
        let [a, b, c] = obb.half_edges.map(|edge| self.bounds.along_axes(edge));
        let [to_min, to_max] = [self.bounds.min - center, self.bounds.max - center];
        let separates = |axis: Vec3| {
            let radius = axis.dot(a).abs() + axis.dot(b).abs() + axis.dot(c).abs();
            let [low, high] = [axis * to_min, axis * to_max];
            low.min(high).element_sum() > radius || low.max(high).element_sum() < -radius
        };
        let edges = [Vec3::X, Vec3::Y, Vec3::Z, a, b, c];
        !(0..6).any(|i| (0..i).any(|j| separates(edges[i].cross(edges[j]))))
    }

    /// World bounds of every point that has any weight, with a margin for rounding.
    pub fn reach(&self) -> Aabb {
        let ZoneBox { origin, min, max, .. } = self.bounds;
        let world = self.bounds.obb(min - self.blend, max + self.blend).world_bounds();
        let slack = world.min.abs().max(world.max.abs()).max(origin.abs()) * 1e-6 + 1e-3;
        Aabb::new(world.min - slack, world.max + slack)
    }

    /// False only if no point of a world-aligned cube has any weight.
    pub fn may_reach_cube(&self, center: Vec3, side: f32) -> bool {
        let ZoneBox { origin, axes, min, max } = &self.bounds;
        let slack = (center.abs().max(origin.abs()).max_element() + side) * 1e-5;
        let radius = Vec3::from_array(axes.map(|axis| axis.abs().element_sum())) * side / 2.0;
        let local = self.bounds.local(center.into());
        let reach = radius + self.blend + slack;
        (local + reach).cmpge(*min).all() && (local - reach).cmple(*max).all()
    }
}

/// A zone's bounding box, which carries its gradient, 3D texture and parallax.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ZoneBox {
    pub origin: Vec3,
    /// The zone's own x, y and z, of unit length, and reversed where its scale is negative.
    pub axes: [Vec3; 3],
    /// Metres along the axes from the origin, with the faces' tolerance.
    pub min: Vec3,
    pub max: Vec3,
}

impl ZoneBox {
    fn of(zone: &Zone) -> Self {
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
        }
    }

    /// 0 to 1 across the box along each axis, clamped at its faces.
    pub fn fraction(&self, point: Point) -> Vec3 {
        ((self.local(point) - self.min) / (self.max - self.min)).clamp(Vec3::ZERO, Vec3::ONE)
    }

    /// A slab over each z face, min and then max, that reaches `depth` metres to either side of it
    /// and stops `margin` metres short of its edges. An infinite margin leaves only its centre.
    pub fn z_faces(&self, depth: f32, margin: f32) -> [Obb; 2] {
        let half = ((self.max - self.min) / 2.0 - margin).max(Vec3::ZERO).with_z(depth);
        [self.min.z, self.max.z].map(|z| {
            let center = ((self.min + self.max) / 2.0).with_z(z);
            self.obb(center - half, center + half)
        })
    }

    /// The shaders round in this same order, so both sides agree on points at a face.
    fn local(&self, point: Point) -> Vec3 {
        self.along_axes((point.anchor - self.origin) + point.offset)
    }

    fn along_axes(&self, vector: Vec3) -> Vec3 {
        Vec3::from_array(self.axes.map(|axis| axis.dot(vector)))
    }

    fn past_faces(&self, point: Point) -> Vec3 {
        let local = self.local(point);
        (self.min - local).max(local - self.max)
    }

    /// The part of the box's space from `min` to `max`.
    fn obb(&self, min: Vec3, max: Vec3) -> Obb {
        let [x, y, z] = self.axes;
        let transform = Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), self.origin);
        Obb::new(&transform, Aabb { min, max })
    }
}

fn two_ulp(magnitude: f64) -> f64 {
    let magnitude = magnitude as f32;
    2.0 * f64::from(magnitude.next_up() - magnitude)
}
