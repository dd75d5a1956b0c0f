//! Events for objects as they come into a team's sight and leave it.

use std::collections::BTreeMap;

use super::{Crossing, Query};
use crate::scene::ObjectId;

/// A change in whether a watched object is [in sight](Query::in_sight).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct SightEvent {
    /// After an exit, it may no longer be in the scene.
    pub object: ObjectId,
    /// Into sight, or out of it.
    pub crossing: Crossing,
}

/// Reports each of some chosen objects that comes into the sight of one team, or leaves it.
#[derive(Debug)]
pub struct SightWatcher {
    view_mask: u32,
    /// Whether each is in sight. Events come in the order in which their objects were added.
    objects: BTreeMap<ObjectId, bool>,
    events: Vec<SightEvent>,
}

impl SightWatcher {
    /// Sees by the masks of a camera with `view_mask`, and watches nothing yet.
    pub fn new(view_mask: u32) -> Self {
        Self { view_mask, objects: BTreeMap::new(), events: Vec::new() }
    }

    /// Watches `object` too. If it is in sight, the next update reports it as entering.
    pub fn watch(&mut self, object: ObjectId) {
        self.objects.entry(object).or_insert(false);
    }

    /// Stops watching `object`, with no event.
    pub fn unwatch(&mut self, object: ObjectId) {
        self.objects.remove(&object);
    }

    /// The events since the last update. An object that was removed leaves sight and is dropped.
    pub fn update(&mut self, query: Query<'_>) -> &[SightEvent] {
        self.events.clear();
        self.objects.retain(|&object, was_seen| {
            let seen = query.in_sight(object, self.view_mask).ok();
            let is_seen = seen == Some(true);
            if std::mem::replace(was_seen, is_seen) != is_seen {
                let crossing = if is_seen { Crossing::Enter } else { Crossing::Exit };
                self.events.push(SightEvent { object, crossing });
            }
            seen.is_some()
        });
        &self.events
    }
}
