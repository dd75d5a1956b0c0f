//! Finds the doors that have no lintel: the places where a plan narrows between two walls.

use std::collections::HashMap;

use zonelight::glam::{IVec2, Vec2};

use super::{
    HEADROOM,
    clearance::Clearance,
    field::{Field, STEPS, block},
    patches::CEILING_STEP,
};

/// The cosine of the angle between a door's jambs, seen from its middle, is below this.
const OPPOSITE: f32 = -0.9;
/// A room is this many times as wide as its door. Where two corridors cross, it is 1.41.
const WIDENING: f32 = 1.5;
/// It is that wide within this many half widths of the door.
const WIDENS_WITHIN: f32 = 2.2;
/// Chords are of one neck if they are within this share of a width of each other,
const SAME_NECK: f32 = 0.75;
/// and the cosine of the angle between them is above this.
const SAME_DIRECTION: f32 = 0.8;
/// The thickest lintel that is looked for, in metres from its middle.
const LINTEL_REACH: f32 = 0.8;

/// A line across a neck, from one wall to the other, in cells.
#[derive(Clone, Copy)]
struct Chord {
    /// A span that is as far from one end as from the other.
    span: usize,
    middle: Vec2,
    across: Vec2,
}

/// Marks a line of spans across each neck that is no wider than `door` metres.
pub fn find(field: &Field, clearance: &Clearance, door: f32) -> Vec<bool> {
    let plan = Plan { field, clearance };
    // A chord ends in the middles of its walls' columns.
    let longest = door / field.grid.cell + 1.0;
    let mut chords: Vec<_> = (0..field.spans.len())
        .filter_map(|span| plan.chord_at(span))
        .filter(|chord| chord.across.length() <= longest)
        .filter(|chord| plan.widens(chord, 1.0) || plan.widens(chord, -1.0))
        .collect();
    chords.sort_by(|a, b| a.across.length().total_cmp(&b.across.length()));

    let mut is_cut = vec![false; field.spans.len()];
    for neck in plan.gather(&chords, longest) {
        let chord = plan.choose(&neck);
        if !plan.is_under_lintel(&chord) {
            is_cut[chord.span] = true;
            for half in [chord.across, -chord.across] {
                plan.cut(chord.span, half / 2.0, &mut is_cut);
            }
        }
    }
    is_cut
}

struct Plan<'a> {
    field: &'a Field,
    clearance: &'a Clearance,
}

impl Plan<'_> {
    /// On the medial axis, two neighbours have different walls nearest to them.
    fn chord_at(&self, span: usize) -> Option<Chord> {
        let Self { field, clearance } = self;
        if !field.spans[span].is_closed() || field.spans[span].height() < HEADROOM {
            return None;
        }
        (0..2).find_map(|side| {
            let other = clearance.link(span, side)?;
            let [near, far] = [clearance.to_wall[span], clearance.to_wall[other]];
            if near.dot(far) >= 0 {
                return None;
            }
            let cosine = near.dot(far) as f32 / (clearance.radius(span) * clearance.radius(other));
            let across = (STEPS[side] + far - near).as_vec2();
            let middle = (field.spans[span].cell + near).as_vec2() + across / 2.0;
            (cosine < OPPOSITE).then_some(Chord { span, middle, across })
        })
    }

    /// Whether a much larger circle fits near the chord, on the side of `sign * across.perp()`.
    fn widens(&self, chord: &Chord, sign: f32) -> bool {
        let half_width = chord.across.length() / 2.0;
        // A door may be in a corner, so that the room lies off to one side.
        [0.0, -0.4, 0.4].into_iter().any(|aside| {
            let aim = (sign * chord.across.perp() + aside * chord.across).normalize();
            let mut spans = self.walk(chord.span, aim * half_width * WIDENS_WITHIN);
            spans.any(|span| self.clearance.radius(span) >= WIDENING * half_width + 0.5)
        })
    }

    /// For each neck, its shortest chord and those that are about as short.
    fn gather(&self, shortest_first: &[Chord], longest: f32) -> Vec<Vec<Chord>> {
        let mut necks: Vec<Vec<Chord>> = Vec::new();
        let mut buckets: HashMap<IVec2, Vec<usize>> = HashMap::new();
        for &chord in shortest_first {
            let bucket = (chord.middle / longest).floor().as_ivec2();
            let mut near = block(bucket).filter_map(|it| buckets.get(&it)).flatten().copied();
            let same = near.find(|&neck| {
                let first = necks[neck][0];
                first.middle.distance(chord.middle) <= SAME_NECK * first.across.length()
                    && first.across.normalize().dot(chord.across.normalize()).abs() > SAME_DIRECTION
                    && self.field.spans[first.span].overlap(&self.field.spans[chord.span]) > 0.0
            });
            match same {
                Some(neck) if chord.across.length() <= necks[neck][0].across.length() + 1.5 => {
                    necks[neck].push(chord);
                }
                Some(_) => {}
                None => {
                    buckets.entry(bucket).or_default().push(necks.len());
                    necks.push(vec![chord]);
                }
            }
        }
        necks
    }

    /// Between two rooms it is in the middle of the wall. A corridor has it at its mouth.
    fn choose(&self, neck: &[Chord]) -> Chord {
        let aligned = |chord: &Chord| chord.across * chord.across.dot(neck[0].across).signum();
        let across = neck.iter().map(aligned).sum::<Vec2>() / neck.len() as f32;
        let mouths = [1.0, -1.0].into_iter().filter_map(|sign| {
            let outward = sign * across.perp();
            let has_room =
                |chord: &&Chord| self.widens(chord, chord.across.perp().dot(outward).signum());
            let depth = |chord: &Chord| chord.middle.dot(outward);
            neck.iter().filter(has_room).max_by(|a, b| depth(a).total_cmp(&depth(b)))
        });
        let middle =
            mouths.map(|chord| chord.middle).reduce(Vec2::midpoint).unwrap_or(neck[0].middle);
        let path = middle.round() - self.field.spans[neck[0].span].cell.as_vec2();
        let span = self.walk(neck[0].span, path).last().unwrap_or(neck[0].span);
        Chord { span, middle, across }
    }

    /// Such a door is cut at the ceiling's steps, and so needs no chord.
    fn is_under_lintel(&self, chord: &Chord) -> bool {
        let along = chord.across.perp().normalize() * LINTEL_REACH / self.field.grid.cell;
        let steps_up = |start: usize, path: Vec2| {
            let mut last = self.field.spans[start].ceiling;
            self.walk(start, path).any(|span| {
                let ceiling = self.field.spans[span].ceiling;
                ceiling - std::mem::replace(&mut last, ceiling) > CEILING_STEP
            })
        };
        // The end of a beam is over only a part of the door.
        [-0.3, 0.0, 0.3].into_iter().all(|aside| {
            let start = self.walk(chord.span, chord.across * aside).last().unwrap_or(chord.span);
            steps_up(start, along) && steps_up(start, -along)
        })
    }

    /// Marks the spans along `path`, past any pillar, and then on to the nearest wall.
    fn cut(&self, start: usize, path: Vec2, is_cut: &mut [bool]) {
        let field = self.field;
        let mut last = start;
        for offset in line(path) {
            let own = &field.spans[last];
            let mut column = field.column_at(field.spans[start].cell + offset);
            let highest = column.rfind(|&span| field.spans[span].overlap(own) > 0.0);
            if let Some(span) = highest.filter(|&it| Clearance::can_link(own, &field.spans[it])) {
                is_cut[span] = true;
                last = span;
            }
        }
        self.walk(last, self.clearance.to_wall[last].as_vec2())
            .for_each(|span| is_cut[span] = true);
    }

    /// The spans after `start` along a straight `path`, as far as the first wall.
    fn walk(&self, start: usize, path: Vec2) -> impl Iterator<Item = usize> {
        let origin = self.field.spans[start].cell;
        line(path).scan(start, move |span, offset| {
            let step = origin + offset - self.field.spans[*span].cell;
            *span = self.clearance.link(*span, STEPS.iter().position(|&it| it == step)?)?;
            Some(*span)
        })
    }
}

/// The cells after the origin along `path`. Each shares a side with the last.
fn line(path: Vec2) -> impl Iterator<Item = IVec2> {
    let signs = path.signum().as_ivec2();
    let slope = path.abs();
    (0..slope.element_sum().ceil() as usize).scan(IVec2::ZERO, move |gone, _| {
        let is_x_behind = (gone.x as f32 + 0.5) * slope.y < (gone.y as f32 + 0.5) * slope.x;
        *gone += if is_x_behind { IVec2::X } else { IVec2::Y };
        Some(*gone * signs)
    })
}
