//! Measures a room's walls on the triangles themselves, at each edge of its footprint.
//!
//! The outline has to pass through every gate: behind the wall's near face, and before its far one.

use std::f32::consts::SQRT_2;

use zonelight::glam::{Vec2, Vec3Swizzles};

use super::{
    bvh::{Bounds, Bvh, Triangle},
    field::{LEAST_GAP, Span, at_height},
    footprint::Edge,
    places::{Place, Places},
};

/// How far into a wall its far face is sought, in metres.
const THICKEST_WALL: f32 = 2.0;
/// How far a wall may be from the middle of the last column of air, in cells.
const WALL_REACH: f32 = 3.0;
/// The heights of the rays in a span, as shares of it.
const RAY_HEIGHTS: [f32; 3] = [0.13, 0.52, 0.91];
/// A face whose normal has less than this in the plan is a floor or a ceiling.
const LEAST_UPRIGHT: f32 = 0.2;
/// How far a point that was not measured on a triangle may be out, in cells.
const RASTER_ERROR: f32 = 2.0;
/// No zone waits outdoors, so a room may leave out this many metres of a window's reveal.
const REVEAL: f32 = 0.7;
/// The share of a lintel's thickness that a room takes. It is more than the next room leaves.
const LINTEL_DEPTH: f32 = 0.15;
/// How far a straight doorway may stray from its chord, in cells.
const STRAIGHT: f32 = 2.0;
/// How far round a doorway its wall is sought, in metres.
const JAMB_REACH: f32 = 0.3;
/// The cosine of 10°: a wall that is turned less than that from a doorway gives it its direction.
const ROUGHLY: f32 = 0.985;

#[derive(Clone, Copy)]
pub struct Gate {
    /// The outline must hold this point.
    pub near: Vec2,
    /// And not this one.
    pub far: Option<Vec2>,
    /// Out of the room. A doorway has one too, if it is straight.
    pub normal: Option<Vec2>,
    pub doorway: Option<Doorway>,
    /// A point in the wall over a doorway, which the outline should reach.
    pub lintel: Option<Vec2>,
    /// How far short of `near` the outline may pass, in metres, if it is a doorway or a jamb.
    pub slack: f32,
}

/// Where a room ends in air: at a door, a window or a missing wall.
#[derive(Clone, Copy)]
pub struct Doorway {
    pub beyond: Place,
    /// In metres.
    pub height: f32,
    /// The y of its middle.
    pub middle: f32,
}

impl Gate {
    pub fn leads_to_room(&self) -> bool {
        self.doorway.is_some_and(|doorway| doorway.beyond != Place::Outdoors)
    }
}

/// In the order of `border`. An edge that has none of the room's air gives no gate.
pub fn measure(bvh: &Bvh, places: &Places, room: usize, border: &[Edge]) -> Vec<Gate> {
    let surveyor = Surveyor { bvh, places, room };
    let mut gates: Vec<_> = border.iter().filter_map(|&edge| surveyor.gate(edge)).collect();
    // No doorway lies across the end of the list.
    let first_wall = gates.iter().position(|gate| gate.doorway.is_none());
    gates.rotate_left(first_wall.unwrap_or(0));
    for run in gates.chunk_by_mut(|a, b| a.doorway.is_some() && b.doorway.is_some()) {
        if run[0].doorway.is_some() {
            surveyor.aim_doorway(run);
        }
    }
    loosen_reveals(&mut gates, places.field.grid.cell);
    gates
}

/// Gives more slack to each opening to the outdoors, and to its jambs.
fn loosen_reveals(gates: &mut [Gate], cell: f32) {
    let count = gates.len();
    let reach = ((REVEAL / cell * SQRT_2) as usize).min(count);
    for index in 0..count {
        if gates[index].doorway.is_some_and(|doorway| doorway.beyond == Place::Outdoors) {
            for near in index + count - reach..=index + count + reach {
                let gate = &mut gates[near % count];
                if !gate.leads_to_room() {
                    gate.slack = gate.slack.max(REVEAL);
                }
            }
        }
    }
}

/// Of the least squares line, which a staircase of columns sways less than it does the `chord`.
fn regression_normal(gates: &[Gate], chord: Vec2) -> Vec2 {
    let mean = gates.iter().map(|gate| gate.near).sum::<Vec2>() / gates.len() as f32;
    let offsets = gates.iter().map(|gate| gate.near - mean);
    let along: Vec2 = offsets.map(|offset| offset * offset.dot(chord)).sum();
    -along.perp().normalize_or_zero()
}

struct Surveyor<'a> {
    bvh: &'a Bvh,
    places: &'a Places,
    room: usize,
}

impl Surveyor<'_> {
    fn gate(&self, edge: Edge) -> Option<Gate> {
        let field = &self.places.field;
        let own = Place::Room(self.room as u32);
        let air_at =
            |cell| field.column_at(cell).filter(move |&span| self.places.of_span[span] == own);
        // The footprint covers a little of the wall beside a window. The air is behind that.
        let mut inward =
            (0..=(REVEAL / field.grid.cell) as i32).map(|steps| edge.cell - edge.outward * steps);
        let edge = Edge { cell: inward.find(|&cell| air_at(cell).next().is_some())?, ..edge };
        let spans = air_at(edge.cell);
        let center = field.grid.center(edge.cell);
        let outward = edge.outward.as_vec2();
        let near = center + outward * field.grid.cell / 2.0;
        let doorway = spans.clone().find_map(|span| self.doorway(span, edge));
        let mut gate = Gate {
            near,
            far: None,
            normal: None,
            doorway,
            lintel: None,
            slack: RASTER_ERROR * field.grid.cell,
        };
        if doorway.is_some() {
            gate.lintel = spans.clone().find_map(|span| self.lintel(span, edge));
            return Some(gate);
        }

        let reach = WALL_REACH * field.grid.cell;
        let rays = spans.flat_map(|span| RAY_HEIGHTS.map(|share| (field.spans[span], share)));
        let hits = rays.filter_map(|(air, share)| {
            let origin = at_height(center, air.floor + share * air.height());
            let hit = self.bvh.first_hit(origin, at_height(outward, 0.0), reach)?;
            (hit.normal.xz().length() > LEAST_UPRIGHT).then_some((air, hit))
        });
        let deepest = hits.max_by(|(_, a), (_, b)| a.distance.total_cmp(&b.distance));
        if let Some((air, hit)) = deepest {
            let normal = -hit.normal.xz().normalize();
            gate.near = center + outward * hit.distance;
            gate.normal = Some(normal);
            let thickness = self.thickness(gate.near, normal, air);
            gate.far = thickness.map(|thickness| gate.near + normal * thickness);
        }
        Some(gate)
    }

    fn doorway(&self, span: usize, edge: Edge) -> Option<Doorway> {
        let field = &self.places.field;
        let mut neighbours = field.neighbours(span, edge.outward);
        let other = neighbours.find(|&other| self.places.is_foreign(other, self.room))?;
        let height = field.spans[span].overlap(&field.spans[other]);
        let middle = field.spans[span].floor.max(field.spans[other].floor) + height / 2.0;
        Some(Doorway { beyond: self.places.of_span[other], height, middle })
    }

    /// A point inside the wall over a doorway, if the room ends at that wall's face. It does where
    /// the next room has all of the arch, and that room stops short of this one's face.
    fn lintel(&self, span: usize, edge: Edge) -> Option<Vec2> {
        let field = &self.places.field;
        let doorway = self.doorway(span, edge).filter(|it| it.beyond != Place::Outdoors)?;
        let [head, ceiling] = [doorway.middle + doorway.height / 2.0, field.spans[span].ceiling];
        if ceiling - head < LEAST_GAP {
            return None;
        }
        let (center, outward) = (field.grid.center(edge.cell), edge.outward.as_vec2());
        let origin = at_height(center, head.midpoint(ceiling));
        let hit =
            self.bvh.first_hit(origin, at_height(outward, 0.0), WALL_REACH * field.grid.cell)?;
        let (face, normal) = (center + outward * hit.distance, -hit.normal.xz().try_normalize()?);
        let thickness = self.thickness(face, normal, Span { floor: head, ..field.spans[span] })?;
        Some(face + normal * thickness * LINTEL_DEPTH)
    }

    /// Gives each straight piece of a doorway its normal, by Douglas and Peucker's splitting.
    fn aim_doorway(&self, gates: &mut [Gate]) {
        let cell = self.places.field.grid.cell;
        let start = gates[0].near;
        let chord = gates[gates.len() - 1].near - start;
        let offset = |index: &usize| (gates[*index].near - start).perp_dot(chord).abs();
        let furthest = (1..gates.len() - 1).max_by(|a, b| offset(a).total_cmp(&offset(b)));
        if let Some(split) =
            furthest.filter(|index| offset(index) > STRAIGHT * cell * chord.length())
        {
            let (before, after) = gates.split_at_mut(split);
            self.aim_doorway(before);
            self.aim_doorway(after);
        } else if chord.length() > cell {
            let rough = regression_normal(gates, chord);
            let normal = self.wall_normal([start, start + chord], rough).unwrap_or(rough);
            gates.iter_mut().for_each(|gate| gate.normal = Some(normal));
            let last = gates.len() - 1;
            gates[0].far = self.face_beside(&gates[0], normal, -normal.perp());
            gates[last].far = self.face_beside(&gates[last], normal, normal.perp());
        }
    }

    /// The wall's face in the next room, just `aside` of a doorway's end. A corridor has no wall of
    /// its own across its mouth, and this keeps it from standing out into its hall.
    fn face_beside(&self, end: &Gate, normal: Vec2, aside: Vec2) -> Option<Vec2> {
        let field = &self.places.field;
        let doorway = end.doorway.filter(|_| end.leads_to_room())?;
        let origin = end.near + (aside + normal) * JAMB_REACH;
        let mut column = field.column_at(field.grid.cell_at(origin));
        column.find(|&it| {
            field.spans[it].holds(doorway.middle) && self.places.of_span[it] == doorway.beyond
        })?;
        let back = at_height(-normal, 0.0);
        let hit = self.bvh.first_hit(at_height(origin, doorway.middle), back, 2.0 * JAMB_REACH)?;
        (hit.normal.xz().dot(normal) >= ROUGHLY).then(|| origin - normal * hit.distance)
    }

    /// The normal of the largest upright triangle round a doorway that lies roughly along it.
    fn wall_normal(&self, ends: [Vec2; 2], rough: Vec2) -> Option<Vec2> {
        let air = self.places.field.spans[self.places.rooms[self.room].region.heart];
        let min = at_height(ends[0].min(ends[1]) - JAMB_REACH, air.floor);
        let max = at_height(ends[0].max(ends[1]) + JAMB_REACH, air.ceiling);
        let normals = self.bvh.overlapping(Bounds { min, max }).map(Triangle::normal);
        let along = normals.filter(|it| it.xz().dot(rough).abs() >= ROUGHLY * it.length());
        let largest = along.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.xz();
        Some(largest.normalize() * largest.dot(rough).signum())
    }

    /// From a wall's near face to the face behind which foreign air begins, at the height of `air`.
    fn thickness(&self, near: Vec2, normal: Vec2, air: Span) -> Option<f32> {
        let field = &self.places.field;
        let stride = field.grid.cell / 2.0;
        let mut to_back = None;
        for step in 1..=(THICKEST_WALL / stride) as u32 {
            let depth = step as f32 * stride;
            let point = near + normal * depth;
            for span in field.column_at(field.grid.cell_at(point)) {
                let other = field.spans[span];
                if !self.places.is_foreign(span, self.room) || other.overlap(&air) < LEAST_GAP {
                    continue;
                }
                let y = air.floor.max(other.floor) + other.overlap(&air) / 2.0;
                let back = at_height(-normal, 0.0);
                let Some(hit) = self.bvh.first_hit(at_height(point, y), back, depth + stride)
                else {
                    continue;
                };
                let thickness = (depth - hit.distance).max(0.0);
                let is_seen = !hit.is_back || hit.double_sided;
                if is_seen || self.places.of_span[span] != Place::Outdoors {
                    return Some(thickness);
                }
                // The wall is one-sided, or else hollow and open above or below.
                to_back.get_or_insert(thickness);
            }
        }
        to_back
    }
}
