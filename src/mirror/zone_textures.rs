//! Which textures the zones use, and the sky.

use std::collections::BTreeMap;

use glam::UVec3;

use super::{
    LentTextures,
    zone_cubes::{ZoneCubes, cube_bytes, whole_cube},
    zone_volumes::ZoneVolumes,
};
use crate::{
    error::Result,
    gpu::{Image, Recorder},
    layout::zone::TextureSlot,
    scene::{Look, Scene, TextureId, TextureKind, changes::Cursor},
};

pub struct Moved {
    pub zone: u32,
    /// Its 3D textures are the same, but lie elsewhere in their atlas.
    pub only_origins: bool,
}

#[derive(Default)]
pub struct ZoneTextures {
    pub cubes: ZoneCubes,
    pub volumes: ZoneVolumes,
    pub sky: Option<Image>,
    /// How many zones use each.
    users: BTreeMap<TextureId, u32>,
    /// Each zone's own, and its haze's.
    by_zone: Vec<[Option<TextureId>; 2]>,
    /// As `take_moved` last found them.
    placed: Vec<[Option<TextureSlot>; 2]>,
    /// With its revision.
    sky_source: Option<(TextureId, u64)>,
    largest_cube: u32,
    cursor: Cursor,
    stale: bool,
}

impl ZoneTextures {
    /// `look` is `None` for a zone that does not exist.
    pub fn assign(&mut self, zone: u32, look: Option<&Look>) {
        let new =
            look.map_or([None; 2], |look| [look.texture, look.haze.and_then(|it| it.texture)]);
        self.by_zone.resize(self.by_zone.len().max(zone as usize + 1), [None; 2]);
        let old = std::mem::replace(&mut self.by_zone[zone as usize], new);
        if old == new {
            return;
        }
        self.stale = true;
        for texture in old.into_iter().flatten() {
            self.users.entry(texture).and_modify(|users| *users -= 1);
        }
        for texture in new.into_iter().flatten() {
            *self.users.entry(texture).or_default() += 1;
        }
    }

    /// Of a zone's own texture, and its haze's. `None` if there is none, or it waits its turn.
    pub fn placements(&self, zone: u32) -> [Option<TextureSlot>; 2] {
        let placement = |texture| self.cubes.placement(texture).or(self.volumes.placement(texture));
        let textures = self.by_zone.get(zone as usize).copied().unwrap_or_default();
        textures.map(|texture| texture.and_then(placement))
    }

    /// The zones whose placements have changed since this was last asked.
    pub fn take_moved(&mut self) -> impl Iterator<Item = Moved> {
        self.placed.resize(self.by_zone.len(), [None; 2]);
        (0..self.by_zone.len() as u32).filter_map(|zone| {
            let now = self.placements(zone);
            let before = std::mem::replace(&mut self.placed[zone as usize], now);
            let unplaced = |slot| match slot {
                Some(TextureSlot::Volume { size, .. }) => {
                    Some(TextureSlot::Volume { origin: UVec3::ZERO, size })
                }
                other => other,
            };
            let only_origins = before.map(unplaced) == now.map(unplaced);
            (before != now).then_some(Moved { zone, only_origins })
        })
    }

    /// Says whether any texture may have moved.
    pub fn sync(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        lent: &LentTextures,
    ) -> Result<bool> {
        self.sync_sky(recorder, scene, lent)?;
        let slots = scene.textures.changes.drain(&mut self.cursor);
        let edited = slots.filter_map(|slot| Some(scene.textures.entry(slot)?.0));
        let mut changed = edited.chain(lent.changed.iter().copied());
        self.stale |= changed.any(|texture| self.users.contains_key(&texture));
        let largest_cube = scene.settings().quality.local_shadow_side() / 2;
        if !self.stale && largest_cube == self.largest_cube {
            return Ok(false);
        }
        self.largest_cube = largest_cube;

        self.users.retain(|_, users| *users > 0);
        let present = self.users.keys().filter(|id| !lent.absent.contains(id));
        let (cubes, volumes): (Vec<_>, Vec<_>) =
            present.partition(|&&id| scene.textures[id].kind() == TextureKind::Cube);
        let waiting = recorder.pace.waiting;
        self.cubes.sync(recorder, scene, lent, &cubes, largest_cube)?;
        self.volumes.sync(recorder, scene, lent, &volumes)?;
        self.stale = recorder.pace.waiting > waiting;
        Ok(true)
    }

    fn sync_sky(&mut self, recorder: &mut Recorder, scene: &Scene, lent: &LentTextures) -> Result {
        let sky = scene.default_zone().look.texture.filter(|_| scene.default_zone().sky);
        let Some(id) = sky.filter(|id| !lent.absent.contains(id)) else {
            (self.sky, self.sky_source) = (None, None);
            return Ok(());
        };
        let texture = &scene.textures[id];
        let source = Some((id, lent.revision(scene, id)));
        let is_shown = self.sky_source.is_some_and(|(shown, _)| shown == id);
        if self.sky_source != source && (is_shown || recorder.pace.admits(cube_bytes(texture))) {
            self.sky = Some(whole_cube(recorder, "sky", texture, lent.image(id))?);
            self.sky_source = source;
        }
        Ok(())
    }
}
