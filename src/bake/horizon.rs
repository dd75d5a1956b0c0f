//! Sorts points of the cells round a probe into those that it sees, and those behind a solid.

use glam::{IVec3, Vec3};

use super::{
    bvh::Ray,
    geometry::Hit,
    paths::Tracer,
    site::{Frame, Site, spiral},
};

const RAYS: u32 = 256;
/// Cells along each axis within which a probe has any weight, with enough to spare that rays find
/// a room which only pokes in.
const REACH: f32 = 1.3;
/// Cells within which a second front face is of the same solid, as a wall is behind its trim.
const DEEPEST_TRIM: f32 = 0.3;
/// Cells.
const LEAST_THICKNESS: f32 = 0.035;
/// Cells to the places from which a probe peers round an obstacle.
const PEERING: f32 = 0.9;

#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    OpenAir,
    Surface,
    /// Hidden, but seen from close by, as behind a pillar. Its light is much like the probe's.
    RoundACorner,
    /// It may be in another room.
    Walled,
}

pub struct Sample {
    /// In cells, from the probe's place in the lattice.
    pub point: Vec3,
    pub sight: Sight,
    /// How much of the probe's say it stands for.
    pub weight: f32,
    /// Of the near and the far side of the solid that hides it, pointing away from the probe.
    pub normals: [Vec3; 2],
}

/// Where a ray leaves the solid that it has hit. A sheet has no thickness.
fn exit<'a>(tracer: &mut Tracer<'a>, ray: Ray, entry: Hit<'a>) -> Hit<'a> {
    let mut reached = entry.crossing.distance;
    while entry.crossing.from_front && reached < entry.crossing.distance + DEEPEST_TRIM {
        reached += 1e-3;
        let onward = Ray { origin: ray.at(reached), ..ray };
        let Some(mut next) = tracer.cast(onward, 4.0 * REACH) else { break };
        reached += next.crossing.distance;
        if !next.crossing.from_front {
            next.crossing.distance = reached;
            return next;
        }
    }
    entry
}

/// `node` is the probe's place in the lattice.
pub fn samples(tracer: &mut Tracer<'_>, frame: &Frame, node: Vec3, site: Site) -> Vec<Sample> {
    let origin = site.place - node;
    let sideways = Vec3::AXES.into_iter().flat_map(|axis| [axis * PEERING, axis * -PEERING]);
    let lookouts: Vec<_> =
        sideways.filter(|&way| frame.is_clear(tracer, site.place, way)).collect();
    let landmarks = (0..27).map(|at| (IVec3::splat(at) / IVec3::new(1, 3, 9) % 3 - 1).as_vec3());
    let to_landmarks =
        landmarks.filter(|&it| it != Vec3::ZERO).map(|it| (it * REACH - origin).normalize());

    let mut samples = Vec::new();
    for direction in spiral(RAYS).chain(to_landmarks) {
        let far = ((direction.signum() * REACH - origin) / direction).min_element();
        let mut add = |distance: f32, sight: Sight, normals: [Vec3; 2]| {
            let point = origin + direction * distance;
            let nearness = (1.0 - point.abs() / REACH).max(Vec3::splat(0.05)).element_product();
            samples.push(Sample {
                point,
                sight,
                weight: nearness * (distance * distance + 0.1),
                normals,
            });
        };
        let ray = frame.ray(site.place, direction);
        let Some(hit) = tracer.cast(ray, far) else {
            [0.3, 0.7]
                .into_iter()
                .for_each(|share| add(share * far, Sight::OpenAir, [Vec3::ZERO; 2]));
            continue;
        };
        let exit = exit(tracer, ray, hit);
        let in_cells = |hit: Hit<'_>| frame.to_world.matrix3.transpose_mul_vec3(-hit.normal());
        let normals = [hit, exit].map(|hit| in_cells(hit).normalize());
        add(hit.crossing.distance, Sight::Surface, normals);

        // What has no back, such as a floor tile, is taken to be thick enough to hold its grooves.
        let has_no_back = exit.crossing.from_front && !exit.instance.material.double_sided;
        let thickness = if has_no_back { LEAST_THICKNESS } else { 0.0 };
        let beyond = exit.crossing.distance + thickness / normals[1].dot(direction).max(0.1);
        if beyond < far {
            let hidden = direction * beyond.midpoint(far);
            let sees = |&way: &Vec3| frame.is_clear(tracer, site.place + way, hidden - way);
            let sight = if lookouts.iter().any(sees) { Sight::RoundACorner } else { Sight::Walled };
            add(beyond, sight, normals);
            add(beyond.midpoint(far), sight, normals);
        }
    }
    samples
}
