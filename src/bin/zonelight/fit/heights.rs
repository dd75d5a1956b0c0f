//! The bottom and the top of a room's prism.

use super::{
    HEADROOM,
    places::{Place, Places},
};

/// How far a prism goes into a floor or a ceiling, in metres, if that is thick enough.
const DEPTH: f32 = 0.1;
/// With another room beyond, it goes to the slab's middle, but no further than this.
const SHARED_DEPTH: f32 = 0.5;
/// A drain or a flue of less than this area, in square metres, does not count.
const SMALLEST_PIT: f32 = 0.1;
/// How far a steep roof's ridge may be above the columns' ceilings, in cells.
const RIDGE: f32 = 3.0;
/// The share of a floor or a ceiling that may be given up.
const UNUSUAL: f32 = 0.1;
/// What is left of a slab where a pit or a lantern is kept, in metres.
const LEAST_SLAB: f32 = 0.05;

/// The least and the greatest y.
pub fn of(places: &Places, room: usize) -> [f32; 2] {
    [End::Floor, End::Ceiling].map(|end| end.sign() * extent(places, room, end))
}

#[derive(Clone, Copy)]
enum End {
    Floor,
    Ceiling,
}

impl End {
    fn sign(self) -> f32 {
        match self {
            Self::Floor => -1.0,
            Self::Ceiling => 1.0,
        }
    }
}

/// How far the prism goes towards `end`: a y for the ceiling, and a negated one for the floor.
fn extent(places: &Places, room: usize, end: End) -> f32 {
    let field = &places.field;
    let spans = &places.rooms[room].spans;
    let near_face = |span: usize| match end {
        End::Floor => -field.spans[span].floor,
        End::Ceiling => field.spans[span].ceiling,
    };
    let far_face = |span: usize| match end {
        End::Floor => -field.spans[span].ceiling,
        End::Ceiling => field.spans[span].floor,
    };
    let tall = spans.iter().filter(|&&span| field.spans[span].height() >= HEADROOM / 2.0);
    let mut faces: Vec<_> = tall.map(|&span| near_face(span)).collect();
    faces.push(near_face(places.rooms[room].region.heart));
    faces.sort_unstable_by(f32::total_cmp);
    let pit = (SMALLEST_PIT / field.grid.cell.powi(2)) as usize;
    faces.truncate(faces.len().saturating_sub(pit).max(1));
    let usual = faces[faces.len() - 1 - (UNUSUAL * faces.len() as f32) as usize];

    // In each column, the first foreign air past the room.
    let first_beyond = |&span: &usize| {
        let beyond = field.column_of(span).filter(|&other| {
            places.is_foreign(other, room)
                && field.spans[other].floor.is_finite()
                && far_face(other) >= near_face(span)
        });
        beyond.min_by(|&a, &b| far_face(a).total_cmp(&far_face(b)))
    };
    let mut beyond: Vec<_> = spans.iter().filter_map(first_beyond).collect();
    beyond.sort_unstable_by(|&a, &b| far_face(a).total_cmp(&far_face(b)));

    // Most of a pitched roof's outside is lower than the top of its inside.
    let nearer = beyond.partition_point(|&other| far_face(other) < usual);
    let is_pitched = nearer > faces.len() / 2;

    // A pit or a lantern that pierces the slab is given up, or the slab's far face would be held.
    let slab_end = beyond.get(nearer + (UNUSUAL * faces.len() as f32) as usize);
    if let Some(slab_end) = slab_end.filter(|_| !is_pitched).map(|&other| far_face(other)) {
        faces.retain(|&face| face <= usual.max(slab_end - LEAST_SLAB));
    }
    let face = faces[faces.len() - 1];
    let next = beyond.iter().copied().find(|&other| far_face(other) > face - 1e-3);
    let half_slab = next.map_or(f32::INFINITY, |next| (far_face(next) - face).max(0.0) / 2.0);
    let is_shared = next.is_some_and(|next| places.of_span[next] != Place::Outdoors);
    face + if is_shared && half_slab <= SHARED_DEPTH {
        half_slab
    } else if is_pitched && !is_shared {
        RIDGE * field.grid.cell
    } else {
        half_slab.min(DEPTH)
    }
}
