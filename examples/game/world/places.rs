//! The zones and the light mask: the part of the scene that the rules ask questions of.

use zonelight::{
    Aabb, Canvas, LightMask, Outline, Scene, Shape, ShapeId, Transform, Zone, ZoneId,
    glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3},
};

use super::{
    State,
    island::{self, BEACONS, LAKE, LAKE_RADIUS, LODGE, LODGE_SIZE, MARSH, MOUTH, TUNNEL_LENGTH},
};
use crate::{
    Result,
    math::{ease, lift},
};

const FIRELIGHT: Vec3 = vec3(1.0, 0.47, 0.02);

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
}

impl Place {
    pub const ALL: [Self; 7] =
        [Self::Lodge, Self::Mouth, Self::Tunnel, Self::Cave, Self::Marsh, Self::Lake, Self::Rim];

    /// Its box and its flags. The art gives it a look.
    fn zone(self) -> Zone {
        let standing = |floor: Vec3, size: Vec3| {
            let mut zone = Zone::new(Transform::at(floor), size);
            (zone.bounds.min.y, zone.bounds.max.y) = (-1.0, size.y);
            zone
        };
        let indoors = |zone: Zone| zone.with_sheltered(true).with_mask_strength(0.0);
        let hollow = |from: f32, to: f32, half_width: f32, height| {
            let mut zone = Zone::new(Transform::at(MOUTH), Vec3::ONE);
            zone.bounds = Aabb::new([-half_width, -1.0, -to], [half_width, height, -from]);
            zone
        };
        let zone = match self {
            Self::Lodge => indoors(standing(LODGE, LODGE_SIZE)).with_parallax(true),
            // A gradient takes its ends from its neighbours, so this slab stands for the outdoors.
            Self::Mouth => hollow(-0.05, 0.0, 3.4, 5.4),
            Self::Tunnel => indoors(hollow(0.0, TUNNEL_LENGTH, 3.4, 5.4)).with_gradient(true),
            Self::Cave => indoors(hollow(TUNNEL_LENGTH, 37.0, 11.5, 11.0)),
            Self::Marsh => standing(lift(MARSH, 0.0), vec3(26.0, 14.0, 26.0)).with_blend(8.0),
            Self::Lake => {
                let size = vec3(2.0 * LAKE_RADIUS, 8.0, 2.0 * LAKE_RADIUS);
                let zone = standing(lift(LAKE, -size.y), size).with_priority(1);
                zone.with_sheltered(true).with_override(true)
            }
            Self::Rim => {
                let [from, to] = island::RIM.map(Vec2::from);
                let middle = Transform::at(lift(from.midpoint(to), 14.0));
                let turned = middle.with_rotation(Quat::from_rotation_y(-(to - from).to_angle()));
                Zone::new(turned, [from.distance(to) + 14.0, 24.0, 22.0]).with_blend(7.0)
            }
        };
        zone.with_name(format!("{self:?}"))
    }
}

pub struct Places {
    zones: Vec<ZoneId>,
    lantern: ShapeId,
    beacons: Vec<ShapeId>,
}

impl Places {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        scene.set_mask(LightMask::new(Canvas::new([384, 384]), Vec2::splat(island::SIDE)))?;
        let pool = |center: Vec2, radius, strength: f32, falloff| {
            let pool = Shape::circle(center, radius).with_smooth(3.0);
            pool.with_color(FIRELIGHT * strength).with_falloff(falloff)
        };
        scene.add(pool(LODGE.xz() + Vec2::Y * 6.0, 4.5, 0.5, 1.5))?;
        let mut places = Self {
            zones: Vec::new(),
            lantern: scene.add(pool(island::START, 1.0, 0.8, 1.0))?,
            beacons: Vec::new(),
        };
        for (name, center, _) in BEACONS {
            let strength = if name == "hill" || name == "rim" { 0.8 } else { 0.05 };
            places.beacons.push(scene.add(pool(center, 0.0, strength, 6.0))?);
        }
        for place in Place::ALL {
            places.zones.push(scene.add(place.zone())?);
        }
        Ok(places)
    }

    pub fn zone(&self, place: Place) -> ZoneId {
        self.zones[place as usize]
    }

    pub fn place(&self, zone: ZoneId) -> Option<Place> {
        Place::ALL.into_iter().find(|&place| self.zone(place) == zone)
    }

    /// Paints the pools of light as they are in `state`.
    pub fn paint(&self, scene: &mut Scene, state: &State) -> Result {
        reshape(scene, self.lantern, state.keeper.xz(), state.lantern_reach())?;
        for ((&pool, (_, center, reach)), fire) in self.beacons.iter().zip(BEACONS).zip(state.fires)
        {
            // An unlit beacon's pool waits beyond the mask.
            let center = if fire > 0.0 { center } else { Vec2::splat(2.0 * island::SIDE) };
            reshape(scene, pool, center, reach * ease(0.0, 1.0, fire) + 5.0 * state.dawn)?;
        }
        Ok(())
    }
}

/// An edit repaints the area under a shape, so one that changes nothing is left out.
fn reshape(scene: &mut Scene, pool: ShapeId, center: Vec2, radius: f32) -> Result {
    let (old, outline) = (scene.get(pool)?, Outline::Circle { radius });
    if old.position != center || old.outline != outline {
        scene.edit(pool, |pool| (pool.position, pool.outline) = (center, outline))?;
    }
    Ok(())
}
