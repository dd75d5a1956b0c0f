//! Joins the patches that are wide open to each other, until only doors and windows part them.

use super::{
    HEADROOM,
    field::Field,
    patches::{OUTDOORS, Opening, Openings, Patches, Region},
};

/// A region with this share of its sides open to a neighbour is a recess of it. A square alcove
/// has a quarter.
const RECESS: f32 = 0.22;
/// If the opening is not narrowed at all, this share is enough, as for one arm of an L. It makes
/// the arm a little over twice as long as it is wide. A longer one is a corridor.
const ARM: f32 = 0.15;
/// Such an opening takes this share of the arm's cross-section.
const NOT_NARROWED: f32 = 0.75;
/// With this share open to the outdoors, it is a porch or the space under the eaves.
const PORCH: f32 = 0.35;
/// An opening that takes this share of the cross-section on both sides is no door. It is what is
/// left under a beam or an arch.
const CONTINUATION: f32 = 0.65;
/// The narrowest way round a piece of furniture, in metres.
const WALKWAY: f32 = 0.5;
/// A wing is at least this deep, in metres.
const WING_DEPTH: f32 = 1.5;
/// And its ceiling is at least this much lower than its hall's.
const WING_STEP: f32 = 0.8;

/// The patches, after merging. A region has the index of one of its patches.
pub struct Merged {
    /// For each patch, the region that took it, or else itself.
    parents: Vec<usize>,
    pub regions: Vec<Region>,
    pub openings: Openings,
}

/// A region's wish to join another.
#[derive(Clone, Copy)]
struct Bid {
    guest: usize,
    host: usize,
    opening: Opening,
    /// Of the opening, with its furniture taken away.
    area: f32,
    /// Of the guest's sides, that are open to the host.
    share: f32,
}

impl Merged {
    pub fn new(field: &Field, patches: &Patches) -> Self {
        let parents = (0..patches.regions.len()).collect();
        let mut merged =
            Self { parents, regions: patches.regions.clone(), openings: patches.openings.clone() };
        loop {
            let bids = merged.bids(field, patches);
            if bids.is_empty() {
                return merged;
            }
            merged.accept(&bids);
            merged.regroup();
        }
    }

    pub fn region_of(&self, patch: usize) -> usize {
        self.parents[patch]
    }

    /// Each region's bid for its largest opening, with the most open regions first.
    fn bids(&self, field: &Field, patches: &Patches) -> Vec<Bid> {
        let mut bids = Vec::new();
        for (&[a, b], &opening) in &self.openings {
            for [guest, host] in [[a, b], [b, a]] {
                let region = &self.regions[guest];
                let gain = unscreened(&opening, region.height());
                let share = gain * opening.side_area() / region.side_area;
                let bid = Bid { guest, host, opening, area: gain * opening.area(), share };
                if self.is_open_enough(&bid) && !self.is_wing(field, patches, &bid) {
                    bids.push(bid);
                }
            }
        }

        bids.sort_by(|a, b| a.guest.cmp(&b.guest).then(b.share.total_cmp(&a.share)));
        bids.dedup_by_key(|bid| bid.guest);
        // A region that opens mainly to the outdoors joins no room, even if it is no porch.
        bids.retain(|bid| bid.host != OUTDOORS || bid.share >= PORCH);
        // Recesses go first, so that a corridor meets a whole hall, and not just the hall's aisle.
        if bids.iter().any(|bid| bid.share >= RECESS) {
            bids.retain(|bid| bid.share >= RECESS);
        }
        bids.sort_by(|a, b| b.share.total_cmp(&a.share));
        bids
    }

    fn is_open_enough(&self, bid: &Bid) -> bool {
        if bid.guest == OUTDOORS {
            return false;
        }
        if bid.host == OUTDOORS {
            return bid.share >= RECESS;
        }
        let section = |region: usize| self.regions[region].width * self.regions[region].height();
        let larger_section = section(bid.guest).max(section(bid.host));
        let area = bid.area;
        let is_arm = bid.share >= ARM && area >= NOT_NARROWED * section(bid.guest);
        bid.share >= RECESS || is_arm || area >= CONTINUATION * larger_section
    }

    /// Whether one of the two is a low wing of the other, with other air above it. One prism
    /// round both would hold that air too.
    fn is_wing(&self, field: &Field, patches: &Patches, bid: &Bid) -> bool {
        let step = bid.opening.ceiling_step / bid.opening.side_area();
        if bid.host == OUTDOORS || step < WING_STEP {
            return false;
        }
        let ceiling = |region: usize| field.spans[self.regions[region].heart].ceiling;
        let mut pair = [bid.guest, bid.host];
        pair.sort_by(|&a, &b| ceiling(a).total_cmp(&ceiling(b)));
        let wing = &self.regions[pair[0]];
        if wing.area < WING_DEPTH * bid.opening.length.max(WING_DEPTH) || wing.height() < HEADROOM {
            return false;
        }
        let mut above = wing.heart + 1..field.column_of(wing.heart).end;
        above.find(|&span| field.spans[span].height() >= HEADROOM).is_some_and(|span| {
            field.spans[span].floor < ceiling(pair[0]) + step
                && !pair.contains(&self.region_of(patches.of_span[span] as usize))
        })
    }

    /// A region that has grown must bid again, and so must one whose host has gone.
    fn accept(&mut self, bids: &[Bid]) {
        let mut has_grown = vec![false; self.regions.len()];
        for &Bid { guest, host, .. } in bids {
            if !has_grown[guest] && self.parents[host] == host {
                self.parents[guest] = host;
                has_grown[host] = true;
                let taken = self.regions[guest];
                self.regions[host].add(&taken);
            }
        }
        for patch in 0..self.parents.len() {
            self.parents[patch] = self.parents[self.parents[patch]];
        }
    }

    /// Sums the openings by the regions that they now join.
    fn regroup(&mut self) {
        for (pair, opening) in std::mem::take(&mut self.openings) {
            let [a, b] = pair.map(|region| self.region_of(region));
            if a == b {
                self.regions[a].side_area -= 2.0 * opening.side_area();
            } else {
                self.openings.entry([a.min(b), a.max(b)]).or_default().add(&opening);
            }
        }
    }
}

/// How many times larger an opening is without the shelves that stand across it. Those that one
/// can walk round, and see over, close nothing.
fn unscreened(opening: &Opening, height: f32) -> f32 {
    let can_walk_round = opening.clear_length >= WALKWAY;
    let whole = if can_walk_round { opening.ceiling_length * height } else { 0.0 };
    (whole / opening.side_area()).max(1.0)
}
