//! Lets light diffuse between probes that see each other, as far as their difference is noise.
//!
//! Exchanges are the same both ways, so no light is lost, and none passes a wall.

use glam::Vec3A;

use super::gather::Halves;

const ROUNDS: u32 = 10;
/// The most of a difference that a round exchanges. A probe has six neighbours.
const RATE: f32 = 1.0 / 7.0;
/// A difference of this many times the noise, squared, flows at half the rate.
const TOLERANCE: f32 = 16.0;
/// Noise under this share of the light is too faint to be worth any blur.
const FAINT: f32 = 0.008;

/// What a probe on an open face of its zone takes of the flow from within. It has no neighbour on
/// the other side to balance that, and would drift from the next zone's light and show a seam.
const AT_OPEN_FACE: f32 = 0.1;

/// Two neighbours that see each other.
pub struct Link {
    pub probes: [u32; 2],
    /// Whether the zone ends in open air beyond each.
    pub at_open_face: [bool; 2],
}

fn brightness(light: Vec3A) -> f32 {
    light.element_sum()
}

/// Each probe's mean with its neighbours.
fn spread(values: &[f32], links: &[Link]) -> Vec<f32> {
    let (mut sums, mut counts) = (values.to_vec(), vec![1.0; values.len()]);
    for [a, b] in links.iter().map(|link| link.probes.map(|probe| probe as usize)) {
        for [to, from] in [[a, b], [b, a]] {
            sums[to] += values[from];
            counts[to] += 1.0;
        }
    }
    sums.iter().zip(counts).map(|(sum, count)| sum / count).collect()
}

/// Of each probe's mean brightness. Two halves tell little, so its neighbours' count too.
fn variances(light: &[Halves], links: &[Link]) -> Vec<f32> {
    let own: Vec<_> = light.iter().map(|[a, b]| (brightness(a - b) / 2.0).powi(2)).collect();
    spread(&spread(&own, links), links)
}

/// For one facing of every probe.
pub fn denoise(mut light: Vec<Halves>, links: &[Link]) -> Vec<Vec3A> {
    for _ in 0..ROUNDS {
        let (before, variances) = (light.clone(), variances(&light, links));
        for link in links {
            let [a, b] = link.probes.map(|probe| probe as usize);
            let takes = link.at_open_face.map(|is_open| if is_open { AT_OPEN_FACE } else { 1.0 });
            let [at_a, at_b] = [a, b].map(|it| brightness(before[it][0] + before[it][1]) / 2.0);
            let noise = variances[a] + variances[b] + f32::MIN_POSITIVE;
            let is_noise = 1.0 / (1.0 + (at_a - at_b).powi(2) / (TOLERANCE * noise));
            let shows = noise / (noise + (FAINT * (at_a + at_b)).powi(2));
            for half in 0..2 {
                let flow = (before[b][half] - before[a][half]) * (RATE * is_noise * shows);
                light[a][half] += flow * takes[0];
                light[b][half] -= flow * takes[1];
            }
        }
    }
    light.iter().map(|[a, b]| (a + b) / 2.0).collect()
}
