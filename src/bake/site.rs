//! Where a probe stands: at its place in the lattice, or beside it if that is inside a wall.

use glam::{Affine3A, Mat3, UVec3, Vec2, Vec3};

use super::{
    bvh::Ray,
    paths::{Tracer, on_sphere},
};
use crate::{
    rules::zone_box::ZoneBox,
    scene::{Zone, probes::Lattice},
};

/// Cells by which a probe stays inside the lattice, since a zone's faces often lie on walls.
const INSET: f32 = 0.04;
/// Cells that a probe may move to leave a wall, and in how many steps.
const FARTHEST_MOVE: f32 = 0.7;
const MOVES: u32 = 7;
/// Rays that survey a place. It is buried if more than so many meet a surface's back, or if fewer
/// than so many get this many cells away, as inside a crate.
const SURVEY_RAYS: u32 = 64;
const MOST_FROM_BEHIND: u32 = 10;
const FEWEST_FREE: u32 = 10;
const FREE_LENGTH: f32 = 0.6;
/// Cells from a surface within which a probe may lie in a groove, and see little of the room.
const CLEARANCE: f32 = 0.07;

/// A zone's lattice in the world.
pub struct Frame {
    pub lattice: Lattice,
    /// From a place in cells.
    pub to_world: Affine3A,
    /// The zone's, of unit length.
    pub axes: Mat3,
}

impl Frame {
    pub fn new(zone: &Zone, lattice: Lattice) -> Self {
        let ZoneBox { origin, axes: [x, y, z], .. } = ZoneBox::of(zone);
        let (axes, scale) = (Mat3::from_cols(x, y, z), zone.transform.scale.abs());
        let to_world = Affine3A::from_mat3_translation(
            axes * Mat3::from_diagonal(lattice.cell() * scale),
            origin + axes * (lattice.span.min * scale),
        );
        Self { lattice, to_world, axes }
    }

    /// Of the probe with this number.
    pub fn place(&self, number: usize) -> UVec3 {
        UVec3::splat(number as u32) / self.lattice.strides() % self.lattice.counts
    }

    /// In the world, for one in cells. Distances along both are the same.
    pub fn ray(&self, origin: Vec3, direction: Vec3) -> Ray {
        Ray {
            origin: self.to_world.transform_point3(origin),
            direction: self.to_world.transform_vector3(direction),
        }
    }

    /// Whether nothing lies along `way` from a place, both in cells.
    pub fn is_clear(&self, tracer: &mut Tracer<'_>, place: Vec3, way: Vec3) -> bool {
        tracer
            .world
            .geometry
            .blocker(self.ray(place, way), 1.0, &mut tracer.stack, |_| true)
            .is_none()
    }

    /// For each axis, whether the probe at `node` is on a face of the lattice with open air beyond.
    pub fn open_faces(&self, tracer: &mut Tracer<'_>, node: UVec3, site: Site) -> [bool; 3] {
        [0, 1, 2].map(|axis| {
            let outward = Vec3::AXES[axis] * if node[axis] == 0 { -0.5 } else { 0.5 };
            let is_on_face = node[axis] == 0 || node[axis] + 1 == self.lattice.counts[axis];
            is_on_face && self.is_clear(tracer, site.place, outward)
        })
    }

    fn inside(&self, place: Vec3) -> Vec3 {
        place.clamp(Vec3::splat(INSET), (self.lattice.counts - 1).as_vec3() - INSET)
    }
}

/// Directions spread evenly over the sphere, along a Fibonacci spiral.
pub fn spiral(count: u32) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |at| {
        on_sphere(Vec2::new(at as f32 * 0.618_034, (at as f32 + 0.5) / count as f32))
    })
}

#[derive(Clone, Copy, Default)]
pub struct Site {
    /// In cells.
    pub place: Vec3,
    /// It found no way out, so it counts only where no other probe does.
    pub is_buried: bool,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Standing {
    Buried,
    Cramped,
    Clear,
}

fn survey(tracer: &mut Tracer<'_>, frame: &Frame, place: Vec3) -> Standing {
    let (mut from_behind, mut free, mut nearest) = (0, 0, f32::MAX);
    for way in spiral(SURVEY_RAYS) {
        let hit = tracer.cast(frame.ray(place, way), f32::MAX);
        let length = hit.map_or(f32::MAX, |hit| hit.crossing.distance);
        from_behind += u32::from(hit.is_some_and(|hit| hit.is_from_behind()));
        free += u32::from(length >= FREE_LENGTH);
        nearest = nearest.min(length);
        if from_behind > MOST_FROM_BEHIND {
            return Standing::Buried;
        }
    }
    if free < FEWEST_FREE {
        return Standing::Buried;
    }
    if nearest < CLEARANCE { Standing::Cramped } else { Standing::Clear }
}

impl Site {
    /// The nearest place that stands best. It tries places, and does not follow rays out, since a
    /// wall may have faces within it.
    pub fn find(tracer: &mut Tracer<'_>, frame: &Frame, node: UVec3) -> Self {
        // Levels are built on round numbers too, and a probe must not lie in a surface.
        let home = frame.inside(node.as_vec3() + Vec3::new(0.003, 0.007, 0.005));
        let lengths = (1..=MOVES).map(|step| FARTHEST_MOVE * step as f32 / MOVES as f32);
        let moved = lengths.flat_map(|length| headings().map(move |way| home + way * length));
        let (mut best, mut best_standing) = (home, Standing::Buried);
        for place in [home].into_iter().chain(moved).filter(|&place| frame.inside(place) == place) {
            let standing = survey(tracer, frame, place);
            if standing > best_standing {
                (best, best_standing) = (place, standing);
            }
            if standing == Standing::Clear {
                break;
            }
        }
        Self { place: best, is_buried: best_standing == Standing::Buried }
    }
}

/// Along the axes, upward first, and then to the corners, which leads out of a room's own.
fn headings() -> impl Iterator<Item = Vec3> {
    let axes = [Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y];
    let corner = |bits: u32| 1.0 - 2.0 * UVec3::new(bits & 1, bits >> 2, bits >> 1 & 1).as_vec3();
    axes.into_iter().chain((0..8).map(move |bits| corner(bits) * 0.7))
}
