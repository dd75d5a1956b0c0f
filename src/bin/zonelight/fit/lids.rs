//! Closes the holes in ceilings, so that a stairwell or a skylight joins no room to what is above.

use zonelight::glam::IVec2;

use super::{
    HEADROOM,
    field::{Field, LEAST_GAP, STEPS, Span},
};

/// In square metres. A larger hole is a courtyard, or the void beside a gallery.
const LARGEST_HOLE: f32 = 25.0;
/// A hole this small, in square metres, may have mere bars round it, as in a grate.
const GRATE_HOLE: f32 = 1.0;
/// A ceiling is this broad, in metres, where a beam or a lintel is not.
const CEILING_BREADTH: f32 = 0.7;
/// The share of a hole's rim that must be ceiling. The rest may be walls.
const LEAST_RIM: f32 = 0.3;
/// Ceilings within this many metres of each other are at one level.
const SAME_LEVEL: f32 = 0.3;

/// The slab that would fill a hole.
#[derive(Clone, Copy)]
struct Lid {
    bottom: f32,
    top: f32,
}

pub fn close_holes(field: &mut Field) {
    let mut search = Search {
        field,
        floods: vec![0; field.spans.len()],
        levels: vec![f32::NAN],
        too_wide: vec![0; field.spans.len()],
    };
    let mut lids = Vec::new();
    for (rim, span) in field.spans.iter().enumerate() {
        if !span.is_closed() || span.height() < HEADROOM {
            continue;
        }
        for step in STEPS {
            let Some(shaft) = field.neighbours(rim, step).next_back() else { continue };
            if field.spans[shaft].ceiling > span.ceiling + HEADROOM
                && let Some(hole) = search.hole(shaft, -step, span.ceiling)
            {
                let lid = lid_beside(field, rim);
                lids.extend(hole.into_iter().map(|span| (span, lid)));
            }
        }
    }
    lids.sort_by(|(a, low), (b, high)| a.cmp(b).then(low.bottom.total_cmp(&high.bottom)));

    let mut lids = lids.into_iter().peekable();
    let mut spans = Vec::with_capacity(field.spans.len() + lids.len());
    for (index, mut rest) in field.spans.iter().copied().enumerate() {
        while let Some((_, lid)) = lids.next_if(|&(span, _)| span == index) {
            if lid.bottom >= rest.floor + LEAST_GAP && lid.top <= rest.ceiling - LEAST_GAP {
                spans.push(Span { ceiling: lid.bottom, ..rest });
            }
            if lid.top <= rest.ceiling - LEAST_GAP {
                rest.floor = rest.floor.max(lid.top);
            }
        }
        spans.push(rest);
    }
    field.set_spans(spans);
}

/// As thick as the slab above `rim`.
fn lid_beside(field: &Field, rim: usize) -> Lid {
    let bottom = field.spans[rim].ceiling;
    let above = &field.spans[rim + 1..field.column_of(rim).end];
    let storey = above.iter().find(|span| span.height() >= HEADROOM);
    let top = storey.map(|span| span.floor).filter(|&top| top < bottom + HEADROOM);
    Lid { bottom, top: top.unwrap_or(bottom) }
}

struct Search<'a> {
    field: &'a Field,
    /// The last flood that reached each span, as an index of `levels`.
    floods: Vec<u32>,
    /// The y of each flood. The first stands for none.
    levels: Vec<f32>,
    /// For each span, a bit for each level at which it is known to be too wide for a hole.
    too_wide: Vec<u64>,
}

impl Search<'_> {
    /// Floods the air just above `ceiling`, and returns its spans if they are a new hole.
    fn hole(&mut self, start: usize, to_rim: IVec2, ceiling: f32) -> Option<Vec<usize>> {
        let field = self.field;
        let y = ceiling + 0.01;
        let level_bit = 1 << ((y / SAME_LEVEL).floor() as i64).rem_euclid(64);
        let is_flooded = (self.levels[self.floods[start] as usize] - y).abs() < SAME_LEVEL;
        if is_flooded || self.too_wide[start] & level_bit != 0 {
            return None;
        }
        let breadth = (CEILING_BREADTH / field.grid.cell).ceil() as u32;
        let is_broad = has_ceiling(field, start, to_rim, breadth, y);
        let flood = self.levels.len() as u32;
        self.levels.push(y);
        self.floods[start] = flood;

        let cell_area = field.grid.cell.powi(2);
        let mut spans = vec![start];
        let mut edges = Vec::new();
        let mut next = 0;
        while let Some(&span) = spans.get(next) {
            next += 1;
            let area = spans.len() as f32 * cell_area;
            if area > LARGEST_HOLE || self.too_wide[span] & level_bit != 0 {
                spans.into_iter().for_each(|span| self.too_wide[span] |= level_bit);
                return None;
            }
            if area > GRATE_HOLE && !is_broad {
                // A flood from a broad part of the rim may yet close it.
                self.levels[flood as usize] = f32::NAN;
                return None;
            }
            for step in STEPS {
                match field.column_beside(span, step).find(|&it| field.spans[it].holds(y)) {
                    Some(other) if self.floods[other] != flood => {
                        self.floods[other] = flood;
                        spans.push(other);
                    }
                    Some(_) => {}
                    None => edges.push((span, step)),
                }
            }
        }

        let is_grate = spans.len() as f32 * cell_area <= GRATE_HOLE;
        let breadth = if is_grate { 1 } else { breadth };
        let rim = edges.iter().filter(|&&(span, step)| has_ceiling(field, span, step, breadth, y));
        (rim.count() as f32 >= LEAST_RIM * edges.len() as f32).then_some(spans)
    }
}

/// Whether a ceiling at about `y` runs on for `cells` steps from `span`.
fn has_ceiling(field: &Field, span: usize, step: IVec2, cells: u32, y: f32) -> bool {
    let is_level = |&other: &usize| (field.spans[other].ceiling - y).abs() < SAME_LEVEL;
    // The air over a grate's bars is too shallow to be open to that under the ceiling.
    let Some(first) = field.column_beside(span, step).find(is_level) else { return false };
    (1..cells).try_fold(first, |span, _| field.neighbours(span, step).find(is_level)).is_some()
}
