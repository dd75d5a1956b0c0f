//! Finds the doors that have no lintel: the places where a plan narrows between two walls.

use std::collections::HashMap;

use zonelight::glam::{IVec2, Vec2};

use super::{
    HEADROOM,
    clearance::Clearance,
    field::{Field, STEPS},
    patches::CEILING_STEP,
};

/// The cosine of the angle between a door's jambs, seen from its middle, is below this.
const OPPOSITE: f32 = -0.9;
/// A room is this many times as wide as its door. Where two corridors cross, it is 1.41.
const WIDENING: f32 = 1.5;
/// It is that wide within this many half widths of the door.
const WIDENS_WITHIN: f32 = 2.2;
/// The thickest lintel that is looked for, in metres from its middle.
const LINTEL_REACH: f32 = 0.8;

/// A line across a neck, from one wall to the other, in cells.
#[derive(Clone, Copy)]
struct Chord {
    /// The span at its middle.
    span: usize,
    middle: Vec2,
    across: Vec2,
}

/// Marks a line of spans across each neck that is no wider than `door` metres.
pub fn find(field: &Field, clearance: &Clearance, door: f32) -> Vec<bool> {
    // Rasterised walls are about a cell thicker than they were, and a chord ends inside them.
    let longest = door / field.grid.cell + 1.0;
    let mut chords: Vec<_> = (0..field.spans.len())
        .filter_map(|span| chord_at(field, clearance, span))
        .filter(|chord| chord.across.length() <= longest && widens(field, clearance, chord))
        .collect();
    chords.sort_by(|a, b| a.across.length().total_cmp(&b.across.length()));

    let mut is_cut = vec![false; field.spans.len()];
    for chord in one_for_each_neck(field, &chords, longest) {
        if !is_under_lintel(field, clearance, &chord) {
            is_cut[chord.span] = true;
            for half in [chord.across, -chord.across] {
                let spans = walk(field, clearance, chord.span, half * 0.75);
                spans.for_each(|span| is_cut[span] = true);
            }
        }
    }
    is_cut
}

/// On the medial axis, two neighbours have different walls nearest to them.
fn chord_at(field: &Field, clearance: &Clearance, span: usize) -> Option<Chord> {
    if field.spans[span].height() < HEADROOM {
        return None;
    }
    (0..2).find_map(|side| {
        let other = clearance.link(span, side)?;
        let [near, far] = [span, other].map(|it| clearance.to_wall[it]);
        if near.dot(far) >= 0 {
            return None;
        }
        let cosine = near.dot(far) as f32 / (clearance.radius(span) * clearance.radius(other));
        (cosine < OPPOSITE).then(|| Chord {
            span,
            middle: field.spans[span].cell.as_vec2(),
            across: (STEPS[side] + far - near).as_vec2(),
        })
    })
}

/// Whether a much larger circle fits near the chord, on either side of it.
fn widens(field: &Field, clearance: &Clearance, chord: &Chord) -> bool {
    let half_width = chord.across.length() / 2.0;
    let along = chord.across.perp() / 2.0;
    // A door may be in a corner, so that the room lies off to one side.
    let aims = [-0.2, 0.0, 0.2].map(|aside| along + chord.across * aside);
    aims.into_iter().flat_map(|aim| [aim, -aim]).any(|aim| {
        let path = aim.normalize() * half_width * WIDENS_WITHIN;
        walk(field, clearance, chord.span, path)
            .any(|span| clearance.radius(span) >= WIDENING * half_width + 0.5)
    })
}

/// Gathers the chords round each shortest one, and keeps the one in the middle of the wall.
fn one_for_each_neck(field: &Field, shortest_first: &[Chord], longest: f32) -> Vec<Chord> {
    let mut necks: Vec<Vec<Chord>> = Vec::new();
    let mut buckets: HashMap<IVec2, Vec<usize>> = HashMap::new();
    for &chord in shortest_first {
        let bucket = (chord.middle / longest).floor().as_ivec2();
        let block = (0..9).map(|index| bucket + IVec2::new(index % 3 - 1, index / 3 - 1));
        let mut near = block.filter_map(|it| buckets.get(&it)).flatten().copied();
        let same = near.find(|&neck| {
            let first = necks[neck][0];
            first.middle.distance(chord.middle) <= 0.75 * first.across.length()
                && first.across.normalize().dot(chord.across.normalize()).abs() > 0.8
                && field.spans[first.span].overlap(&field.spans[chord.span]) > 0.0
        });
        match same {
            Some(neck) if chord.across.length() <= necks[neck][0].across.length() + 1.0 => {
                necks[neck].push(chord);
            }
            Some(_) => {}
            None => {
                buckets.entry(bucket).or_default().push(necks.len());
                necks.push(vec![chord]);
            }
        }
    }
    necks.iter().map(|chords| average(chords)).collect()
}

fn average(chords: &[Chord]) -> Chord {
    let count = chords.len() as f32;
    let middle = chords.iter().map(|chord| chord.middle).sum::<Vec2>() / count;
    let aligned = |chord: &Chord| chord.across * chord.across.dot(chords[0].across).signum();
    let across = chords.iter().map(aligned).sum::<Vec2>() / count;
    let offset = |chord: &&Chord| chord.middle.distance(middle);
    let nearest = chords.iter().min_by(|a, b| offset(a).total_cmp(&offset(b)));
    Chord { across, ..*nearest.unwrap_or(&chords[0]) }
}

/// Such a door is cut at the ceiling's steps, and so needs no chord.
fn is_under_lintel(field: &Field, clearance: &Clearance, chord: &Chord) -> bool {
    let along = chord.across.perp().normalize() * LINTEL_REACH / field.grid.cell;
    [along, -along].into_iter().all(|path| {
        let mut last = field.spans[chord.span].ceiling;
        walk(field, clearance, chord.span, path).any(|span| {
            let ceiling = field.spans[span].ceiling;
            ceiling - std::mem::replace(&mut last, ceiling) > CEILING_STEP
        })
    })
}

/// The spans after `start` along a straight `path`, in cells, as far as the first wall.
fn walk(
    field: &Field,
    clearance: &Clearance,
    start: usize,
    path: Vec2,
) -> impl Iterator<Item = usize> {
    let origin = field.spans[start].cell;
    let side_x = if path.x > 0.0 { 0 } else { 2 };
    let side_z = if path.y > 0.0 { 1 } else { 3 };
    let next = move |&span: &usize| {
        let gone = (field.spans[span].cell - origin).abs().as_vec2() + 0.5;
        let is_x_behind = gone.x * path.y.abs() < gone.y * path.x.abs();
        clearance.link(span, if is_x_behind { side_x } else { side_z })
    };
    std::iter::successors(Some(start), next).skip(1).take(path.abs().element_sum().ceil() as usize)
}
