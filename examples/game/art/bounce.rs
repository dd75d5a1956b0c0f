//! A lamp's light as it bounces about a box-shaped room, found by radiosity.
//!
//! The library's probes do this for any shape, but baking them needs its `bake` feature.

use std::f32::consts::PI;

use zonelight::{
    Aabb, Light,
    glam::{Vec2, Vec3},
};

/// Metres along a side of each patch of wall, at most.
const PATCH_SIDE: f32 = 0.75;
/// Timber keeps under half of the light at each, so more would not show.
const BOUNCES: usize = 4;

/// A piece of wall, floor or ceiling that is evenly lit.
#[derive(Clone, Copy)]
struct Patch {
    center: Vec3,
    normal: Vec3,
    /// Square metres.
    area: f32,
    albedo: Vec3,
    radiance: Vec3,
}

impl Patch {
    /// The steradians that it covers from `point`. Treating it as a disc keeps that finite nearby.
    fn solid_angle(&self, point: Vec3) -> f32 {
        let (way, metres) = (point - self.center).normalize_and_length();
        self.area * self.normal.dot(way).max(0.0) / (metres * metres + self.area / PI)
    }
}

pub struct Room {
    patches: Vec<Patch>,
}

impl Room {
    /// `albedo` takes a point of the room's surface.
    pub fn lit_by(lamps: &[Light], bounds: Aabb, albedo: impl Fn(Vec3) -> Vec3) -> Self {
        let mut room = Self { patches: tile(bounds, albedo) };
        let direct = room.patches.iter().map(|patch| lamps.iter().map(|it| shine(it, patch)).sum());
        let direct: Vec<Vec3> = direct.collect();
        for _ in 0..BOUNCES {
            let relit = room.patches.iter().zip(&direct).map(|(patch, &direct)| {
                let irradiance = direct + room.irradiance(patch);
                Patch { radiance: patch.albedo / PI * irradiance, ..*patch }
            });
            room.patches = relit.collect();
        }
        room
    }

    /// The mean radiance of all that surrounds `point`, which is the ambient light there.
    pub fn ambient(&self, point: Vec3) -> Vec3 {
        self.mean_radiance(|patch| patch.solid_angle(point))
    }

    /// The radiance of the room's surface at `point`, smoothed between patches.
    pub fn radiance(&self, point: Vec3) -> Vec3 {
        self.mean_radiance(|patch| (patch.center.distance_squared(point) + patch.area).powi(-4))
    }

    /// The lux that reach `receiver` from the other patches.
    fn irradiance(&self, receiver: &Patch) -> Vec3 {
        PI * self.mean_radiance(|patch| {
            let way = (patch.center - receiver.center).normalize_or_zero();
            let cosine = receiver.normal.dot(way);
            if cosine > 0.0 { cosine * patch.solid_angle(receiver.center) } else { 0.0 }
        })
    }

    /// Dividing by the sum of the weights keeps coarse patches from making or losing light.
    fn mean_radiance(&self, weight: impl Fn(&Patch) -> f32) -> Vec3 {
        let (mut sum, mut weights) = (Vec3::ZERO, 0.0);
        for patch in &self.patches {
            let weight = weight(patch);
            sum += patch.radiance * weight;
            weights += weight;
        }
        sum / weights
    }
}

/// Unlit patches over the six inner faces of `bounds`.
fn tile(bounds: Aabb, albedo: impl Fn(Vec3) -> Vec3) -> Vec<Patch> {
    let mut patches = Vec::new();
    for axis in 0..3 {
        let [normal, across, up] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
        let face = Vec2::new(bounds.size().dot(across), bounds.size().dot(up));
        let counts = (face / PATCH_SIDE).ceil().as_uvec2();
        let size = face / counts.as_vec2();
        for index in 0..counts.element_product() {
            let cell = Vec2::new((index % counts.x) as f32, (index / counts.x) as f32);
            let offset = (cell + 0.5) * size;
            let near = bounds.min + across * offset.x + up * offset.y;
            for (center, normal) in [(near, normal), (near + normal * bounds.size(), -normal)] {
                let (area, albedo) = (size.element_product(), albedo(center));
                patches.push(Patch { center, normal, area, albedo, radiance: Vec3::ZERO });
            }
        }
    }
    patches
}

/// The lux that a point light sends straight to `patch`.
fn shine(lamp: &Light, patch: &Patch) -> Vec3 {
    lamp.color * lamp.intensity * patch.solid_angle(lamp.position) / patch.area
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Vec3 = Vec3::new(8.0, 4.0, 6.0);

    #[test]
    fn a_grey_room_gives_off_the_light_that_it_is_given() {
        let (albedo, candela) = (0.3, 10.0);
        let lamp = Light::point([1.0, 0.0, 0.5]).with_intensity(candela);
        let room = Room::lit_by(&[lamp], Aabb::centered(SIZE), |_| Vec3::splat(albedo));

        let lumens: f32 = room.patches.iter().map(|it| PI * it.radiance.x * it.area).sum();
        let over_all_bounces = 4.0 * PI * candela * albedo / (1.0 - albedo);
        assert!((lumens / over_all_bounces - 1.0).abs() < 0.05, "{lumens} of {over_all_bounces}");
    }

    #[test]
    fn a_red_wall_tints_the_air_beside_it() {
        let lamp = Light::point(Vec3::ZERO);
        let albedo = |point: Vec3| if point.x > 3.9 { Vec3::X * 0.5 } else { Vec3::splat(0.5) };
        let room = Room::lit_by(&[lamp], Aabb::centered(SIZE), albedo);

        let redness = |x: f32| room.ambient(Vec3::X * x).x / room.ambient(Vec3::X * x).y;
        assert!(redness(3.5) > 1.3 && redness(-3.5) < 1.1, "{} {}", redness(3.5), redness(-3.5));
    }
}
