//! The zone rules by brute force, in `f64`: no index, and edges clipped in place of separating axes.

use std::cmp::Reverse;

use zonelight::{
    Aabb, Object, ObjectId, Scene, Zone, ZoneId, Zoning,
    glam::{DAffine3, DVec3, Vec3},
};

/// The cube from -1 to 1 under a transform.
#[derive(Clone, Copy)]
pub struct Cuboid {
    to_world: DAffine3,
    from_world: DAffine3,
    /// Of a sphere round it.
    radius: f64,
}

impl Cuboid {
    pub fn new(transform: DAffine3, bounds: Aabb) -> Self {
        let (center, half) = (bounds.center().as_dvec3(), bounds.size().as_dvec3() / 2.0);
        let to_world = transform * DAffine3::from_translation(center) * DAffine3::from_scale(half);
        let radius = (to_world.matrix3.abs() * DVec3::ONE).length();
        Self { to_world, from_world: to_world.inverse(), radius }
    }

    /// With each face moved out by `metres`.
    pub fn of_zone(zone: &Zone, metres: f32) -> Self {
        let (place, margin) = (zone.transform, metres / zone.transform.scale.abs());
        let transform = DAffine3::from_scale_rotation_translation(
            place.scale.as_dvec3(),
            place.rotation.as_dquat().normalize(),
            place.position.as_dvec3(),
        );
        Self::new(transform, Aabb::new(zone.bounds.min - margin, zone.bounds.max + margin))
    }

    pub fn holds(&self, point: DVec3) -> bool {
        self.from_world.transform_point3(point).abs().max_element() <= 1.0
    }

    /// The multiples of `step` at which a line enters and leaves it.
    pub fn crossing(&self, from: DVec3, step: DVec3) -> Option<[f64; 2]> {
        let from = self.from_world.transform_point3(from);
        let step = self.from_world.transform_vector3(step);
        let (a, b) = ((-1.0 - from) / step, (1.0 - from) / step);
        let (enter, leave) = (a.min(b).max_element(), a.max(b).min_element());
        (enter <= leave).then_some([enter, leave])
    }

    pub fn cuts(&self, from: DVec3, to: DVec3) -> bool {
        self.crossing(from, to - from).is_some_and(|[enter, leave]| enter <= 1.0 && leave >= 0.0)
    }

    fn cuts_an_edge_of(&self, other: &Self) -> bool {
        let corner = |bits: u32| {
            let sides = DVec3::from_array([1, 2, 4].map(|bit| f64::from(bits & bit != 0)));
            other.to_world.transform_point3(sides * 2.0 - 1.0)
        };
        (0..8).any(|bits| {
            let mut ends = [1, 2, 4].into_iter().filter(|bit| bits & bit == 0);
            ends.any(|bit| self.cuts(corner(bits), corner(bits | bit)))
        })
    }

    fn is_near(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        self.to_world.translation.distance_squared(other.to_world.translation) <= reach * reach
    }
}

/// A scene's enabled zones, best first.
pub struct Ranked<'a> {
    scene: &'a Scene,
    pub zones: Vec<(ZoneId, &'a Zone, Cuboid)>,
}

impl<'a> Ranked<'a> {
    /// With each face moved out by `metres`.
    pub fn new(scene: &'a Scene, metres: f32) -> Self {
        let enabled = scene.iter::<Zone>().filter(|(_, zone)| zone.enabled);
        let mut zones: Vec<_> =
            enabled.map(|(id, zone)| (id, zone, Cuboid::of_zone(zone, metres))).collect();
        zones.sort_by_key(|&(id, zone, _)| {
            let size = zone.bounds.size().as_dvec3() * zone.transform.scale.as_dvec3();
            (Reverse(zone.priority), (size.element_product().abs() as f32).to_bits(), id)
        });
        Self { scene, zones }
    }

    pub fn holding(&self, point: Vec3) -> impl Iterator<Item = (ZoneId, &'a Zone)> {
        let holders = self.zones.iter().filter(move |(.., shape)| shape.holds(point.as_dvec3()));
        holders.map(|&(id, zone, _)| (id, zone))
    }

    pub fn zone_of(&self, id: ObjectId) -> Option<ZoneId> {
        let object: &Object = self.scene.get(id).unwrap();
        if object.zone.is_some_and(|pin| self.scene.get(pin).is_ok_and(|zone| zone.enabled)) {
            return object.zone;
        }
        let own = Cuboid::new(object.transform.as_daffine3(), self.scene.bounds(id).unwrap());
        let passes = |shape: &Cuboid| match object.zoning {
            Zoning::Touch => shape.cuts_an_edge_of(&own) || own.cuts_an_edge_of(shape),
            _ => shape.holds(own.to_world.translation),
        };
        let best = self.zones.iter().find(|(_, zone, shape)| {
            shape.is_near(&own) && zone.zone_mask & object.zone_mask != 0 && passes(shape)
        });
        best.map(|&(id, ..)| id)
    }
}
