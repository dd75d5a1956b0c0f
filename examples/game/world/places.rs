//! The zones that the rules ask questions of.

use zonelight::{
    Aabb, Scene, Transform, Zone, ZoneId, ZoneShape,
    glam::{Quat, Vec2, Vec2Swizzles, Vec3, vec3},
};

use super::{
    bridge,
    island::{self, CAVE, DOME, LAKE, LAKE_RADIUS, LODGE, LODGE_SIZE, MARSH, MOUTH, TUNNEL_LENGTH},
};
use crate::{Result, math::lift};

/// A part of the island with a zone of its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    Lodge,
    Mouth,
    Tunnel,
    Cave,
    Marsh,
    Lake,
    Rim,
    /// With the stack that it leads to.
    Bridge,
}

impl Place {
    pub const ALL: [Self; 8] = [
        Self::Lodge,
        Self::Mouth,
        Self::Tunnel,
        Self::Cave,
        Self::Marsh,
        Self::Lake,
        Self::Rim,
        Self::Bridge,
    ];

    /// Its shape and its flags. The art gives it a look.
    fn zone(self) -> Zone {
        let standing = |floor: Vec3, size: Vec3| {
            let mut zone = Zone::new(Transform::at(floor), size);
            (zone.bounds.min.y, zone.bounds.max.y) = (-1.0, size.y);
            zone
        };
        let sheltered = |zone: Zone| zone.with_sheltered(true).with_mask_strength(0.0);
        let hollow = |from: f32, to: f32, half_width: f32, height| {
            let mut zone = Zone::new(Transform::at(MOUTH), Vec3::ONE);
            zone.bounds = Aabb::new([-half_width, -1.0, -to], [half_width, height, -from]);
            zone
        };
        let zone = match self {
            Self::Lodge => sheltered(standing(LODGE, LODGE_SIZE)),
            // A gradient takes its ends from its neighbours, so this slab stands for the outdoors.
            Self::Mouth => hollow(-0.05, 0.0, 3.4, 5.4),
            Self::Tunnel => sheltered(hollow(0.0, TUNNEL_LENGTH, 3.4, 5.4)).with_gradient(true),
            Self::Cave => {
                // The dome is rough, so the zone reaches into its rock.
                let size = 2.0 * (DOME + 2.2).xyx();
                sheltered(Zone::new(Transform::at(CAVE), size).with_shape(ZoneShape::Sphere))
            }
            Self::Marsh => {
                let lens = Zone::new(Transform::at(lift(MARSH, 0.0)), [42.0, 15.0, 42.0]);
                lens.with_shape(ZoneShape::Sphere)
            }
            Self::Lake => {
                let size = vec3(2.0 * LAKE_RADIUS, 8.0, 2.0 * LAKE_RADIUS);
                let water = standing(lift(LAKE, -size.y), size).with_shape(ZoneShape::Cylinder);
                sheltered(water).with_priority(1).with_override(true)
            }
            Self::Rim => {
                let [from, to] = island::RIM.map(Vec2::from);
                let middle = Transform::at(lift(from.midpoint(to), 14.0));
                let turned = middle.with_rotation(Quat::from_rotation_y(-(to - from).to_angle()));
                Zone::new(turned, [from.distance(to) + 14.0, 24.0, 22.0])
            }
            Self::Bridge => {
                let mut zone = Zone::new(Transform::at(bridge::HEAD), Vec3::ONE);
                zone.bounds = Aabb::new([-11.0, -16.0, -35.0], [11.0, 14.0, -1.0]);
                zone.with_priority(1)
            }
        };
        zone.with_name(format!("{self:?}"))
    }
}

pub struct Places {
    zones: Vec<ZoneId>,
}

impl Places {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        let zones = Place::ALL.into_iter().map(|place| Ok(scene.add(place.zone())?));
        Ok(Self { zones: zones.collect::<Result<_>>()? })
    }

    pub fn zone(&self, place: Place) -> ZoneId {
        self.zones[place as usize]
    }

    pub fn place(&self, zone: ZoneId) -> Option<Place> {
        Place::ALL.into_iter().find(|&place| self.zone(place) == zone)
    }
}
