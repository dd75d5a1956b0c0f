//! Cuts the air into patches, each under one unbroken piece of ceiling.
//!
//! There are far more patches than rooms: every doorway, beam and table makes one.

use std::collections::BTreeMap;

use zonelight::glam::{IVec2, Vec2};

use super::{
    HEADROOM,
    clearance::Clearance,
    field::{Field, STEPS, Span},
};

/// The patch of all the air that lacks a floor or a ceiling.
pub const OUTDOORS: usize = 0;
/// The most that an unbroken ceiling rises from one column to the next, in metres.
pub const CEILING_STEP: f32 = 0.15;
/// Spans that share less of the taller one's height are apart, as over a wall that stops short.
const LEAST_OVERLAP: f32 = 0.5;

/// An opening that comes this near to the ceiling, in metres, reaches it.
const DEEPEST_JOIST: f32 = 0.35;

/// The measures of a patch, or of several together, in metres.
#[derive(Clone, Copy, Default)]
pub struct Region {
    /// In plan.
    pub area: f32,
    pub volume: f32,
    /// Of all its upright borders, whether they are walls or openings.
    pub side_area: f32,
    /// Of the largest circle that fits between the walls, and has its centre in the region.
    pub width: f32,
    /// The span at that centre.
    pub heart: usize,
}

/// All the air through which two regions touch.
#[derive(Clone, Copy, Default)]
pub struct Opening {
    /// The area of the columns' sides that face along x, and of those that face along z.
    pub faces: Vec2,
    /// Of those sides, in plan.
    pub length: f32,
    /// The difference between the two ceilings, times the area.
    pub ceiling_step: f32,
    /// Of the sides that are open from floor to ceiling, in plan.
    pub clear_length: f32,
    /// Of the sides that are open at the ceiling, whatever stands below.
    pub ceiling_length: f32,
}

/// By the indices of two regions, the lower first.
pub type Openings = BTreeMap<[usize; 2], Opening>;

pub struct Patches {
    pub of_span: Vec<u32>,
    pub regions: Vec<Region>,
    pub openings: Openings,
}

impl Region {
    /// The mean.
    pub fn height(&self) -> f32 {
        self.volume / self.area
    }

    pub fn add(&mut self, other: &Self) {
        self.area += other.area;
        self.volume += other.volume;
        self.side_area += other.side_area;
        if other.width > self.width {
            self.width = other.width;
            self.heart = other.heart;
        }
    }
}

impl Opening {
    /// Through one side of one column.
    fn between(a: &Span, b: &Span, step: IVec2, cell: f32) -> Self {
        let height = a.overlap(b);
        let taller = a.height().max(b.height());
        let ceiling_step = (a.ceiling - b.ceiling).abs();
        let is_at_ceiling = ceiling_step <= DEEPEST_JOIST && taller.is_finite();
        let is_clear = is_at_ceiling && height >= taller - DEEPEST_JOIST && height >= HEADROOM;
        Self {
            faces: step.abs().as_vec2() * height * cell,
            length: cell,
            ceiling_step: ceiling_step * height * cell,
            clear_length: if is_clear { cell } else { 0.0 },
            ceiling_length: if is_at_ceiling { cell } else { 0.0 },
        }
    }

    /// As `Region::side_area` counts it.
    pub fn side_area(&self) -> f32 {
        self.faces.element_sum()
    }

    /// Without the excess that a staircase of columns gives to a slanting line.
    pub fn area(&self) -> f32 {
        self.faces.length()
    }

    pub fn add(&mut self, other: &Self) {
        self.faces += other.faces;
        self.length += other.length;
        self.ceiling_step += other.ceiling_step;
        self.clear_length += other.clear_length;
        self.ceiling_length += other.ceiling_length;
    }
}

impl Patches {
    /// Each of `marks` has a flag for every span. A patch ends wherever one of them changes.
    pub fn new(field: &Field, clearance: &Clearance, marks: &[&[bool]]) -> Self {
        const UNSEEN: u32 = u32::MAX;
        let first_label = |span: &Span| if span.is_closed() { UNSEEN } else { OUTDOORS as u32 };
        let mut patches = Self {
            of_span: field.spans.iter().map(first_label).collect(),
            regions: vec![Region::default()],
            openings: Openings::new(),
        };
        for start in 0..field.spans.len() {
            if patches.of_span[start] != UNSEEN {
                continue;
            }
            let patch = patches.regions.len() as u32;
            patches.of_span[start] = patch;
            let mut spans = vec![start];
            let mut next = 0;
            while let Some(&span) = spans.get(next) {
                next += 1;
                for other in (0..STEPS.len()).filter_map(|side| clearance.link(span, side)) {
                    if patches.of_span[other] == UNSEEN
                        && marks.iter().all(|marks| marks[other] == marks[span])
                        && is_unbroken(&field.spans[span], &field.spans[other])
                    {
                        patches.of_span[other] = patch;
                        spans.push(other);
                    }
                }
            }
            patches.measure(field, clearance, &spans);
        }
        patches
    }

    /// Adds the newest patch's region, and its openings to the patches before it.
    fn measure(&mut self, field: &Field, clearance: &Clearance, spans: &[usize]) {
        let patch = self.regions.len();
        let cell = field.grid.cell;
        let mut region = Region::default();
        for &span in spans {
            let own = field.spans[span];
            let mut side_area = 0.0;
            for step in STEPS {
                side_area += own.height() * cell;
                for other in field.neighbours(span, step) {
                    let beside = field.spans[other];
                    let area = own.overlap(&beside) * cell;
                    let other_patch = self.of_span[other] as usize;
                    if other_patch == patch {
                        side_area -= area;
                    } else if other_patch < patch {
                        let opening = Opening::between(&own, &beside, step, cell);
                        self.openings.entry([other_patch, patch]).or_default().add(&opening);
                    }
                }
            }
            region.add(&Region {
                area: cell * cell,
                volume: cell * cell * own.height(),
                side_area,
                width: (2.0 * clearance.radius(span) - 1.0) * cell,
                heart: span,
            });
        }
        self.regions.push(region);
    }
}

fn is_unbroken(a: &Span, b: &Span) -> bool {
    (a.ceiling - b.ceiling).abs() <= CEILING_STEP
        && a.overlap(b) >= LEAST_OVERLAP * a.height().max(b.height())
}
