//! A zone's bounding box, placed in the world.

use glam::{Affine3A, DMat3, DVec3, Mat3, Vec3};

use super::obb::{Obb, Point};
use crate::scene::{Aabb, Zone};

/// Metres past a face that still count as inside. Far from the origin it widens to two ulp.
const FACE_TOLERANCE: f64 = 1e-4;

/// A zone's bounding box, which carries its gradient, 3D texture and parallax.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ZoneBox {
    pub origin: Vec3,
    /// The zone's own x, y and z, of unit length, and reversed where its scale is negative.
    pub axes: [Vec3; 3],
    /// Metres along the axes from the origin, with the faces' tolerance.
    pub min: Vec3,
    pub max: Vec3,
    /// The widest of those tolerances, for faces that are not the box's.
    pub tolerance: f32,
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
        let [below, above] = [min, max].map(tolerances);
        Self {
            origin: zone.transform.position,
            axes: axes.map(|axis| axis.as_vec3()),
            min: (min - below).as_vec3(),
            max: (max + above).as_vec3(),
            tolerance: below.max(above).max_element() as f32,
        }
    }

    pub fn center(&self) -> Point {
        self.obb(self.min, self.max).center
    }

    /// The world y of the point that lies `metres` along its own y from its origin.
    pub fn world_y(&self, metres: f32) -> f32 {
        self.origin.y + self.axes[1].y * metres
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
    pub fn local(&self, point: Point) -> Vec3 {
        self.along_axes((point.anchor - self.origin) + point.offset)
    }

    pub fn along_axes(&self, vector: Vec3) -> Vec3 {
        Vec3::from_array(self.axes.map(|axis| axis.dot(vector)))
    }

    /// Metres outside it along each axis.
    pub fn past_faces(&self, local: Vec3) -> Vec3 {
        (self.min - local).max(local - self.max)
    }

    /// The part of the box's space from `min` to `max`.
    pub fn obb(&self, min: Vec3, max: Vec3) -> Obb {
        let [x, y, z] = self.axes;
        let transform = Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), self.origin);
        Obb::new(&transform, Aabb { min, max })
    }
}

fn two_ulp(magnitude: f64) -> f64 {
    let magnitude = magnitude as f32;
    2.0 * f64::from(magnitude.next_up() - magnitude)
}
