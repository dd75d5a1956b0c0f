//! Finds the air that a point is in, though it be nearer to a surface than a column is wide.

use zonelight::glam::{IVec2, Vec3, Vec3Swizzles};

use super::{
    Error,
    bvh::Bvh,
    field::{STEPS, at_height},
    heights,
    patches::CEILING_STEP,
    places::{self, Place, Places},
};

/// How far to look for air, in columns.
const SEARCH_CELLS: i32 = 5;
/// And up or down, in metres.
const SEARCH_HEIGHT: f32 = 1.0;
/// A room's ceiling goes on for this many metres, one way or the other, where a lintel does not.
const CEILING_BREADTH: f32 = 1.0;
/// A point within this many metres of a surface is on both sides of it.
const ON_SURFACE: f32 = 2e-3;

pub fn span_at(bvh: &Bvh, places: &Places, point: Vec3) -> Result<usize, Error> {
    let field = &places.field;
    if field.column_at(field.grid.cell_at(point.xz())).is_empty() {
        return Err(Error::NoCeiling);
    }
    let in_sight = nearest_in_sight(bvh, places, point);
    if let Some(span) = in_sight.filter(|&span| places.of_span[span] != Place::Outdoors) {
        return Ok(span);
    }
    // A hollow wall with no top or no bottom has outdoor air in it.
    if places::is_inside_solid(bvh, point, in_sight.is_none()) {
        return above_furniture(places, point).ok_or(Error::Solid);
    }
    in_sight.or_else(|| above_furniture(places, point)).ok_or_else(|| {
        let is_in_slab =
            bvh.first_hit(point, Vec3::Y, f32::INFINITY).is_some_and(|hit| hit.is_back);
        if is_in_slab { Error::Solid } else { Error::Cramped }
    })
}

fn nearest_in_sight(bvh: &Bvh, places: &Places, point: Vec3) -> Option<usize> {
    let field = &places.field;
    let center = field.grid.cell_at(point.xz());
    let offsets = || -SEARCH_CELLS..=SEARCH_CELLS;
    let cells = offsets().flat_map(|z| offsets().map(move |x| center + IVec2::new(x, z)));
    let spans = cells.flat_map(|cell| field.column_at(cell));
    let in_sight = spans.filter(|&span| places.of_span[span] != Place::Cavity).filter_map(|span| {
        let air = field.spans[span];
        let y = point.y.max(air.floor + 0.05).min(air.ceiling - 0.05);
        let path = at_height(field.grid.center(air.cell), y) - point;
        let is_clear = path.y.abs() <= SEARCH_HEIGHT
            && bvh
                .hits(point, path.normalize_or(Vec3::Y), path.length())
                .all(|hit| hit.distance < ON_SURFACE);
        // A point on a room's thin floor or wall is in the room.
        let handicap = if places.of_span[span] == Place::Outdoors { field.grid.cell } else { 0.0 };
        is_clear.then_some((span, path.length() + handicap))
    });
    in_sight.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(span, _)| span)
}

/// The air over a crate or a cupboard that holds `point`.
fn above_furniture(places: &Places, point: Vec3) -> Option<usize> {
    let field = &places.field;
    let mut column = field.column_at(field.grid.cell_at(point.xz()));
    let span = column
        .find(|&span| field.spans[span].floor > point.y && places.of_span[span] != Place::Cavity)?;
    let [bottom, _] = heights::of(places, places.room_of(span).ok()?);

    // The air over a wall, in a window, has a ceiling that soon ends on both sides of the wall.
    let goes_on = |&step: &IVec2| {
        let next = |span: usize, _| {
            let rise = |other: usize| field.spans[other].ceiling - field.spans[span].ceiling;
            let highest = field.neighbours(span, step).next_back();
            highest.filter(|&other| rise(other).abs() <= CEILING_STEP)
        };
        (0..(CEILING_BREADTH / field.grid.cell) as u32).try_fold(span, next).is_some()
    };
    let is_under_ceiling = STEPS[..2].iter().all(|&step| [step, -step].iter().any(goes_on));
    (point.y > bottom && is_under_ceiling).then_some(span)
}
