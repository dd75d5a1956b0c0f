//! Makes neighbouring zones agree where they meet.
//!
//! Two grids differ a little by noise and spacing, which would show as a line. So the probes on a
//! grid's faces take the light of any larger grid that holds them.

use std::sync::Arc;

use glam::{UVec3, Vec3};

use super::{
    gather::{FACINGS, normal},
    grid::pack_rgb9e5,
    site::Frame,
};
use crate::{
    rules::probes::unpack_rgb9e5,
    scene::{Aabb, ProbeGrid},
};

/// Cells outside a grid at which it still counts as holding a point.
const SLACK: f32 = 0.1;
/// Light that differs by more than this factor is not the same light: a wall lies between.
const MOST_RATIO: f32 = 1.5;

pub struct Placed<'a> {
    pub frame: Frame,
    pub grid: &'a mut ProbeGrid,
}

impl Placed<'_> {
    fn last(&self) -> Vec3 {
        (self.frame.lattice.counts - 1).as_vec3()
    }

    fn volume(&self) -> f32 {
        self.frame.to_world.matrix3.determinant().abs() * self.last().element_product()
    }

    fn bounds(&self) -> Aabb {
        Aabb::new(Vec3::splat(-SLACK), self.last() + SLACK).transformed(&self.frame.to_world)
    }

    fn take_from(&mut self, larger: &Self) {
        let (lattice, its_lattice) = (self.frame.lattice, larger.frame.lattice);
        let into_larger = larger.frame.to_world.inverse() * self.frame.to_world;
        let turn = larger.frame.axes.transpose() * self.frame.axes;
        for number in 0..self.grid.probes.len() {
            let node = self.frame.place(number);
            let place = into_larger.transform_point3(node.as_vec3());
            let is_on_face = (node.cmpeq(UVec3::ZERO) | node.cmpeq(lattice.counts - 1)).any();
            if !is_on_face || place.distance(place.clamp(Vec3::ZERO, larger.last())) > SLACK {
                continue;
            }
            let point = its_lattice.span.min + place * its_lattice.cell();
            for facing in (0..FACINGS).filter(|&facing| normal(facing) != Vec3::ZERO) {
                let theirs = larger.grid.light_at(point, turn * normal(facing));
                let own = unpack_rgb9e5(self.grid.probes[number].light[facing]);
                let ratio = theirs.element_sum() / own.element_sum();
                if (1.0 / MOST_RATIO..MOST_RATIO).contains(&ratio) {
                    Arc::make_mut(&mut self.grid.probes)[number].light[facing] =
                        pack_rgb9e5(theirs.into());
                }
            }
        }
    }
}

pub fn close(mut grids: Vec<Placed<'_>>) {
    grids.sort_by(|a, b| b.volume().total_cmp(&a.volume()));
    let bounds: Vec<_> = grids.iter().map(Placed::bounds).collect();
    for (index, own) in bounds.iter().enumerate() {
        let (larger, rest) = grids.split_at_mut(index);
        for (larger, its) in larger.iter().zip(&bounds) {
            if own.min.cmple(its.max).all() && own.max.cmpge(its.min).all() {
                rest[0].take_from(larger);
            }
        }
    }
}
