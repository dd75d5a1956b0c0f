//! The air at a point. `medium.glsl` is the GPU's side.

use glam::{DVec3, Vec3, Vec4};

use super::{obb::Point, zone_map::ZoneMap, zone_shape::Fade};
use crate::scene::{Haze, HazeBillow, Scene};

/// Billows along a side of the cube after which they repeat.
const BILLOW_PERIOD: f64 = 32.0;

impl HazeBillow {
    /// Where a point lies in the drifting noise at `time`, in periods from 0 to 1. It is measured
    /// from the world's first origin.
    pub(crate) fn phase(&self, point: DVec3, time: f64) -> Vec3 {
        let metres = point - self.wind.as_dvec3() * time;
        (metres / (f64::from(self.size) * BILLOW_PERIOD)).rem_euclid(DVec3::ONE).as_vec3()
    }
}

/// An even haze like the air at `point`, unless no zone there has any.
pub fn haze_at(scene: &Scene, zones: &ZoneMap, point: Point) -> Option<Haze> {
    let mut mixed: Option<Haze> = None;
    let mut left = 1.0;
    let mut previous = None;
    while left > 0.0 {
        let weight = |number: u32| {
            let Some(zone) = scene.numbered_zone(number) else { return 1.0 };
            let fade = zone.look.haze.map(|haze| Fade::of_haze(zone, &haze));
            fade.map_or(0.0, |fade| zones[number].shape.weight_under(fade, point))
        };
        let number =
            zones.best_where(point, |it| Some(zones[it].rank) > previous && weight(it) > 0.0);
        let Some(haze) = scene.numbered_look(number).haze else { break };

        let taken = left * weight(number);
        let density = haze.density * taken * thickness(scene, zones, number, &haze, point);
        let layer = Haze::tinted(haze.color, density)
            .with_scatter(haze.scatter)
            .with_anisotropy(haze.anisotropy);
        mixed = Some(mixed.map_or(layer, |better| mix(better, layer)));
        left -= taken;
        previous = zones.get(number).map(|zone| zone.rank);
    }
    mixed
}

/// Densities add, and the rest is weighted by them.
fn mix(better: Haze, lesser: Haze) -> Haze {
    let density = better.density + lesser.density;
    let share = lesser.density / density.max(Vec3::splat(f32::MIN_POSITIVE));
    Haze::tinted(better.color + (lesser.color - better.color) * share, density)
        .with_scatter(better.scatter + (lesser.scatter - better.scatter) * share)
        .with_anisotropy(better.anisotropy + (lesser.anisotropy - better.anisotropy) * share.y)
}

/// What its falloff, texture and billows multiply a zone's haze by.
fn thickness(scene: &Scene, zones: &ZoneMap, number: u32, haze: &Haze, point: Point) -> f32 {
    let above = point.world().y - world_level(scene, zones, number, haze.level);
    let mut thickness = (-haze.falloff * above.max(0.0)).exp();
    if let Some(texture) = haze.texture {
        let fraction = zones[number].shape.bounds.fraction(point);
        thickness *= super::look::trilinear(&scene.textures[texture], fraction).x;
    }
    if let Some(billow) = haze.billow {
        let phase = billow.phase(scene.origin() + point.world().as_dvec3(), scene.settings().time);
        thickness *= 1.0 + billow.amount * noise(phase);
    }
    thickness
}

/// The world y of a zone's own point `(0, level, 0)`.
pub fn world_level(scene: &Scene, zones: &ZoneMap, number: u32, level: f32) -> f32 {
    match scene.numbered_zone(number) {
        Some(zone) => zones[number].shape.bounds.world_y(level * zone.transform.scale.y.abs()),
        None => level,
    }
}

/// -1 to 1, with a mean of 0: four long waves, and four short ones that those bend.
fn noise(phase: Vec3) -> f32 {
    let waves = |x: [f32; 4], y: [f32; 4], z: [f32; 4], bend: Vec4| {
        let turns = Vec4::from(x) * phase.x + Vec4::from(y) * phase.y + Vec4::from(z) * phase.z;
        let t = ((turns + bend).fract_gl() * 2.0 - 1.0).abs();
        t * t * (6.0 - 4.0 * t) - 1.0
    };
    let [x, y, z] = [[19.0, -9.0, -23.0, 6.0], [7.0, 26.0, 12.0, -17.0], [10.0, -14.0, 21.0, 31.0]];
    let long = waves(x, y, z, Vec4::ZERO);
    let [x, y, z] =
        [[47.0, -29.0, 13.0, -71.0], [-22.0, 41.0, 67.0, -18.0], [-27.0, -38.0, 34.0, 43.0]];
    let short = waves(x, y, z, 0.3 * long - 0.2 * Vec4::new(long.w, long.z, long.x, long.y));
    (0.3 * long + 0.24 * short).element_sum().clamp(-1.0, 1.0)
}
