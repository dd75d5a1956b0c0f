//! The prism or hull that a mesh outlines.

use std::collections::{BTreeMap, BTreeSet};

use glam::{I64Vec2, Vec2, Vec3, Vec3Swizzles};

use crate::{
    Aabb, Hull, Object, Prism, Scene, ZoneShape,
    assets::error::{Fault, Result},
};

/// Points of a floor plan that are this near are one, as a share of its size.
const WELD: f32 = 1e-5;

pub fn hull(scene: &Scene, objects: &[Object]) -> Result<ZoneShape> {
    let corners = objects.iter().flat_map(|object| {
        let positions = &scene.meshes[object.mesh].positions;
        positions.iter().map(|&position| object.transform.transform_point3(position))
    });
    Ok(Hull::new(corners)?.into())
}

/// Its plan from above, over its own heights unless `heights` are given.
pub fn prism(scene: &Scene, objects: &[Object], heights: Option<[f32; 2]>) -> Result<ZoneShape> {
    let triangles: Vec<_> = objects.iter().flat_map(|object| triangles(scene, object)).collect();
    let bounds = triangles.iter().flatten().copied().fold(Aabb::EMPTY, Aabb::including);
    let mut plan = Plan { weld: WELD * bounds.size().xz().max_element(), ..Plan::default() };
    let triangles: Vec<_> =
        triangles.iter().map(|corners| corners.map(|corner| plan.number(corner.xz()))).collect();

    let sides = [plan.walls(&triangles), plan.rim(&triangles, 1.0), plan.rim(&triangles, -1.0)];
    let ring = sides.iter().find_map(single_ring).ok_or_else(|| {
        Fault::invalid("points", "a mesh with a hole or several parts", "one outline from above")
    })?;
    if heights.is_none() && bounds.size().y <= plan.weld {
        return Err(Fault::invalid("heights", "left out", "given, since the mesh is flat"));
    }
    Ok(Prism::new(plan.corners(&ring), heights.unwrap_or([bounds.min.y, bounds.max.y]))?.into())
}

fn triangles(scene: &Scene, object: &Object) -> impl Iterator<Item = [Vec3; 3]> {
    let mesh = &scene.meshes[object.mesh];
    let corner =
        move |index: u32| object.transform.transform_point3(mesh.positions[index as usize]);
    mesh.indices.as_chunks().0.iter().map(move |indices: &[u32; 3]| indices.map(corner))
}

/// Between two of a plan's points, the lesser number first.
type Side = [usize; 2];

fn sides([a, b, c]: [usize; 3]) -> impl Iterator<Item = Side> {
    [[a, b], [b, c], [c, a]].into_iter().filter(|[p, q]| p != q).map(|[p, q]| [p.min(q), p.max(q)])
}

/// A mesh's points as seen from above, numbered.
#[derive(Default)]
struct Plan {
    /// Metres.
    weld: f32,
    points: Vec<Vec2>,
    by_cell: BTreeMap<[i64; 2], usize>,
}

impl Plan {
    fn number(&mut self, point: Vec2) -> usize {
        let cell = (point / self.weld).floor().as_i64vec2();
        let around = (0..9).map(|at| cell.saturating_add(I64Vec2::new(at % 3 - 1, at / 3 - 1)));
        let known = around.into_iter().find_map(|cell| self.by_cell.get(&cell.to_array()).copied());
        known.unwrap_or_else(|| {
            self.by_cell.insert(cell.to_array(), self.points.len());
            self.points.push(point);
            self.points.len() - 1
        })
    }

    /// How far a triangle's middle corner lies to one side of the other two, or 0 if in line.
    fn turn(&self, corners: [usize; 3]) -> f32 {
        let [a, b, c] = corners.map(|corner| self.points[corner]);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        let aside = (b - a).perp_dot(c - a) / longest;
        if aside.abs() > self.weld { aside } else { 0.0 }
    }

    /// The lines of the upright triangles.
    fn walls(&self, triangles: &[[usize; 3]]) -> BTreeSet<Side> {
        let upright = triangles.iter().filter(|&&corners| self.turn(corners) == 0.0);
        upright.flat_map(|&corners| sides(corners)).collect()
    }

    /// The outer edges of the triangles that face one way, up or down.
    fn rim(&self, triangles: &[[usize; 3]], winding: f32) -> BTreeSet<Side> {
        let facing = triangles.iter().filter(|&&corners| self.turn(corners) * winding > 0.0);
        let mut rim = BTreeSet::new();
        for side in facing.flat_map(|&corners| sides(corners)) {
            if !rim.remove(&side) {
                rim.insert(side);
            }
        }
        rim
    }

    /// Without the points that only divide a straight side.
    fn corners(&self, ring: &[usize]) -> Vec<Vec2> {
        let at = |place: usize| ring[place % ring.len()];
        let mut corners = Vec::new();
        let mut last = at(ring.len() - 1);
        for place in 0..ring.len() {
            if self.turn([last, at(place), at(place + 1)]) != 0.0 {
                last = at(place);
                corners.push(self.points[last]);
            }
        }
        corners
    }
}

/// The points in order, if the sides make one closed ring.
fn single_ring(sides: &BTreeSet<Side>) -> Option<Vec<usize>> {
    let mut neighbours: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for &[a, b] in sides {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let mut ring = sides.first()?.to_vec();
    loop {
        let [.., before, last] = ring[..] else { return None };
        let [a, b] = neighbours[&last][..] else { return None };
        let next = if a == before { b } else { a };
        if next == ring[0] {
            return (ring.len() == sides.len()).then_some(ring);
        }
        ring.push(next);
    }
}
