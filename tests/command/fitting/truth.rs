//! Checks the zones that the command printed against the building that it was given.

use zonelight::{
    Queries, Query, ZoneId, ZoneShape,
    assets::SceneFile,
    glam::{Affine3A, Vec3},
};

use super::{
    building::{Building, Room, SLAB, sides},
    pieces::at_height,
};

/// Per-pixel zoning tests the point this far off a surface, in metres.
const NUDGE: f32 = 0.01;
/// Between the points that are tested along a wall, in metres.
const SPACING: f32 = 0.2;

/// `file` is the scene with the zones added to it. The error names the first thing that is wrong.
pub fn check(building: &Building, to_world: Affine3A, file: &SceneFile) -> Result<(), String> {
    let [found, built] = [file.zones.len(), building.rooms.len()];
    require(found == built, || format!("{found} zones for {built} rooms"))?;
    let mut queries = Queries::new();
    let checker = Checker { building, to_world, query: queries.of(&file.scene) };
    for room in &building.rooms {
        let zone = checker.check_faces(room)?;
        let ZoneShape::Prism(prism) = &file.scene.get(zone).unwrap().shape else {
            return Err("a zone is not a prism".into());
        };
        let [found, built] = [prism.points().len(), room.outline.len()];
        // Inside a thick round wall, one side may do for two.
        let is_round = built > 8;
        require(found == built || is_round && found < built, || {
            format!("{found} corners for {:?}", room.outline)
        })?;
    }
    building.doorways.iter().try_for_each(|&ends| checker.check_doorway(ends))
}

struct Checker<'a> {
    building: &'a Building,
    to_world: Affine3A,
    query: Query<'a>,
}

impl Checker<'_> {
    fn zones_at(&self, point: Vec3) -> Vec<ZoneId> {
        self.query.zones_at(self.to_world.transform_point3(point)).collect()
    }

    /// One zone, and no other, holds the room's faces. It holds none of their far sides.
    fn check_faces(&self, room: &Room) -> Result<ZoneId, String> {
        let [floor, ceiling] = room.heights;
        let off_wall = self.building.thickness / 2.0 + NUDGE;
        let mut own = None;
        for [from, to] in sides(&room.outline) {
            let along = (to - from).normalize();
            // From one inner corner to the next.
            let length = from.distance(to) - 2.0 * off_wall;
            let steps = (length / SPACING).ceil();
            for step in 0..=steps as u32 {
                let middle = from + along * (off_wall + length * step as f32 / steps);
                let [near, far] = [off_wall, -off_wall].map(|it| middle + along.perp() * it);
                for point in [floor + NUDGE, ceiling - NUDGE].map(|y| at_height(near, y)) {
                    let zones = self.zones_at(point);
                    let is_own = zones.len() == 1 && *own.get_or_insert(zones[0]) == zones[0];
                    require(is_own, || format!("the face at {point} lies in {zones:?}"))?;
                }
                let slabs = [floor - SLAB - NUDGE, ceiling + SLAB + NUDGE];
                let beyond = slabs.map(|y| at_height(near, y));
                for point in beyond.into_iter().chain([at_height(far, floor.midpoint(ceiling))]) {
                    let is_buried = self.building.pieces.iter().any(|piece| piece.holds(point));
                    let is_kept_out = is_buried || !self.zones_at(point).contains(&own.unwrap());
                    require(is_kept_out, || format!("a zone leaks through to {point}"))?;
                }
            }
        }
        Ok(own.unwrap())
    }

    fn check_doorway(&self, [from, to]: [Vec3; 2]) -> Result<(), String> {
        let steps = (from.distance(to) / 0.003) as u32;
        (0..=steps).map(|step| from.lerp(to, step as f32 / steps as f32)).try_for_each(|point| {
            require(!self.zones_at(point).is_empty(), || format!("a doorway has a gap at {point}"))
        })
    }
}

fn require(is_true: bool, message: impl FnOnce() -> String) -> Result<(), String> {
    if is_true { Ok(()) } else { Err(message()) }
}
