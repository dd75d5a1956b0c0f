//! Shares each doorway and window between the places on its two sides, so that they meet halfway.

use std::collections::VecDeque;

use super::{
    field::{Field, STEPS},
    merge::Merged,
    patches::{CEILING_STEP, OUTDOORS, Opening, Patches, Region},
    places::Place,
};

/// The deepest threshold, in metres. A longer passage is a room, or part of one.
const DEEPEST: f32 = 2.5;

/// An arch or a grille breaks a threshold into slivers of less than this, in square metres.
const SLIVER: f32 = 0.3;

/// A threshold's opening to one place is at least this share of its opening to the other. A beam
/// that ends at a door has less.
const EVEN: f32 = 0.3;

/// All of a patch's openings to one place.
#[derive(Clone, Copy)]
struct Contact {
    place: Place,
    /// In metres.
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
    let ceiling = |region: &Region| field.spans[region.heart].ceiling;
    for (patch, region) in patches.regions.iter().enumerate().skip(OUTDOORS + 1) {
        is_threshold[patch] |= region.area < SLIVER
            && match of_patch[patch] {
                Place::Outdoors => true,
                Place::Room(_) => {
                    ceiling(region)
                        < ceiling(&merged.regions[merged.region_of(patch)]) - CEILING_STEP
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
    let mut contacts: Vec<Vec<Contact>> = vec![Vec::new(); of_patch.len()];
    for (&[a, b], &Opening { length, .. }) in &patches.openings {
        let [low, tall] = if height(a) < height(b) { [a, b] } else { [b, a] };
        let place = of_patch[tall];
        match contacts[low].iter_mut().find(|contact| contact.place == place) {
            Some(contact) => contact.length += length,
            None if place != Place::Cavity => contacts[low].push(Contact { place, length }),
            None => {}
        }
    }
    let is_threshold = |(mut contacts, region): (Vec<Contact>, &Region)| {
        contacts.sort_by(|a, b| b.length.total_cmp(&a.length));
        let [first, second, ..] = contacts[..] else { return false };
        second.length >= EVEN * first.length && region.area <= DEEPEST * second.length
    };
    contacts.into_iter().zip(&patches.regions).map(is_threshold).collect()
}
