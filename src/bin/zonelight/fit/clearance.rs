//! A distance transform: how far each span is from the nearest wall, at the height of its ceiling.
//!
//! Furniture does not reach the ceiling, so it does not count. Nor do slender pillars.

use std::collections::VecDeque;

use zonelight::glam::IVec2;

use super::field::{Field, STEPS, Span};

/// What hangs further than this below the ceiling, in metres, is a wall.
const DEEPEST_BEAM: f32 = 1.0;
/// What stands free and is no thicker than this, in metres, is a pillar and not a wall.
const THICKEST_PILLAR: f32 = 1.0;
const NO_LINK: u32 = u32::MAX;
/// The way to a wall that has not been found.
const FAR: IVec2 = IVec2::splat(1 << 14);

pub struct Clearance {
    /// For each span and each of `STEPS`, the span in which its ceiling goes on.
    links: Vec<[u32; 4]>,
    /// In cells, from each span to its nearest wall.
    pub to_wall: Vec<IVec2>,
}

impl Clearance {
    pub fn new(field: &Field) -> Self {
        let links = (0..field.spans.len()).map(|span| links_of(field, span)).collect();
        let mut clearance = Self { links, to_wall: vec![FAR; field.spans.len()] };
        let mut pending = VecDeque::new();
        let mut is_seen = vec![false; field.spans.len()];
        for start in 0..field.spans.len() {
            if is_seen[start]
                || !field.spans[start].is_closed()
                || clearance.wall_side(start).is_none()
            {
                continue;
            }
            let border = clearance.border(start, &mut is_seen);
            if !clearance.is_round_pillar(field, &border) {
                for span in border {
                    clearance.to_wall[span] = STEPS[clearance.wall_side(span).unwrap_or(0)];
                    pending.push_back(span);
                }
            }
        }
        while let Some(span) = pending.pop_front() {
            for (side, step) in STEPS.into_iter().enumerate() {
                let Some(other) = clearance.link(span, side) else { continue };
                let offered = clearance.to_wall[span] - step;
                if offered.length_squared() < clearance.to_wall[other].length_squared() {
                    clearance.to_wall[other] = offered;
                    pending.push_back(other);
                }
            }
        }
        // A sliver of air that was taken for a pillar's border has no other wall.
        for to_wall in clearance.to_wall.iter_mut().filter(|to_wall| **to_wall == FAR) {
            *to_wall = IVec2::X;
        }
        clearance
    }

    /// `side` is an index of `STEPS`. Only a link that goes both ways counts.
    pub fn link(&self, span: usize, side: usize) -> Option<usize> {
        let other = self.links[span][side] as usize;
        (self.links.get(other)?[(side + 2) % 4] as usize == span).then_some(other)
    }

    /// In cells.
    pub fn radius(&self, span: usize) -> f32 {
        (self.to_wall[span].length_squared() as f32).sqrt()
    }

    /// Whether the ceiling of one span goes on in a neighbour.
    pub fn can_link(from: &Span, to: &Span) -> bool {
        to.is_closed() && (to.ceiling - from.ceiling).abs() <= DEEPEST_BEAM
    }

    fn wall_side(&self, span: usize) -> Option<usize> {
        self.links[span].iter().position(|&link| link == NO_LINK)
    }

    /// The chain of spans, side by side or corner to corner, that lie against a wall.
    fn border(&self, start: usize, is_seen: &mut [bool]) -> Vec<usize> {
        is_seen[start] = true;
        let mut border = vec![start];
        let mut next = 0;
        while let Some(&span) = border.get(next) {
            next += 1;
            for side in 0..STEPS.len() {
                let Some(beside) = self.link(span, side) else { continue };
                let corners = [1, 3].map(|turns| self.link(beside, (side + turns) % 4));
                for other in corners.into_iter().flatten().chain([beside]) {
                    if !is_seen[other] && self.wall_side(other).is_some() {
                        is_seen[other] = true;
                        border.push(other);
                    }
                }
            }
        }
        border
    }

    /// Whether `border` is short, and has its wall on the inside.
    fn is_round_pillar(&self, field: &Field, border: &[usize]) -> bool {
        let cells = border.iter().map(|&span| field.spans[span].cell);
        let min = cells.clone().fold(IVec2::MAX, IVec2::min);
        let max = cells.fold(IVec2::MIN, IVec2::max);
        // The border is a cell outside the pillar's columns, which overhang it.
        if ((max - min).max_element() - 2) as f32 * field.grid.cell > THICKEST_PILLAR {
            return false;
        }
        let outwardness = |&span: &usize| {
            let from_middle = 2 * field.spans[span].cell - min - max;
            let walls = STEPS.iter().zip(self.links[span]).filter(|&(_, link)| link == NO_LINK);
            walls.map(|(&step, _)| step.dot(from_middle)).sum::<i32>()
        };
        border.iter().map(outwardness).sum::<i32>() < 0
    }
}

fn links_of(field: &Field, span: usize) -> [u32; 4] {
    let own = field.spans[span];
    if !own.is_closed() {
        return [NO_LINK; 4];
    }
    STEPS.map(|step| {
        let highest = field.neighbours(span, step).next_back();
        let linked = highest.filter(|&other| Clearance::can_link(&own, &field.spans[other]));
        linked.map_or(NO_LINK, |other| other as u32)
    })
}
