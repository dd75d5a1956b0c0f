//! What one lamp's shadow maps hold, and which of them must be drawn again.

use glam::Vec3;

use super::{
    casters::{Casters, Change, Placed},
    shadow_atlas::Plot,
};
use crate::scene::{Aabb, Light, LightId};

/// A lamp with more casters in range draws the scene's batches, and keeps no list.
const MOST_LISTED: usize = 1024;
/// A lamp that moves looks for its casters only in a scene of up to so many objects.
const MOST_SEARCHED: usize = 16_384;

/// All that decides what a lamp's maps hold, besides the casters.
#[derive(Clone, Copy, PartialEq)]
pub struct CacheKey {
    pub light: Light,
    /// Texels.
    pub side: u32,
    pub view_mask: u32,
    /// The shadow mask of whatever lies in no zone.
    pub fallback_mask: u32,
    pub lod_error: f32,
    pub with_host: bool,
}

/// A bit for each of a lamp's maps.
pub type Faces = u8;

/// The maps to draw in one view.
pub struct DueFaces {
    pub all: Faces,
    /// Those that may be left empty if they light nothing in sight.
    pub only_if_seen: Faces,
}

pub struct LampMaps {
    pub id: LightId,
    /// `None` while it waits for room.
    pub plot: Option<Plot>,
    /// Whether the present view uses it.
    pub wanted: bool,
    /// What its maps were last drawn for.
    key: Option<CacheKey>,
    /// Since they were last drawn.
    disturbed: Faces,
    /// What that was when they were last due.
    disturbed_before: Faces,
    /// Those that the device may have left empty.
    unsure: Faces,
    /// The slots of the casters in range, rising, while `is_listed`.
    casters: Vec<u32>,
    is_listed: bool,
}

impl LampMaps {
    /// `spare` is a list that another has finished with.
    pub fn new(id: LightId, spare: Option<Vec<u32>>) -> Self {
        Self {
            id,
            plot: None,
            wanted: true,
            key: None,
            disturbed: 0,
            disturbed_before: 0,
            unsure: 0,
            casters: spare.unwrap_or_else(|| Vec::with_capacity(MOST_LISTED + 1)),
            is_listed: false,
        }
    }

    pub fn into_spare(self) -> Vec<u32> {
        self.casters
    }

    /// `None` if there are too many to list.
    pub fn casters(&self) -> Option<&[u32]> {
        self.is_listed.then_some(&self.casters)
    }

    /// Its maps now lie elsewhere, or nowhere.
    pub fn move_to(&mut self, plot: Option<Plot>) {
        self.plot = plot;
        self.disturb_all();
    }

    pub fn disturb_all(&mut self) {
        self.disturbed = Faces::MAX;
    }

    pub fn disturb(&mut self, change: Change) {
        let Some(key) = &self.key else { return };
        let in_range = |it: &Placed| it.casts && is_in_range(&key.light, it.bounds);
        let [before, after] = [change.before, change.after].map(|it| it.filter(in_range));
        for caster in [before, after].into_iter().flatten() {
            self.disturbed |= faces_of(key, caster.bounds);
        }
        if self.is_listed && before.is_some() != after.is_some() {
            match self.casters.binary_search(&change.slot) {
                Ok(index) => _ = self.casters.remove(index),
                Err(index) => self.casters.insert(index, change.slot),
            }
            self.is_listed = self.casters.len() <= MOST_LISTED;
        }
    }

    /// Says which maps to draw for `key`, and counts them as drawn.
    ///
    /// The host cannot know what the device finds hidden, so a map that may have been left empty
    /// is due again in the next frame. That is worth it only for one that changes in every frame.
    pub fn take_due(
        &mut self,
        key: CacheKey,
        may_skip_hidden: bool,
        casters: &Casters,
        object_count: usize,
    ) -> DueFaces {
        let old = self.key.replace(key);
        if old != Some(key) {
            self.disturb_all();
        }
        let reach = |key: CacheKey| (key.light.position, key.light.range);
        if old.map(reach) != Some(reach(key)) {
            self.is_listed = false;
            if old.is_none() || object_count <= MOST_SEARCHED {
                self.list(&key.light, casters);
            }
        }

        let own_faces = (1 << key.light.shadow_faces()) - 1;
        let disturbed = std::mem::take(&mut self.disturbed) & own_faces;
        let restless = disturbed & std::mem::replace(&mut self.disturbed_before, disturbed);
        let only_if_seen = if may_skip_hidden { restless } else { 0 };
        let unsure = std::mem::replace(&mut self.unsure, only_if_seen) & own_faces;
        DueFaces { all: disturbed | unsure, only_if_seen }
    }

    fn list(&mut self, light: &Light, casters: &Casters) {
        let in_range = casters.iter().filter(|&(_, bounds)| is_in_range(light, bounds));
        self.casters.clear();
        self.casters.extend(in_range.map(|(slot, _)| slot).take(MOST_LISTED + 1));
        self.is_listed = self.casters.len() <= MOST_LISTED;
    }
}

fn is_in_range(light: &Light, bounds: Aabb) -> bool {
    let nearest = light.position.clamp(bounds.min, bounds.max);
    nearest.distance_squared(light.position) <= light.range * light.range
}

/// The maps that something within `bounds` can be in. A cube's are in the order +x, -x, +y and on.
fn faces_of(key: &CacheKey, bounds: Aabb) -> Faces {
    if key.light.shadow_faces() == 1 {
        return 1;
    }
    let low = bounds.min - key.light.position;
    let high = bounds.max - key.light.position;
    let nearest = Vec3::ZERO.clamp(low, high).abs();
    // A little wider, for rounding.
    let tangent = 1.01 * key.light.shadow_tangent(key.side);
    let reaches = |face: &usize| {
        let axis = face / 2;
        let deepest = if face.is_multiple_of(2) { high[axis] } else { -low[axis] };
        let aside = nearest[(axis + 1) % 3].max(nearest[(axis + 2) % 3]);
        deepest * tangent >= aside
    };
    (0..6).filter(reaches).fold(0, |faces, face| faces | 1 << face)
}
