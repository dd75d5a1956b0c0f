//! What each span of air is part of: a room, the outdoors, or neither.

use std::f32::consts::TAU;

use zonelight::glam::{Vec2, Vec3};

use super::{
    Error, HEADROOM, Options,
    bvh::{Bvh, COINCIDENT, Hit},
    clearance::Clearance,
    field::{Field, at_height},
    galleries,
    merge::Merged,
    necks,
    patches::{OUTDOORS, Patches, Region},
    thresholds,
};

/// Of the smallest room, in square metres.
const LEAST_AREA: f32 = 1.5;
/// Of the narrowest room, in metres.
const LEAST_WIDTH: f32 = 0.6;
/// A double-sided mesh does not tell its inside from its outside. If it is narrower than this, in
/// metres, it is taken to be solid.
const THICKEST_WALL: f32 = 2.0;
/// Level rays that test whether a point is inside a solid.
const FAN_RAYS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Outdoors,
    /// An index of `Places::rooms`.
    Room(u32),
    /// The inside of a solid, or a space too small to be a room.
    Cavity,
}

pub struct Places {
    pub field: Field,
    pub of_span: Vec<Place>,
    /// The largest first. A room may yet turn out to lack a wall.
    pub rooms: Vec<RoomAir>,
}

pub struct RoomAir {
    pub region: Region,
    pub spans: Vec<usize>,
}

impl Places {
    pub fn new(bvh: &Bvh, field: Field, options: &Options) -> Self {
        let clearance = Clearance::new(&field);
        let is_neck = necks::find(&field, &clearance, options.door);
        let mut patches = Patches::new(&field, &clearance, &[&is_neck]);
        let mut merged = Merged::new(&field, &patches);
        if let Some(is_under_gallery) = galleries::find(&field, &patches, &merged) {
            patches = Patches::new(&field, &clearance, &[&is_neck, &is_under_gallery]);
            merged = Merged::new(&field, &patches);
        }

        let all = 0..patches.regions.len();
        let regions = all.clone().filter(|&it| it != OUTDOORS && merged.region_of(it) == it);
        let mut rooms: Vec<_> =
            regions.filter(|&it| is_room(bvh, &field, &merged.regions[it])).collect();
        rooms.sort_by(|&a, &b| merged.regions[b].volume.total_cmp(&merged.regions[a].volume));
        let mut of_region = vec![Place::Cavity; all.len()];
        of_region[OUTDOORS] = Place::Outdoors;
        // A nook that is open to the outdoors is part of them, unless it is a room.
        for (&[_, nook], _) in merged.openings.range(..[OUTDOORS + 1, 0]) {
            of_region[nook] = Place::Outdoors;
        }
        for (index, &region) in (0..).zip(&rooms) {
            of_region[region] = Place::Room(index);
        }
        let of_patch: Vec<_> = all.map(|patch| of_region[merged.region_of(patch)]).collect();
        let of_span = thresholds::share_out(&field, &patches, &merged, &of_patch);

        let air = |region: usize| RoomAir { region: merged.regions[region], spans: Vec::new() };
        let mut rooms: Vec<_> = rooms.into_iter().map(air).collect();
        for (span, &place) in of_span.iter().enumerate() {
            if let Place::Room(room) = place {
                rooms[room as usize].spans.push(span);
            }
        }
        Self { field, of_span, rooms }
    }

    /// The room that `span` is part of, or the reason that it has none.
    pub fn room_of(&self, span: usize) -> Result<usize, Error> {
        let air = self.field.spans[span];
        match self.of_span[span] {
            Place::Room(room) => Ok(room as usize),
            Place::Cavity => Err(Error::Cramped),
            Place::Outdoors if air.ceiling.is_infinite() => Err(Error::NoCeiling),
            Place::Outdoors if air.floor.is_infinite() => Err(Error::NoFloor),
            Place::Outdoors => Err(Error::Open),
        }
    }

    /// How far the room of `span` goes from `point` along x or z, in metres. It is 0 for no room.
    pub fn reach_of(&self, span: usize, point: Vec2) -> f32 {
        let Ok(room) = self.room_of(span) else { return 0.0 };
        let center = |&span: &usize| self.field.grid.center(self.field.spans[span].cell);
        let centers = self.rooms[room].spans.iter().map(center);
        centers.map(|center| (center - point).abs().max_element()).fold(0.0, f32::max)
    }

    /// Whether `span` is air that the prism of `room` should keep out of.
    pub fn is_foreign(&self, span: usize, room: usize) -> bool {
        ![Place::Cavity, Place::Room(room as u32)].contains(&self.of_span[span])
    }
}

fn is_room(bvh: &Bvh, field: &Field, region: &Region) -> bool {
    if region.area < LEAST_AREA || region.width < LEAST_WIDTH {
        return false;
    }
    // The heart may be over a table, and the mean counts the air under tables.
    let heart = field.spans[region.heart];
    let point = at_height(field.grid.center(heart.cell), heart.floor + 0.6 * heart.height());
    region.height().max(heart.height()) >= HEADROOM
        && !is_inside_solid(bvh, point, region.width < THICKEST_WALL)
}

/// Whether the faces round `point` show it their backs.
pub fn is_inside_solid(bvh: &Bvh, point: Vec3, count_double_sided: bool) -> bool {
    let is_back = |hit: &Hit| hit.is_back && (count_double_sided || !hit.double_sided);
    // Two faces in one place say nothing. They may be a thin wall, or a cupboard against a wall.
    let sees_back = |direction| {
        let first = bvh.first_hit(point, direction, f32::INFINITY)?;
        let mut same_place = bvh.hits(point, direction, first.distance + COINCIDENT);
        same_place.all(|hit| is_back(&hit) == is_back(&first)).then(|| is_back(&first))
    };
    let level =
        (0..FAN_RAYS).map(|ray| Vec2::from_angle((ray as f32 + 0.3) * TAU / FAN_RAYS as f32));
    let votes: Vec<_> =
        level.filter_map(|direction| sees_back(at_height(direction, 0.0))).collect();
    let backs = votes.iter().filter(|&&is_back| is_back).count();
    let top = if sees_back(Vec3::Y) == Some(true) { FAN_RAYS / 4 } else { 0 };
    backs > FAN_RAYS / 4 && backs + top > votes.len() - backs
}
