//! Fits planes inside the walls near a probe, so that it lights nothing behind them.
//!
//! Each plane in turn cuts off as much as it can of what is hidden, and little of what is seen.

use glam::{Vec3, Vec4};

use super::horizon::{Sample, Sight};
use crate::rules::probes::PLANE_RANGE;

/// Normals of surfaces that are tried for each plane, besides the lattice's axes.
const MOST_NORMALS: usize = 8;
/// Cells along its wall that a walled sample stands for, since rays lie that far apart.
const SAMPLE_RADIUS: f32 = 0.4;
/// The sine of the most that a plane may lie askew to a wall, and still be that wall's.
const MOST_TILT: f32 = 0.15;
/// The stored length of a wall's normal. A shorter one has a wider fade, which a plane gets if it
/// runs on through open air, so that no line shows there.
const SHARP: f32 = 127.0;
const SOFT: f32 = 25.0;
/// It does if it cuts off more than this share of the open air that the probe sees.
const OPEN_SHARE: f32 = 0.01;

/// As `Probe::planes` holds them.
pub type Planes = [u32; 4];

/// Every point is well in front of it.
const NO_PLANE: u32 = u32::from_le_bytes([0, 0, 0, 127]);
/// Every point is a little behind them.
pub const BURIED: Planes = [u32::from_le_bytes([0, 0, 0, -8i8 as u8]); _];

/// The least stored offset that keeps a point so far along a stored normal.
fn level(along: f32) -> f32 {
    (along / PLANE_RANGE).ceil().clamp(-127.0, 127.0)
}

/// What a plane gains, or loses if negative, by lying under a level.
struct Stake {
    level: f32,
    gain: f32,
}

impl Sample {
    fn is_hidden(&self) -> bool {
        matches!(self.sight, Sight::RoundACorner | Sight::Walled)
    }

    fn is_behind(&self, plane: Vec4) -> bool {
        level(plane.truncate().dot(self.point)) > plane.w
    }

    fn stake(&self, normal: Vec3) -> Stake {
        let tilts = self.normals.map(|side| {
            if side.dot(normal) > 0.0 { normal.cross(side).length() } else { f32::MAX }
        });
        let (tilt, along) = (tilts[0].min(tilts[1]), normal.dot(self.point));
        let (along, worth) = match self.sight {
            Sight::OpenAir => (along, -1.0),
            Sight::Surface => (along, -2.0),
            Sight::RoundACorner => (along, 2.0),
            // A leak is worth a great loss, but only to its own wall's plane.
            Sight::Walled if tilt <= MOST_TILT * normal.length() => {
                (along - SAMPLE_RADIUS * tilt, 100.0)
            }
            Sight::Walled => (along, 0.0),
        };
        Stake { level: level(along), gain: worth * self.weight }
    }
}

struct Cut {
    /// In the bytes that are stored, from -127 to 127.
    plane: Vec4,
    gain: f64,
}

/// The best offset for a normal.
fn best_cut(samples: &[Sample], normal: Vec3) -> Cut {
    let normal = normal.round();
    let mut gains = [0.0; 255];
    for Stake { level, gain } in samples.iter().map(|sample| sample.stake(normal)) {
        gains[(level + 127.0) as usize] += f64::from(gain);
    }
    let (mut gain, mut best, mut span) = (0.0, 0.0, [254; 2]);
    for offset in (0..254).rev() {
        gain += gains[offset + 1];
        if gain > best {
            (best, span) = (gain, [offset; 2]);
        } else if gains[offset + 1] == 0.0 && span[0] == offset + 1 {
            span[0] = offset;
        }
    }
    // Of those that do as well, one deep in the wall is clear of the surfaces that the probe
    // lights.
    let offset = span[0].midpoint(span[1]).max(span[1].saturating_sub(1));
    Cut { plane: normal.extend(offset as f32 - 127.0), gain: best }
}

fn normals_to_try(samples: &[Sample]) -> Vec<Vec3> {
    let any_walled = samples.iter().any(|sample| sample.sight == Sight::Walled);
    let worst = if any_walled { Sight::Walled } else { Sight::RoundACorner };
    let hiding: Vec<_> =
        samples.iter().filter(|it| it.sight == worst).map(|it| it.normals[1]).collect();
    let mut normals: Vec<_> = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).collect();
    for &normal in hiding.iter().step_by(hiding.len().div_ceil(MOST_NORMALS).max(1)) {
        if normals.iter().all(|other| other.dot(normal) < 0.9999) {
            normals.push(normal);
        }
    }
    normals
}

fn open_air<'a>(samples: impl Iterator<Item = &'a Sample>) -> f32 {
    samples.filter(|sample| sample.sight == Sight::OpenAir).map(|sample| sample.weight).sum()
}

fn best_plane(samples: &[Sample]) -> Option<Vec4> {
    samples.iter().find(|sample| sample.is_hidden())?;
    let cuts = normals_to_try(samples).into_iter().map(|normal| best_cut(samples, normal * SHARP));
    let sharp = cuts.max_by(|a, b| a.gain.total_cmp(&b.gain)).filter(|cut| cut.gain > 0.0)?.plane;
    let lost = open_air(samples.iter().filter(|sample| sample.is_behind(sharp)));
    let soft = (lost > OPEN_SHARE * open_air(samples.iter()))
        .then(|| best_cut(samples, sharp.truncate() * (SOFT / SHARP)));
    Some(soft.filter(|cut| cut.gain > 0.0).map_or(sharp, |cut| cut.plane))
}

pub fn fit(mut samples: Vec<Sample>) -> Planes {
    let (mut planes, mut count) = ([NO_PLANE; _], 0);
    while count < planes.len()
        && let Some(plane) = best_plane(&samples)
    {
        samples.retain(|sample| !sample.is_behind(plane));
        let cuts_its_cells = plane.w * PLANE_RANGE < plane.truncate().abs().element_sum();
        if cuts_its_cells {
            planes[count] = u32::from_le_bytes(plane.to_array().map(|byte| byte as i8 as u8));
            count += 1;
        }
    }
    planes
}
