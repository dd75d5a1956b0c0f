//! Which textures the zones use, and the sky.

use std::collections::BTreeMap;

use super::{
    zone_cubes::{ZoneCubes, cube_bytes, mipmapped_cube},
    zone_volumes::ZoneVolumes,
};
use crate::{
    error::Result,
    gpu::{Image, Recorder},
    layout::zone::TextureSlot,
    scene::{Scene, TextureId, TextureKind, changes::Cursor},
};

#[derive(Default)]
pub struct ZoneTextures {
    pub cubes: ZoneCubes,
    pub volumes: ZoneVolumes,
    pub sky: Option<Image>,
    /// How many zones use each.
    users: BTreeMap<TextureId, u32>,
    by_zone: Vec<Option<TextureId>>,
    /// With its revision.
    sky_source: Option<(TextureId, u64)>,
    largest_cube: u32,
    cursor: Cursor,
    stale: bool,
}

impl ZoneTextures {
    pub fn assign(&mut self, zone: u32, texture: Option<TextureId>) {
        self.by_zone.resize(self.by_zone.len().max(zone as usize + 1), None);
        let old = std::mem::replace(&mut self.by_zone[zone as usize], texture);
        if old == texture {
            return;
        }
        self.stale = true;
        if let Some(users) = old.and_then(|old| self.users.get_mut(&old)) {
            *users -= 1;
        }
        if let Some(new) = texture {
            *self.users.entry(new).or_default() += 1;
        }
    }

    /// `None` if the zone has no texture, or it waits its turn.
    pub fn placement(&self, zone: u32) -> Option<TextureSlot> {
        let texture = (*self.by_zone.get(zone as usize)?)?;
        self.cubes.placement(texture).or_else(|| self.volumes.placement(texture))
    }

    pub fn textured_zones(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.by_zone).filter_map(|(zone, texture)| texture.map(|_| zone))
    }

    /// Says whether any texture may have moved.
    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result<bool> {
        self.sync_sky(recorder, scene)?;
        let slots = scene.textures.changes.drain(&mut self.cursor);
        let mut changed = slots.filter_map(|slot| scene.textures.entry(slot));
        self.stale |= changed.any(|(texture, _)| self.users.contains_key(&texture));
        let largest_cube = scene.settings().quality.local_shadow_side() / 2;
        if !self.stale && largest_cube == self.largest_cube {
            return Ok(false);
        }
        self.largest_cube = largest_cube;

        self.users.retain(|_, users| *users > 0);
        let (cubes, volumes): (Vec<_>, Vec<_>) =
            self.users.keys().partition(|&&id| scene.textures[id].kind() == TextureKind::Cube);
        let waiting = recorder.pace.waiting;
        self.cubes.sync(recorder, scene, &cubes, largest_cube)?;
        self.volumes.sync(recorder, scene, &volumes)?;
        self.stale = recorder.pace.waiting > waiting;
        Ok(true)
    }

    fn sync_sky(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result {
        let Some(id) = scene.default_zone().look.texture.filter(|_| scene.default_zone().sky)
        else {
            (self.sky, self.sky_source) = (None, None);
            return Ok(());
        };
        let texture = &scene.textures[id];
        let source = Some((id, texture.revision));
        let is_shown = self.sky_source.is_some_and(|(shown, _)| shown == id);
        if self.sky_source != source && (is_shown || recorder.pace.admits(cube_bytes(texture))) {
            self.sky =
                Some(mipmapped_cube(recorder, "sky", texture, |position| texture.color(position))?);
            self.sky_source = source;
        }
        Ok(())
    }
}
