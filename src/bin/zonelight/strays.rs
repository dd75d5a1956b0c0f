//! Finds the floors and walls that `center` zoning leaves outside the rooms that they bound.
//!
//! A zone that is drawn up to a room's faces does not hold the middle of its walls, so they take
//! the light of outdoors.

use std::collections::BTreeMap;

use zonelight::{Object, ObjectId, Queries, Query, Scene, Zone, ZoneId, Zoning, glam::Vec3};

/// Metres. A floor or wall is at least this long and wide.
const LEAST_SIDE: f32 = 1.5;
/// Of its shorter side, a floor or wall is no thicker than this.
const MOST_THICKNESS: f32 = 0.35;
/// Metres in front of a face at which its room is sought.
const CLEARANCE: f32 = 0.05;
/// Where a face is tried along each of its sides, from -0.5 to 0.5.
const STATIONS: [f32; 3] = [-0.3, 0.0, 0.3];
const MOST_NAMED: usize = 4;

pub fn warning(scene: &Scene) -> Option<String> {
    if scene.count::<Zone>() == 0 {
        return None;
    }
    let mut queries = Queries::new();
    let mut strays_by_room = BTreeMap::<ZoneId, Vec<ObjectId>>::new();
    for (id, object) in scene.iter::<Object>() {
        let Some(slab) = Slab::of(scene, id, object) else { continue };
        if let Some(room) = slab.room_without_it(scene, queries.of(scene), object) {
            strays_by_room.entry(room).or_default().push(id);
        }
    }

    let first = *strays_by_room.values().next()?.first()?;
    let place = Slab::of(scene, first, scene.get(first).ok()?)?.center;
    let count = |(&room, strays): (_, &Vec<_>)| {
        format!("{} of {}", strays.len(), crate::zone_label(scene, room))
    };
    let mut rooms: Vec<_> = strays_by_room.iter().take(MOST_NAMED).map(count).collect();
    if strays_by_room.len() > MOST_NAMED {
        rooms.push(format!("those of {} more zones", strays_by_room.len() - MOST_NAMED));
    }
    Some(format!(
        "`center` zoning leaves floors or walls outside the room that they bound: {}. \
         The first has its centre at {place:.2}. Set zoning = \"pixel\", or pin them with `zone`",
        rooms.join(", ")
    ))
}

/// A flat object's box, in the world.
struct Slab {
    center: Vec3,
    /// From one face to the other.
    through: Vec3,
    sides: [Vec3; 2],
}

impl Slab {
    fn of(scene: &Scene, id: ObjectId, object: &Object) -> Option<Self> {
        let is_by_center = object.zoning == Zoning::Center && object.zone.is_none();
        if !is_by_center || !object.visible || object.group.is_some() {
            return None;
        }
        let bounds = scene.bounds(id).ok()?;
        let mut edges =
            Vec3::AXES.map(|axis| object.transform.transform_vector3(axis * bounds.size()));
        edges.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let [through, short, long] = edges;
        let is_flat =
            short.length() >= LEAST_SIDE && through.length() <= MOST_THICKNESS * short.length();
        let center = object.transform.transform_point3(bounds.center());
        is_flat.then_some(Self { center, through, sides: [short, long] })
    }

    /// A zone that lies against it without holding its centre, where such zones cover most of a face.
    fn room_without_it(&self, scene: &Scene, query: Query<'_>, object: &Object) -> Option<ZoneId> {
        let [short, long] = self.sides;
        let normal = short.cross(long).normalize_or_zero();
        let to_face = normal * (normal.dot(self.through).abs() / 2.0 + CLEARANCE);
        let may_take_it =
            |zone: &ZoneId| scene.get(*zone).is_ok_and(|it| it.zone_mask & object.zone_mask != 0);
        let misses_it = |zone: &ZoneId| query.zones_at(self.center).all(|holder| holder != *zone);
        [to_face, -to_face].into_iter().find_map(|to_face| {
            let offsets = STATIONS.map(|u| STATIONS.map(|v| to_face + short * u + long * v));
            let points = offsets.as_flattened().iter().map(|&offset| self.center + offset);
            let rooms = points.filter_map(|point| query.zones_at(point).find(may_take_it));
            let rooms: Vec<_> = rooms.filter(misses_it).collect();
            (2 * rooms.len() > STATIONS.len().pow(2)).then(|| rooms[rooms.len() / 2])
        })
    }
}
