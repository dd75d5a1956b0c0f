//! Joins a room's sides into a simple polygon.

use std::{cmp::Reverse, ops::Range};

use zonelight::{glam::Vec2, limits::PRISM_POINTS};

use super::{
    coarsen::coarsen,
    gates::Gate,
    sides::{PARALLEL, RELIEF, Side, Window},
};

/// How far a corner may be from the ends of the walls that make it, in metres.
const CORNER_REACH: f32 = 1.5 * RELIEF;
/// How far back along a side, in metres, a corner may be without more checks. Sides lie inside
/// their walls, so they cross early at every corner that juts into a room.
const RETREAT: f32 = 0.6;
/// In metres. A shorter one is a chamfer.
const SHORTEST_FACET: f32 = 0.7;
/// The sine of the least turn between facets.
const LEAST_TURN: f32 = 0.1;
/// A detour of up to this many metres along the walls may be left out.
const LONGEST_DETOUR: f32 = 3.0;

/// Leaves out each run of short sides that the sides before and after it can do without.
pub fn prune(sides: &mut Vec<Side>, gates: &[Gate], cell: f32) {
    while let Some(detour) = longest_detour(sides, gates, cell) {
        sides.rotate_left(detour.start);
        sides.drain(..detour.len());
    }
}

/// Its indices wrap round. It is the first one found, but as long as it can be.
fn longest_detour(sides: &[Side], gates: &[Gate], cell: f32) -> Option<Range<usize>> {
    let side = |index: usize| &sides[index % sides.len()];
    let mut longest_first = Vec::from_iter(0..sides.len());
    longest_first.sort_by_key(|&index| Reverse(sides[index].gates.len()));
    longest_first.into_iter().find_map(|before| {
        let start = before + 1;
        let is_short = |&end: &usize| {
            between(side(before), side(end), gates).len() as f32 * cell <= LONGEST_DETOUR
        };
        let ends = (start + 1..before + sides.len() - 1).take_while(is_short);
        let can_skip_to = |&end: &usize| {
            !(start..end).any(|it| is_facet(side(before), side(it), side(end), cell))
                && can_join(side(before), side(end), gates)
        };
        let end = ends.filter(can_skip_to).last()?;
        Some(start % sides.len()..start % sides.len() + end - start)
    })
}

/// Whether a side is a stage in the turn from one wall to another, as in a round room.
fn is_facet(before: &Side, side: &Side, after: &Side, cell: f32) -> bool {
    side.gates.len() as f32 * cell >= SHORTEST_FACET
        && before.normal.perp_dot(side.normal) > LEAST_TURN
        && side.normal.perp_dot(after.normal) > LEAST_TURN
        && before.normal.perp_dot(after.normal) > LEAST_TURN
}

/// The gates after one side and before another. The indices wrap round.
fn between(before: &Side, after: &Side, gates: &[Gate]) -> Range<usize> {
    let count = (after.gates.start + gates.len() - before.gates.end) % gates.len();
    before.gates.end..before.gates.end + count
}

/// Whether joining two sides directly still passes through all the gates between them.
fn can_join(before: &Side, after: &Side, gates: &[Gate]) -> bool {
    let joint = joint(before, after, gates);
    // A step between sides that are not parallel would lie along no wall.
    let is_neat = joint.len() == 1 || before.normal.dot(after.normal) >= PARALLEL;
    is_neat && passes(before, &joint, after, between(before, after, gates), gates)
}

/// Whether the path along one side, through `joint` and along another passes through some gates.
fn passes(
    before: &Side,
    joint: &[Vec2],
    after: &Side,
    mut indices: impl Iterator<Item = usize>,
    gates: &[Gate],
) -> bool {
    let start = joint[0] - before.along() * 2.0 * CORNER_REACH;
    let end = joint[joint.len() - 1] + after.along() * 2.0 * CORNER_REACH;
    let path = [&[start][..], joint, &[end]].concat();
    indices.all(|index| {
        let gate = &gates[index % gates.len()];
        let [from, to] = nearest_segment(&path, gate.near);
        let normal = -(to - from).perp().normalize_or_zero();
        // No side was placed to meet the room beyond such a doorway, so it gets less slack.
        let slack = if gate.leads_to_room() { gate.slack / 4.0 } else { gate.slack };
        Window::of(&Gate { slack, ..*gate }, normal).holds(from.dot(normal))
    })
}

fn nearest_segment(path: &[Vec2], point: Vec2) -> [Vec2; 2] {
    let segments = path.array_windows().copied().filter(|[from, to]| from != to);
    // Beyond a corner both are as near, and the one whose line is further off tells in from out.
    let rank = |&[from, to]: &[Vec2; 2]| {
        let off_line = (point - from).perp_dot((to - from).normalize()).abs();
        distance_to(point, [from, to]) - 1e-3 * off_line
    };
    segments.min_by(|a, b| rank(a).total_cmp(&rank(b))).unwrap_or([point; 2])
}

fn distance_to(point: Vec2, [from, to]: [Vec2; 2]) -> f32 {
    let share = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    point.distance(from.lerp(to, share))
}

pub fn corners(sides: &[Side], gates: &[Gate]) -> Vec<Vec2> {
    let after = sides.iter().cycle().skip(1);
    sides.iter().zip(after).flat_map(|(before, after)| joint(before, after, gates)).collect()
}

/// Where two sides cross; or, if that is far off, a step from one to the other.
fn joint(before: &Side, after: &Side, gates: &[Gate]) -> Vec<Vec2> {
    let end = before.project(gates[(before.gates.end - 1) % gates.len()].near);
    let start = after.project(gates[after.gates.start % gates.len()].near);
    let along = before.along();
    let crossing = end + along * (after.offset - end.dot(after.normal)) / along.dot(after.normal);
    let reach = CORNER_REACH + end.distance(start) / 2.0;
    let is_near = crossing.distance(end).max(crossing.distance(start)) <= reach;
    // A crossing that cuts a side short must not cut through that side's wall.
    let past =
        |index: usize, side: &Side| (gates[index % gates.len()].near - crossing).dot(side.along());
    // Nothing hides a doorway's corner, so none of that may be cut.
    let retreat =
        |index: usize| if gates[index % gates.len()].leads_to_room() { 0.0 } else { RETREAT };
    let lost_end = before.gates.clone().rev().take_while(|&it| past(it, before) > retreat(it));
    let lost_start = after.gates.clone().take_while(|&it| past(it, after) < -retreat(it));
    let is_good = is_near && passes(before, &[crossing], after, lost_end.chain(lost_start), gates);
    if is_good { vec![crossing] } else { vec![end, start] }
}

/// Makes `points` fit to be a prism's: on a grid of `1 / scale` metres, simple, and few enough.
pub fn tidy(mut points: Vec<Vec2>, scale: f32) -> Vec<Vec2> {
    let mut tolerance = 0.5 / scale;
    // Rounding and coarsening can make new crossings, but every pass leaves fewer points.
    loop {
        points.iter_mut().for_each(|point| *point = (*point * scale).round() / scale);
        drop_flat_corners(&mut points, tolerance);
        if points.len() > PRISM_POINTS {
            tolerance *= 2.0;
        } else if !cut_off_a_loop(&mut points) {
            let count = points.len();
            coarsen(&mut points);
            if points.len() == count {
                return points;
            }
        }
    }
}

/// Drops each corner that is within `tolerance` of the line through its neighbours.
fn drop_flat_corners(points: &mut Vec<Vec2>, tolerance: f32) {
    let mut index = 0;
    let mut kept = 0;
    while points.len() >= 3 && kept < points.len() {
        let [before, corner, after] = [0, 1, 2].map(|step| points[(index + step) % points.len()]);
        let offset = (corner - before).perp_dot((after - before).normalize_or_zero());
        if offset.abs() <= tolerance {
            points.remove((index + 1) % points.len());
            kept = 0;
        } else {
            index += 1;
            kept += 1;
        }
        index %= points.len();
    }
}

/// Finds two sides that meet, and keeps the larger of the two loops that they make.
fn cut_off_a_loop(points: &mut Vec<Vec2>) -> bool {
    let count = points.len();
    let side = |index: usize| [points[index], points[(index + 1) % count]];
    for first in 0..count {
        for second in first + 2..count - usize::from(first == 0) {
            if let Some(point) = meeting(side(first), side(second)) {
                let inner = [&[point], &points[first + 1..=second]].concat();
                let outer = [&points[..=first], &[point], &points[second + 1..]].concat();
                *points = if area(&inner) > area(&outer) { inner } else { outer };
                return true;
            }
        }
    }
    false
}

/// A point that two segments share, to within a tenth of a millimetre.
fn meeting([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Option<Vec2> {
    const TOUCH: f32 = 1e-4;
    let is_on = |point: Vec2, segment| distance_to(point, segment) <= TOUCH;
    let crossing = a.lerp(b, (c - a).perp_dot(d - c) / (b - a).perp_dot(d - c));
    [crossing, a, b, c, d].into_iter().find(|&point| is_on(point, [a, b]) && is_on(point, [c, d]))
}

/// Positive if the polygon turns from +x towards +z.
fn area(points: &[Vec2]) -> f32 {
    points.windows(2).map(|pair| (pair[0] - points[0]).perp_dot(pair[1] - points[0])).sum::<f32>()
        / 2.0
}
