//! Points and oriented boxes in the world, which keep their precision far from the origin.

use glam::{Affine3A, Mat3, Vec3};

use crate::scene::{Aabb, Object, Scene};

/// A world position plus a short offset, kept apart so that the offset is not rounded away.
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

/// An oriented bounding box. Its edges may be sheared or of no length.
#[derive(Debug, Clone, Copy)]
pub struct Obb {
    pub center: Point,
    /// From the centre to three faces.
    pub half_edges: [Vec3; 3],
}

impl Obb {
    pub fn new(transform: &Affine3A, bounds: Aabb) -> Self {
        let Mat3 { x_axis, y_axis, z_axis } = transform.matrix3.into();
        let center = bounds.center();
        let half = bounds.size() / 2.0;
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
