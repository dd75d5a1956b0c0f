//! Shares each doorway and window between the places on its two sides, so that they meet halfway.

use std::collections::VecDeque;

use super::{
    field::{Field, STEPS},
    merge::Merged,
    patches::{OUTDOORS, Patches, Region},
    places::Place,
};

/// The deepest threshold, in metres. A longer passage is a room, or part of one.
const DEEPEST: f32 = 2.5;

/// An arch or a grille breaks a threshold into slivers of less than this, in square metres.
const SLIVER: f32 = 1.0;
/// They have less than this share of their room's height.
const LOW: f32 = 0.9;

/// What a patch opens on to.
#[derive(Clone, Copy, Default)]
struct Contacts {
    /// The place of one taller neighbour.
    first: Option<Place>,
    /// Whether another is in a different place.
    has_second: bool,
    /// Of all its openings to them, in metres.
    length: f32,
}

/// Each span's place.
pub fn share_out(
    field: &Field,
    patches: &Patches,
    merged: &Merged,
    of_patch: &[Place],
) -> Vec<Place> {
    let mut is_threshold = find(patches, of_patch);
    for (patch, region) in patches.regions.iter().enumerate().skip(OUTDOORS + 1) {
        is_threshold[patch] |= region.area < SLIVER
            && match of_patch[patch] {
                Place::Outdoors => true,
                Place::Room(_) => {
                    region.height() < LOW * merged.regions[merged.region_of(patch)].height()
                }
                Place::Cavity => false,
            };
    }
    let patch_of = |span: usize| patches.of_span[span] as usize;
    let all = 0..field.spans.len();
    let mut places: Vec<_> = all.clone().map(|span| of_patch[patch_of(span)]).collect();
    let mut is_free: Vec<_> = all.clone().map(|span| is_threshold[patch_of(span)]).collect();
    let neighbours = |span| STEPS.into_iter().flat_map(move |step| field.neighbours(span, step));

    // Every side advances at the same pace.
    let free = all.filter(|&span| is_free[span]);
    let mut front: VecDeque<_> = free
        .flat_map(neighbours)
        .filter(|&span| !is_free[span] && places[span] != Place::Cavity)
        .collect();
    while let Some(span) = front.pop_front() {
        for other in neighbours(span) {
            if std::mem::take(&mut is_free[other]) {
                places[other] = places[span];
                front.push_back(other);
            }
        }
    }
    places
}

/// A threshold is a shallow patch between two places, and is lower than both.
fn find(patches: &Patches, of_patch: &[Place]) -> Vec<bool> {
    let height = |patch: usize| match patch {
        OUTDOORS => f32::INFINITY,
        _ => patches.regions[patch].height(),
    };
    let mut contacts = vec![Contacts::default(); of_patch.len()];
    for (&[a, b], opening) in &patches.openings {
        let [low, tall] = if height(a) < height(b) { [a, b] } else { [b, a] };
        let place = of_patch[tall];
        if place != Place::Cavity {
            let contacts = &mut contacts[low];
            contacts.has_second |= *contacts.first.get_or_insert(place) != place;
            contacts.length += opening.length;
        }
    }
    let is_threshold = |(contacts, region): (&Contacts, &Region)| {
        contacts.has_second && region.area <= DEEPEST * contacts.length / 2.0
    };
    contacts.iter().zip(&patches.regions).map(is_threshold).collect()
}
