//! Finds a few straight lines that pass through all of a room's gates.

use std::ops::Range;

use zonelight::glam::Vec2;

use super::gates::Gate;

/// How far into a thick wall a side lies, in metres. In a thinner one it lies at the middle.
const DEPTH: f32 = 0.25;
/// A pilaster or a cupboard that stands out less than this, in metres, makes no corners.
pub const RELIEF: f32 = 1.2;
/// Per-pixel zoning tests a point 1 cm off its surface, so a side may be this far on the wrong side.
const LEEWAY: f32 = 0.004;
/// How far a side goes past the middle of a doorway, in metres, so that rounding leaves no gap.
const OVERLAP: f32 = 0.01;
/// The most that it may go past, in metres.
const MOST_OVERLAP: f32 = 0.2;
/// The share of a wall's thickness that a side goes through, at most, to reach a doorway's middle.
const USABLE: f32 = 0.9;
/// The cosine of 12°. A side begins and ends on faces that are turned less than that from it.
pub const PARALLEL: f32 = 0.978;
/// A face that is turned further than this cosine is a jamb, or the flank of a pilaster.
const FACING: f32 = 0.5;
/// A wall's own direction counts for more than a doorway's, which is only as good as the columns.
const DOORWAY_WEIGHT: f32 = 0.2;

/// A face that is further than this from a wall, in metres, is not part of it.
const SAME_FACE: f32 = 0.35;
/// What a gate that faces elsewhere takes from a side's score. So a side passes a pilaster to
/// reach more wall, but does not go round a corner to reach a jamb.
const DETOUR_COST: f32 = 0.5;

/// How far a staircase of columns strays from its own line, in cells.
const STAIRCASE: f32 = 0.75;

/// The line of points whose dot product with `normal` is `offset`.
#[derive(Clone)]
pub struct Side {
    pub normal: Vec2,
    pub offset: f32,
    /// How far it could move either way, in metres.
    pub freedom: f32,
    /// The indices wrap round.
    pub gates: Range<usize>,
}

/// The offsets at which a line of one normal passes through some gates.
#[derive(Clone, Copy)]
pub struct Window {
    least: f32,
    most: f32,
}

/// In order round the room. The longest are chosen first.
pub fn fit(gates: &[Gate], cell: f32) -> Vec<Side> {
    let ring = Ring { gates, cell };
    let count = gates.len();
    let Some(first) = ring.longest(count..2 * count, 0..3 * count) else { return Vec::new() };
    let mut pending = Vec::from_iter(Some(first.gates.end..first.gates.start + count));
    let mut sides = vec![first];
    while let Some(free) = pending.pop() {
        if let Some(side) = ring.longest(free.clone(), free.clone()) {
            pending.extend([free.start..side.gates.start, side.gates.end..free.end]);
            sides.push(side);
        }
    }
    sides.sort_by_key(|side| side.gates.start);
    sides
}

impl Side {
    /// The way that it runs round the room.
    pub fn along(&self) -> Vec2 {
        self.normal.perp()
    }

    pub fn project(&self, point: Vec2) -> Vec2 {
        point + self.normal * (self.offset - point.dot(self.normal))
    }
}

impl Window {
    pub fn of(gate: &Gate, normal: Vec2) -> Self {
        let near = gate.near.dot(normal);
        if gate.doorway.is_some() {
            Self { least: near - gate.slack, most: near + MOST_OVERLAP }
        } else if is_facing(gate, normal) {
            let far = gate.far.map_or(f32::INFINITY, |far| far.dot(normal) + LEEWAY);
            Self { least: near - LEEWAY, most: far.min(near + RELIEF) }
        } else {
            Self { least: near - gate.slack, most: near + RELIEF }
        }
    }

    pub fn holds(self, offset: f32) -> bool {
        (self.least..=self.most).contains(&offset)
    }
}

struct Ring<'a> {
    gates: &'a [Gate],
    cell: f32,
}

impl Ring<'_> {
    fn gate(&self, index: usize) -> &Gate {
        &self.gates[index % self.gates.len()]
    }

    /// The best side that takes its normal from a gate of `seeds`, and stays within `free`.
    fn longest(&self, seeds: Range<usize>, free: Range<usize>) -> Option<Side> {
        let mut best = None;
        let mut best_score = 0.0;
        let mut last_normal = Vec2::ZERO;
        let mut last_end = 0;
        for seed in seeds {
            let Some(normal) = self.gate(seed).normal else { continue };
            if seed < last_end && normal.abs_diff_eq(last_normal, 1e-3) {
                continue;
            }
            let gates = self.grow(seed, normal, &free);
            last_normal = normal;
            last_end = gates.end;
            let weight = if self.gate(seed).doorway.is_some() { DOORWAY_WEIGHT } else { 1.0 };
            let score = weight
                * gates
                    .clone()
                    .map(|index| support(self.gate(index), self.gate(seed)))
                    .sum::<f32>();
            if score > best_score {
                best_score = score;
                best = Some((normal, gates));
            }
        }
        best.map(|(normal, gates)| self.place(normal, gates))
    }

    /// The gates round `seed` that one line can pass through.
    fn grow(&self, seed: usize, normal: Vec2, free: &Range<usize>) -> Range<usize> {
        let mut window = Window::of(self.gate(seed), normal);
        let ahead = seed + 1..free.end.min(seed + self.gates.len());
        let end = self.advance(ahead, self.gate(seed), normal, &mut window).unwrap_or(seed) + 1;
        let behind = free.start.max(end.saturating_sub(self.gates.len()))..seed;
        self.advance(behind.rev(), self.gate(seed), normal, &mut window).unwrap_or(seed)..end
    }

    /// Goes on while `window` stays open, and then narrows it up to the gate that scores best.
    fn advance(
        &self,
        indices: impl Iterator<Item = usize>,
        seed: &Gate,
        normal: Vec2,
        window: &mut Window,
    ) -> Option<usize> {
        let mut last = None;
        let mut trial = *window;
        let mut gain = 0.0;
        for index in indices {
            let gate = self.gate(index);
            let own = Window::of(gate, normal);
            trial = Window { least: trial.least.max(own.least), most: trial.most.min(own.most) };
            if trial.least > trial.most {
                break;
            }
            gain += support(gate, seed);
            if gain > 0.0 && is_parallel(gate, normal) {
                *window = trial;
                last = Some(index);
                gain = 0.0;
            }
        }
        last
    }

    /// Chooses the offset: inside the wall, and past the middle of every doorway.
    fn place(&self, normal: Vec2, range: Range<usize>) -> Side {
        let gates: Vec<_> = range.clone().map(|index| self.gate(index)).collect();
        let walls = gates.iter().filter(|gate| gate.doorway.is_none() && is_facing(gate, normal));
        let near =
            walls.clone().map(|gate| gate.near.dot(normal)).fold(f32::NEG_INFINITY, f32::max);
        let fars = walls.filter_map(|gate| Some(gate.far?.dot(normal)));
        let far = fars.fold(f32::INFINITY, f32::min);
        let thickness = far - near;

        // With no wall to lie in, it follows its openings to the outdoors too.
        let is_door =
            |gate: &Gate| gate.leads_to_room() || near.is_infinite() && is_parallel(gate, normal);
        let doorways =
            gates.chunk_by(|a, b| is_door(a) == is_door(b)).filter(|run| is_door(run[0]));
        let mut offset = doorways.map(|run| self.past_doorway(run, normal)).fold(near, f32::max);
        if near.is_finite() {
            offset = offset.max(near + DEPTH.min(thickness / 2.0));
            offset = offset.min(near + (USABLE * thickness).max(thickness / 2.0) + LEEWAY / 2.0);
        } else {
            let beside =
                gates.iter().filter(|gate| is_parallel(gate, normal)).filter_map(|gate| gate.far);
            offset = beside.map(|face| face.dot(normal) + LEEWAY / 2.0).fold(offset, f32::min);
        }
        Side { normal, offset, freedom: (offset - near).min(far - offset), gates: range }
    }

    /// The room beyond has the same gates, so it reaches at least as far from its own side.
    fn past_doorway(&self, gates: &[&Gate], normal: Vec2) -> f32 {
        let offsets = gates.iter().map(|gate| gate.near.dot(normal));
        let mean = offsets.clone().sum::<f32>() / gates.len() as f32;
        let most = offsets.fold(mean, f32::max);
        let middle = if most - mean < STAIRCASE * self.cell { mean } else { most };
        let lintels =
            gates.iter().filter(|gate| is_parallel(gate, normal)).filter_map(|gate| gate.lintel);
        lintels.map(|point| point.dot(normal)).fold(middle + OVERLAP, f32::max)
    }
}

fn cosine(gate: &Gate, normal: Vec2) -> f32 {
    gate.normal.map_or(0.0, |own| own.dot(normal))
}

fn is_parallel(gate: &Gate, normal: Vec2) -> bool {
    cosine(gate, normal) >= PARALLEL
}

fn is_facing(gate: &Gate, normal: Vec2) -> bool {
    cosine(gate, normal) >= FACING
}

/// How much a gate speaks for the side through `seed`: 1 if it lies along it, and less as it turns.
fn support(gate: &Gate, seed: &Gate) -> f32 {
    let (Some(own), Some(normal)) = (gate.normal, seed.normal) else { return 0.0 };
    let turn = ((1.0 - own.dot(normal)).max(0.0) / (1.0 - PARALLEL)).sqrt();
    let support = 1.0 - turn / 2.0;
    if gate.doorway.is_some() {
        support.max(0.0)
    } else if (gate.near - seed.near).dot(normal).abs() > SAME_FACE {
        support.clamp(-DETOUR_COST, 0.0)
    } else {
        support.max(-DETOUR_COST)
    }
}
