//! Events for objects and the camera as they pass from zone to zone.

use glam::Vec3;

use super::Query;
use crate::scene::{ObjectId, ZoneId};

/// What crossed a border.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Watched {
    /// The eye given to [`ZoneWatcher::update`].
    Camera,
    /// A watched object.
    Object(ObjectId),
}

/// Which way a border was crossed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Crossing {
    /// The zone became its zone, or it came into sight.
    Enter,
    /// The zone is no longer its zone, or it left sight.
    Exit,
}

/// A change in the best zone of something watched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ZoneEvent {
    /// What crossed.
    pub watched: Watched,
    /// Which way.
    pub crossing: Crossing,
    /// The zone, which after an exit may no longer be in the scene.
    pub zone: ZoneId,
}

/// Reports each change in the zone of the camera and of chosen objects, whether they moved or the
/// zone did. An exit comes before the entry that replaces it.
#[derive(Debug, Default)]
pub struct ZoneWatcher {
    camera: Option<ZoneId>,
    /// Sorted, so that events come in the order in which their objects were added.
    objects: Vec<(ObjectId, Option<ZoneId>)>,
    events: Vec<ZoneEvent>,
}

impl ZoneWatcher {
    /// Watches only the camera.
    pub fn new() -> Self {
        Self::default()
    }

    /// Watches `object` too. The next update reports the zone that it is in as entered.
    pub fn watch(&mut self, object: ObjectId) {
        if let Err(index) = self.objects.binary_search_by_key(&object, |&(id, _)| id) {
            self.objects.insert(index, (object, None));
        }
    }

    /// Stops watching `object`, with no event.
    pub fn unwatch(&mut self, object: ObjectId) {
        self.objects.retain(|&(id, _)| id != object);
    }

    /// The events since the last update. An object that was removed exits its zone and is dropped;
    /// an `eye` of `None` lies in no zone.
    pub fn update(&mut self, query: Query<'_>, eye: impl Into<Option<Vec3>>) -> &[ZoneEvent] {
        self.events.clear();
        let mut report = |watched, known: &mut Option<ZoneId>, now: Option<ZoneId>| {
            let before = std::mem::replace(known, now);
            for (crossing, zone) in [(Crossing::Exit, before), (Crossing::Enter, now)] {
                let zone = zone.filter(|_| before != now);
                self.events.extend(zone.map(|zone| ZoneEvent { watched, crossing, zone }));
            }
        };
        report(Watched::Camera, &mut self.camera, eye.into().and_then(|eye| query.zone_at(eye)));
        self.objects.retain_mut(|(object, known)| {
            let now = query.zone_of(*object).ok();
            report(Watched::Object(*object), known, now.flatten());
            now.is_some()
        });
        &self.events
    }
}
