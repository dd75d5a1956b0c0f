//! Zones, their index, and the list of those that hold haze or shelter.

use std::collections::BTreeSet;

use bytemuck::Zeroable;
use glam::{DVec3, Vec3};

use super::{
    LentTextures,
    zone_facets::ZoneFacets,
    zone_probes::ZoneProbes,
    zone_textures::{Moved, ZoneTextures},
};
use crate::{
    error::Result,
    gpu::{GpuArray, MemoryUse, Recorder},
    layout::{
        Tally,
        features::{self, Features},
        zone::{GpuZone, IndexHeader, ZoneContext},
    },
    rules::{
        zone_index::{Bucket, ROW, Rank},
        zone_map::{DEFAULT_ZONE, ZoneMap},
    },
    scene::{DefaultZone, Scene, changes::Cursor},
};

/// With more air zones than this, a ray gains by keeping a stack of them: see `stretch.glsl`.
const FEW_AIR_ZONES: u32 = 6;

/// A zone's part in the air list.
#[derive(Clone, Copy, PartialEq)]
struct Air {
    sheltered: bool,
    hazy: bool,
    rank: Rank,
}

/// The air list is sorted by these.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct AirEntry {
    for_haze: bool,
    rank: Rank,
    number: u32,
}

pub struct Zones {
    pub map: ZoneMap,
    pub table: GpuArray<GpuZone>,
    pub buckets: GpuArray<Bucket>,
    pub entries: GpuArray<[u32; ROW]>,
    pub air_zones: GpuArray<u32>,
    pub air_count: u32,
    /// The sheltered zones, which start that list.
    pub shelter_count: u32,
    pub textures: ZoneTextures,
    pub facets: ZoneFacets,
    pub probes: ZoneProbes,
    features: Tally<Features>,
    /// The last sync may have changed any object's zone or masks.
    pub all_disturbed: bool,
    default: Option<DefaultZone>,
    /// Those whose billows the wind moves, and the scene's time that their rows are for.
    drifting: BTreeSet<u32>,
    time: f64,
    origin: DVec3,
    airs: Vec<Option<Air>>,
    sorted_airs: Vec<AirEntry>,
    /// Those that need only their 3D textures' origins uploaded.
    repacked: Vec<u32>,
    noted_cursor: Cursor,
    uploaded_cursor: Cursor,
    bucket_cursor: Cursor,
    row_cursor: Cursor,
}

impl Zones {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        Ok(Self {
            map: ZoneMap::default(),
            table: GpuArray::read_per_pixel(recorder, "zones", MemoryUse::Scene)?,
            buckets: GpuArray::read_per_pixel(recorder, "zone index buckets", MemoryUse::Scene)?,
            entries: GpuArray::read_per_pixel(recorder, "zone index entries", MemoryUse::Scene)?,
            air_zones: GpuArray::new(recorder, "air zones")?,
            air_count: 0,
            shelter_count: 0,
            textures: ZoneTextures::default(),
            facets: ZoneFacets::new(recorder)?,
            probes: ZoneProbes::new(recorder)?,
            features: Tally::default(),
            all_disturbed: false,
            default: None,
            drifting: BTreeSet::new(),
            time: 0.0,
            origin: DVec3::ZERO,
            airs: Vec::new(),
            sorted_airs: Vec::new(),
            repacked: Vec::new(),
            noted_cursor: Cursor::default(),
            uploaded_cursor: Cursor::default(),
            bucket_cursor: Cursor::default(),
            row_cursor: Cursor::default(),
        })
    }

    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene, lent: &LentTextures) -> Result {
        self.map.sync(scene);
        let new = *scene.default_zone();
        let old = self.default.replace(new);
        let masks = |zone: DefaultZone| [zone.look.light_mask, zone.look.shadow_mask];
        let is_shifted = std::mem::replace(&mut self.origin, scene.origin()) != self.origin;
        self.all_disturbed = self.map.rebuilt || is_shifted || old.map(masks) != Some(masks(new));
        if old != Some(new) || is_shifted {
            self.map.changes.mark(DEFAULT_ZONE);
        }

        if std::mem::replace(&mut self.time, scene.settings().time) != self.time {
            self.drifting.iter().for_each(|&zone| self.map.changes.mark(zone));
        }

        self.probes.waiting.iter().for_each(|&zone| self.map.changes.mark(zone));

        let airs_changed = self.note_changes(recorder, scene)?;
        self.facets.flush(recorder)?;
        self.probes.flush(recorder)?;
        if self.textures.sync(recorder, scene, lent)? {
            for Moved { zone, only_origins } in self.textures.take_moved() {
                match only_origins {
                    true => self.repacked.push(zone),
                    false => self.map.changes.mark(zone),
                }
            }
        }
        if airs_changed {
            self.upload_airs(recorder)?;
        }
        self.upload_zones(recorder, scene)?;
        self.upload_index(recorder)
    }

    pub fn features(&self) -> Features {
        self.features.any | Features::MANY_AIR_ZONES.when(self.air_count > FEW_AIR_ZONES)
    }

    /// Says whether the air list is out of date.
    fn note_changes(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result<bool> {
        self.airs.resize(scene.zones.span() as usize + 1, None);
        let mut airs_changed = false;
        for number in self.map.changes.drain(&mut self.noted_cursor) {
            let zone = scene.numbered_zone(number).filter(|zone| zone.enabled);
            let exists = zone.is_some() || number == DEFAULT_ZONE;
            let look = exists.then(|| scene.numbered_look(number));
            self.textures.assign(number, look);
            let facets = self.map.get(number).and_then(|entry| entry.shape.facets());
            self.facets.set(recorder, number, facets)?;
            self.probes.set(recorder, number, zone.and_then(|zone| zone.probes.as_ref()))?;
            let billow = look.and_then(|look| look.haze?.billow);
            match billow.is_some_and(|billow| billow.wind != Vec3::ZERO) {
                true => self.drifting.insert(number),
                false => self.drifting.remove(&number),
            };
            self.features
                .set(number, zone.map(|zone| features::of_zone(scene, zone)).unwrap_or_default());

            let air = zone.map(|zone| Air {
                sheltered: zone.sheltered,
                hazy: zone.look.haze.is_some(),
                rank: self.map[number].rank,
            });
            let air = air.filter(|air| air.sheltered || air.hazy);
            airs_changed |= std::mem::replace(&mut self.airs[number as usize], air) != air;
        }
        Ok(airs_changed)
    }

    fn upload_airs(&mut self, recorder: &mut Recorder) -> Result {
        self.sorted_airs.clear();
        for (number, air) in
            (0..).zip(&self.airs).filter_map(|(number, air)| Some((number, (*air)?)))
        {
            self.sorted_airs.extend(air.sheltered.then_some(AirEntry {
                for_haze: false,
                rank: air.rank,
                number,
            }));
            self.sorted_airs.extend(air.hazy.then_some(AirEntry {
                for_haze: true,
                rank: air.rank,
                number,
            }));
        }
        self.sorted_airs.sort_unstable();
        self.air_count = self.sorted_airs.len() as u32;
        self.shelter_count = self.sorted_airs.partition_point(|entry| !entry.for_haze) as u32;
        self.air_zones.write(
            recorder,
            self.sorted_airs.len(),
            self.sorted_airs.iter().map(|entry| entry.number),
        )
    }

    fn upload_zones(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result {
        let map = &self.map;
        let most = map.changes.most_since(self.uploaded_cursor);
        let packed = |number| {
            let [texture, haze_texture] = self.textures.placements(number);
            let first_facet = self.facets.first_row(number);
            let context = ZoneContext {
                texture,
                haze_texture,
                first_facet,
                first_probe_words: self.probes.first_words(number),
                time: self.time,
                origin: self.origin,
            };
            match scene.numbered_zone(number) {
                Some(zone) => GpuZone::of(zone, number, map, context),
                None if number == DEFAULT_ZONE => {
                    GpuZone::of_default(scene.default_zone(), context)
                }
                None => GpuZone::zeroed(),
            }
        };
        let rows = map.changes.drain(&mut self.uploaded_cursor).map(|it| (it, packed(it)));
        self.table.reserve(recorder, scene.zones.span() as usize + 1)?;
        self.table.scatter(recorder, most, rows)?;

        let most = 2 * self.repacked.len();
        let origins = self.repacked.drain(..).flat_map(|it| packed(it).origin_rows(it));
        self.table.scatter_as(recorder, most, origins).map(drop)
    }

    fn upload_index(&mut self, recorder: &mut Recorder) -> Result {
        let index = &self.map.index;
        let changed = index.bucket_changes.most_since(self.bucket_cursor);
        if changed == 0 {
            return Ok(());
        }
        let header = IndexHeader {
            levels: index.levels(),
            bucket_mask: index.buckets.len() as u32 - 1,
            changed_levels: index.changed_levels,
            epoch: index.epoch,
        };
        let buckets = index
            .bucket_changes
            .drain(&mut self.bucket_cursor)
            .map(|bucket| (bucket + 1, index.buckets[bucket as usize]));
        self.buckets.reserve(recorder, index.buckets.len() + 1)?;
        self.buckets.scatter(
            recorder,
            changed + 1,
            buckets.chain([(0, bytemuck::cast(header))]),
        )?;

        let (rows, _) = index.entries.as_chunks();
        let most = index.row_changes.most_since(self.row_cursor);
        let changed = index
            .row_changes
            .drain(&mut self.row_cursor)
            .filter_map(|row| Some((row, *rows.get(row as usize)?)));
        self.entries.reserve(recorder, rows.len())?;
        self.entries.scatter(recorder, most, changed).map(drop)
    }
}
