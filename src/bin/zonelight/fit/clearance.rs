//! A distance transform: how far each span is from the nearest wall, at the height of its ceiling.
//!
//! Furniture does not reach the ceiling, so it does not count.

use std::collections::VecDeque;

use zonelight::glam::IVec2;

use super::field::{Field, STEPS};

/// What hangs further than this below the ceiling, in metres, is a wall.
const DEEPEST_BEAM: f32 = 1.0;
const NO_LINK: u32 = u32::MAX;

pub struct Clearance {
    /// For each span and each of `STEPS`, the span in which its ceiling goes on.
    links: Vec<[u32; 4]>,
    /// In cells, from each span to its nearest wall.
    pub to_wall: Vec<IVec2>,
}

impl Clearance {
    pub fn new(field: &Field) -> Self {
        const FAR: IVec2 = IVec2::splat(1 << 14);
        let links = (0..field.spans.len()).map(|span| links_of(field, span)).collect();
        let mut clearance = Self { links, to_wall: vec![FAR; field.spans.len()] };
        let mut pending = VecDeque::new();
        for (span, links) in clearance.links.iter().enumerate() {
            if let Some(side) = links.iter().position(|&link| link == NO_LINK) {
                clearance.to_wall[span] = STEPS[side];
                pending.extend(field.spans[span].is_closed().then_some(span));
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
}

fn links_of(field: &Field, span: usize) -> [u32; 4] {
    let own = field.spans[span];
    if !own.is_closed() {
        return [NO_LINK; 4];
    }
    STEPS.map(|step| {
        let highest = field.neighbours(span, step).next_back().filter(|&other| {
            let other = field.spans[other];
            other.is_closed() && (other.ceiling - own.ceiling).abs() <= DEEPEST_BEAM
        });
        highest.map_or(NO_LINK, |other| other as u32)
    })
}
