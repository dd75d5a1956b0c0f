//! Where the trees stand.

use zonelight::glam::{Vec2, Vec3, Vec3Swizzles};

use super::island;
use crate::math::{around, between, distance_to_path, noise};

/// The line of the grove of old pines, which stands between the lodge and the moon.
const GROVE: [[f32; 2]; 3] = [[-32.0, 34.0], [-21.0, 21.0], [-5.0, 25.0]];
/// Metres from that line to the grove's edge.
const GROVE_REACH: f32 = 9.0;
/// How many places are tried for a tree over the island, and then in the grove, to thicken it.
const ISLAND_TRIES: usize = 1500;
const GROVE_TRIES: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub enum Species {
    Pine,
    /// Its crown is high enough for moonlight to fall beneath it.
    OldPine,
    /// Trees die in the marsh, and on the rim.
    Snag,
}

pub struct Tree {
    pub foot: Vec3,
    pub scale: f32,
    pub species: Species,
}

fn species_at(point: Vec2) -> Species {
    if island::marshiness(point).max(island::moonlessness(point)) > 0.45 {
        Species::Snag
    } else if distance_to_path(point, &GROVE) < GROVE_REACH {
        Species::OldPine
    } else {
        Species::Pine
    }
}

/// The woods, which are the same every time.
pub fn plant() -> Vec<Tree> {
    let (mut trees, mut random) = (Vec::<Tree>::new(), fastrand::Rng::with_seed(7));
    for attempt in 0..ISLAND_TRIES + GROVE_TRIES {
        let point = match attempt < ISLAND_TRIES {
            true => around(&mut random, Vec2::ZERO, 70.0),
            false => around(&mut random, GROVE[attempt % GROVE.len()].into(), GROVE_REACH),
        };
        let (foot, scale) = (island::grounded(point), between(&mut random, 0.65, 1.35));
        let species = species_at(point);
        let (room, thrives) = match species {
            Species::Pine => (3.0, foot.y > 0.7 && noise(point / 13.0 + 40.0) > -0.25),
            Species::OldPine => (3.2, foot.y > 0.7),
            Species::Snag => (6.5, foot.y > -0.2),
        };
        // Bare trunks may stand closer to a trail than boughs.
        let verge = if species == Species::OldPine { 2.4 } else { 3.6 };
        if thrives
            && island::is_open(point, 3.5)
            && !island::is_cliff(point)
            && island::distance_to_trail(point) > verge
            && trees.iter().all(|tree| tree.foot.xz().distance(point) > room)
        {
            trees.push(Tree { foot, scale, species });
        }
    }
    trees
}
