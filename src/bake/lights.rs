//! The lights that a bake counts, and what each would give a point if nothing were in the way.

use fastrand::Rng;
use glam::Vec3;

use super::bvh::{Bvh, Stack};
use crate::scene::{Aabb, Light, Scene, limits};

/// A light as one surface sees it.
pub struct Arrival<'a> {
    pub source: &'a Light,
    /// Of unit length.
    pub toward: Vec3,
    pub metres: f32,
    /// Lux on the surface.
    pub light: Vec3,
}

pub struct Lights<'a> {
    suns: Vec<&'a Light>,
    lamps: Vec<&'a Light>,
    /// Of the lamps' ranges.
    bvh: Bvh,
}

/// The box round all that a lamp reaches.
pub fn range_of(lamp: &Light) -> Aabb {
    let range = lamp.range.min(limits::DISTANCE);
    Aabb::new(lamp.position - range, lamp.position + range)
}

fn arrival(lamp: &Light, point: Vec3, normal: Vec3) -> Arrival<'_> {
    let (toward, metres) = (lamp.position - point).normalize_and_length();
    let light = lamp.color * lamp.lux_from(toward, metres, normal);
    Arrival { source: lamp, toward, metres, light }
}

impl<'a> Lights<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let baked = scene.lights.iter().map(|(_, light)| light).filter(|light| light.bake);
        let (suns, lamps): (Vec<&Light>, Vec<_>) = baked.partition(|light| light.is_directional());
        let bvh = Bvh::new(lamps.iter().map(|lamp| range_of(lamp)), 1, |numbers| numbers[0]);
        Self { suns, lamps, bvh }
    }

    /// Those that a surface faces.
    pub fn suns(&self, normal: Vec3, mask: u32) -> impl Iterator<Item = Arrival<'a>> {
        self.suns.iter().filter(move |sun| sun.light_mask & mask != 0).filter_map(move |&source| {
            let toward = -source.direction.normalize();
            let light = source.color * source.intensity * toward.dot(normal);
            (light.max_element() > 0.0).then_some(Arrival {
                source,
                toward,
                metres: f32::MAX,
                light,
            })
        })
    }

    /// Lux that the suns' `bounce` gives a surface. Nothing blocks it.
    pub fn ground_bounce(&self, normal: Vec3, mask: u32) -> Vec3 {
        let suns = self.suns.iter().filter(|sun| sun.light_mask & mask != 0);
        let thrown = |sun: &&Light| {
            sun.color * sun.bounce * sun.intensity * (-sun.direction.normalize().y).max(0.0)
        };
        suns.map(thrown).sum::<Vec3>() * (0.5 - 0.5 * normal.y)
    }

    /// One lamp that stands for all, chosen by its share of their light.
    pub fn lamp(
        &self,
        point: Vec3,
        normal: Vec3,
        mask: u32,
        random: &mut Rng,
        stack: &mut Stack,
    ) -> Option<Arrival<'a>> {
        let (mut chosen, mut total) = (None, 0.0);
        self.bvh.round(point, stack, |number| {
            let arrival = arrival(self.lamps[number as usize], point, normal);
            let weight = arrival.light.element_sum();
            if weight > 0.0 && arrival.source.light_mask & mask != 0 {
                total += weight;
                if random.f32() * total <= weight {
                    chosen = Some(arrival);
                }
            }
        });
        chosen.map(|it| Arrival { light: it.light * (total / it.light.element_sum()), ..it })
    }
}
