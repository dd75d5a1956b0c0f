//! Finds the air under galleries.
//!
//! A corridor may lead into an aisle with no step in the ceiling. But the aisle has its hall above
//! it and the corridor has not, and that is where they part.

use super::{
    HEADROOM,
    field::Field,
    merge::Merged,
    patches::{OUTDOORS, Patches},
};

/// Of the smallest gallery, in square metres.
const LEAST_AREA: f32 = 4.0;

/// Marks each span that has headroom, with more of its own region above it. It gives `None` if
/// there are too few.
pub fn find(field: &Field, patches: &Patches, merged: &Merged) -> Option<Vec<bool>> {
    let region = |span: usize| merged.region_of(patches.of_span[span] as usize);
    let is_tall = |span: usize| field.spans[span].height() >= HEADROOM;
    let is_under = |span: usize| {
        region(span) != OUTDOORS
            && is_tall(span)
            && (span + 1..field.column_of(span).end)
                .any(|it| region(it) == region(span) && is_tall(it))
    };
    let marks: Vec<_> = (0..field.spans.len()).map(is_under).collect();
    let area = marks.iter().filter(|&&mark| mark).count() as f32 * field.grid.cell.powi(2);
    (area >= LEAST_AREA).then_some(marks)
}
