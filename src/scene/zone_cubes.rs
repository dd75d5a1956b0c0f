//! Counts the different cube textures that zones use, since a device holds them in one array.

use std::collections::HashMap;

use super::{
    Look, Scene, TextureId, TextureKind, Zone,
    error::{Result, SceneError},
    limits,
};

/// How many enabled zones use each cube, the default zone among them.
#[derive(Debug, Default)]
pub struct ZoneCubes(HashMap<TextureId, u32>);

impl ZoneCubes {
    /// Whether a zone may trade `old` for `new`.
    pub fn check(&self, old: Option<TextureId>, new: Option<TextureId>) -> Result {
        let adds = new.is_some_and(|new| !self.0.contains_key(&new));
        let frees = old.is_some_and(|old| self.0[&old] == 1);
        if adds && !frees && self.0.len() >= limits::ZONE_CUBES {
            return Err(SceneError::Limit {
                kind: "cube texture for zones",
                limit: limits::ZONE_CUBES,
            });
        }
        Ok(())
    }

    pub fn trade(&mut self, old: Option<TextureId>, new: Option<TextureId>) {
        if let Some(new) = new {
            *self.0.entry(new).or_default() += 1;
        }
        if let Some(old) = old
            && let Some(users) = self.0.remove(&old).filter(|&users| users > 1)
        {
            self.0.insert(old, users - 1);
        }
    }
}

impl Scene {
    pub(super) fn cube_of_look(&self, look: &Look) -> Option<TextureId> {
        look.texture.filter(|&texture| self.textures[texture].kind() == TextureKind::Cube)
    }

    pub(super) fn cube_of_zone(&self, zone: Option<&Zone>) -> Option<TextureId> {
        self.cube_of_look(&zone.filter(|zone| zone.enabled)?.look)
    }
}
