//! A room's prism.

use zonelight::{
    Prism,
    glam::{DVec3, Vec2, Vec3, Vec3Swizzles},
};

use super::{
    Error, Options,
    bvh::Bvh,
    field::at_height,
    footprint,
    gates::{self, Gate},
    heights,
    patches::Region,
    places::{Place, Places},
    polygon, sides,
};

/// An opening of this share of the room's height is a gap in its wall, and not a window.
const FULL_HEIGHT: f32 = 0.6;
/// A gap that is wider than a door, or takes this share of the way round, is a missing wall.
const MISSING_WALL: f32 = 0.2;
/// So is one of this share of the room's width, unless it is as narrow as half a door.
const WHOLE_END: f32 = 0.9;
/// If every side can move this far, in metres, corners are given in whole centimetres.
const CENTIMETRE_FREEDOM: f32 = 0.008;

/// The keys of a scene file's prism zone.
#[derive(Debug, Clone, PartialEq)]
pub struct Room {
    /// Near the middle of its floor.
    pub position: Vec3,
    /// The outline's x and z, from `position`.
    pub points: Vec<Vec2>,
    /// The least and the greatest y, from `position`.
    pub heights: [f32; 2],
}

impl Room {
    /// `origin` is where the triangles are measured from.
    pub(super) fn fit(
        bvh: &Bvh,
        places: &Places,
        room: usize,
        options: &Options,
        origin: DVec3,
    ) -> Result<Self, Error> {
        let gates = gates::measure(bvh, places, room, &footprint::border(places, room));
        check_enclosed(&gates, &places.rooms[room].region, options)?;
        let mut sides = sides::fit(&gates, options.cell);
        polygon::prune(&mut sides, &gates, options.cell);
        let corners = polygon::corners(&sides, &gates);

        let [bottom, top] = heights::of(places, room);

        let min = corners.iter().copied().reduce(Vec2::min).ok_or(Error::Cramped)?;
        let max = corners.iter().copied().fold(min, Vec2::max);
        // Halves of a metre are short to write, and exact in an `f32` far from the origin.
        let middle = origin + at_height(min.midpoint(max), bottom).as_dvec3();
        let position = ((middle * 2.0).round() / 2.0).as_vec3();
        let local = (position.as_dvec3() - origin).as_vec3();

        let is_free = sides.iter().all(|side| side.freedom >= CENTIMETRE_FREEDOM);
        let points = corners.iter().map(|&corner| corner - local.xz()).collect();
        let mut points = polygon::tidy(points, if is_free { 100.0 } else { 1000.0 });
        let first = (0..points.len())
            .min_by(|&a, &b| (points[a].element_sum()).total_cmp(&points[b].element_sum()));
        points.rotate_left(first.unwrap_or(0));
        let heights = [bottom, top].map(|y| ((y - local.y) * 1000.0).round() / 1000.0);
        Prism::new(points.iter().copied(), heights).map_err(|_| Error::Cramped)?;
        Ok(Self { position, points, heights })
    }
}

fn check_enclosed(gates: &[Gate], region: &Region, options: &Options) -> Result<(), Error> {
    let is_gap = |gate: &Gate| {
        gate.doorway.is_some_and(|it| {
            it.beyond == Place::Outdoors && it.height >= FULL_HEIGHT * region.height()
        })
    };
    for gap in gates.chunk_by(|a, b| is_gap(a) && is_gap(b)).filter(|run| is_gap(&run[0])) {
        let reach = gap.iter().map(|gate| gate.near.distance(gap[0].near)).fold(0.0, f32::max);
        let width = reach + options.cell;
        let is_whole_end = width > options.door / 2.0 && width > WHOLE_END * region.width;
        if width > options.door
            || is_whole_end
            || gap.len() as f32 > MISSING_WALL * gates.len() as f32
        {
            return Err(Error::Gap { width });
        }
    }
    Ok(())
}
