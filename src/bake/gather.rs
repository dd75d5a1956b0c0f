//! The light on a surface at a probe, for each of the 26 ways that it may face.

use std::{f32::consts::PI, sync::LazyLock};

use glam::{UVec2, UVec3, Vec2, Vec3, Vec3A};

use super::{
    bvh::Ray,
    paths::{Tracer, on_sphere},
    site::Frame,
};

/// As `Probe::light` orders them. The middle one faces no way.
pub const FACINGS: usize = 27;
/// Along each side of the unit square of directions. Paths are summed in each bin, and the bins
/// are then weighed for each facing.
const BINS: u32 = 16;
/// Paths for each ray that is aimed at the sky's highlights.
const PATHS_A_HIGHLIGHT: u32 = 32;

/// Two estimates, from alternate paths. Their difference shows how noisy they are.
pub type Halves = [Vec3A; 2];

pub fn normal(facing: usize) -> Vec3 {
    let cell = UVec3::splat(facing as u32) / UVec3::new(1, 3, 9) % 3;
    (cell.as_vec3() - 1.0).normalize_or_zero()
}

fn bins() -> impl Iterator<Item = UVec2> {
    (0..BINS * BINS).map(|bin| UVec2::new(bin % BINS, bin / BINS))
}

/// For each bin, its share of the light on each facing.
static SHARES: LazyLock<Vec<[f32; FACINGS]>> = LazyLock::new(|| {
    let shares = |bin: UVec2| {
        let parts = (0..16).map(|part| (UVec2::new(part % 4, part / 4).as_vec2() + 0.5) / 4.0);
        let directions = parts.map(|part| on_sphere((bin.as_vec2() + part) / BINS as f32));
        std::array::from_fn(|facing| {
            let cosines = directions.clone().map(|toward| toward.dot(normal(facing)).max(0.0));
            cosines.sum::<f32>() / 16.0 * 4.0 / (BINS * BINS) as f32
        })
    };
    bins().map(shares).collect()
});

/// What a white surface reflects, from at least `rays` paths. `place` is in cells.
pub fn gather(tracer: &mut Tracer<'_>, frame: &Frame, place: Vec3, rays: u32) -> [Halves; FACINGS] {
    let origin = frame.to_world.transform_point3(place);
    // Each bin is cut into rows, and each row in two: a stratum for either half.
    let rows = rays.div_ceil(2 * BINS * BINS);
    let mut light = [Halves::default(); FACINGS];
    for (bin, shares) in bins().zip(&*SHARES) {
        let mut sums = Halves::default();
        for (row, column) in (0..rows).flat_map(|row| [(row, 0), (row, 1)]) {
            let within = (UVec2::new(column, row).as_vec2() + tracer.in_square())
                / Vec2::new(2.0, rows as f32);
            let direction = frame.axes * on_sphere((bin.as_vec2() + within) / BINS as f32);
            let half = (row + column + bin.y) as usize % 2;
            sums[half] += Vec3A::from(tracer.light_along(Ray { origin, direction })) / rows as f32;
        }
        for (halves, &share) in light.iter_mut().zip(shares) {
            halves[0] += sums[0] * share;
            halves[1] += sums[1] * share;
        }
    }

    let pairs = rays.div_ceil(2 * PATHS_A_HIGHLIGHT);
    for half in (0..pairs).flat_map(|_| [0, 1]) {
        let Some(beam) = tracer.highlight(origin, None) else { continue };
        let toward = frame.axes.transpose_mul_vec3(beam.toward);
        for (facing, halves) in light.iter_mut().enumerate() {
            let share = toward.dot(normal(facing)).max(0.0) / (PI * pairs as f32);
            halves[half] += Vec3A::from(beam.light) * share;
        }
    }
    light
}
