//! Events for objects that change their zone, or come into sight and leave it.

use zonelight::{Crossing, Query, SightWatcher, Watched, ZoneWatcher, glam::Vec3};

use crate::{prelude::*, queries::ZlQueries};

/// Reports what has changed for some chosen objects since it last looked.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlWatcher {
    pub key: u64,
}

handle!(ZlWatcher, HeldWatcher, "watcher");

/// Which way a border was crossed.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlCrossing(pub u32);

impl ZlCrossing {
    pub const ENTER: ZlCrossing = ZlCrossing(0);
    pub const EXIT: ZlCrossing = ZlCrossing(1);
}

choices!(ZlCrossing, Crossing {
    ENTER => Enter,
    EXIT => Exit,
});

/// A crossing of a zone's border, or of the edge of sight. An exit comes before the entry that
/// replaces it, and its object or zone may no longer be in the scene.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ZlEvent {
    pub crossing: ZlCrossing,
    /// With no id, the eye.
    pub object: ZlId,
    /// A watcher of sight gives no id.
    pub zone: ZlId,
}

pub struct HeldWatcher {
    queries: ZlQueries,
    watcher: Watcher,
    events: Vec<ZlEvent>,
}

enum Watcher {
    Zones(ZoneWatcher),
    Sight(SightWatcher),
}

impl HeldWatcher {
    fn update(&mut self, query: Query<'_>, eye: Option<Vec3>) {
        self.events.clear();
        match &mut self.watcher {
            Watcher::Zones(watcher) => {
                self.events.extend(watcher.update(query, eye).iter().map(|event| ZlEvent {
                    crossing: Twin::from_rust(&event.crossing),
                    object: match event.watched {
                        Watched::Object(object) => ZlId::of(object),
                        _ => ZlId::default(),
                    },
                    zone: ZlId::of(event.zone),
                }));
            }
            Watcher::Sight(watcher) => {
                self.events.extend(watcher.update(query).iter().map(|event| ZlEvent {
                    crossing: Twin::from_rust(&event.crossing),
                    object: ZlId::of(event.object),
                    zone: ZlId::default(),
                }));
            }
        }
    }
}

unsafe fn create(queries: ZlQueries, watcher: Watcher, handle: *mut ZlWatcher) -> ZlStatus {
    entry(|| {
        let output = Output::new(handle, "watcher")?;
        queries.write()?;
        output.set(ZlWatcher::create(HeldWatcher { queries, watcher, events: Vec::new() }))
    })
}

/// Creates a watcher of zones. Its updates use `queries`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_watcher_create_for_zones(
    queries: ZlQueries,
    watcher: *mut ZlWatcher,
) -> ZlStatus {
    create(queries, Watcher::Zones(ZoneWatcher::new()), watcher)
}

/// Creates a watcher of what the masks of a camera with `view_mask` light.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_watcher_create_for_sight(
    queries: ZlQueries,
    view_mask: u32,
    watcher: *mut ZlWatcher,
) -> ZlStatus {
    create(queries, Watcher::Sight(SightWatcher::new(view_mask)), watcher)
}

/// Destroys a watcher.
#[unsafe(no_mangle)]
pub extern "C" fn zl_watcher_destroy(watcher: ZlWatcher) -> ZlStatus {
    entry(|| watcher.destroy())
}

/// Watches an object too. The next update reports its zone, or its being in sight, as an entry.
#[unsafe(no_mangle)]
pub extern "C" fn zl_watcher_watch(watcher: ZlWatcher, object: ZlId) -> ZlStatus {
    entry(|| {
        let object = object.handle()?;
        let mut held = watcher.write()?;
        held.queries.scene()?.read()?.get(object)?;
        match &mut held.watcher {
            Watcher::Zones(watcher) => watcher.watch(object),
            Watcher::Sight(watcher) => watcher.watch(object),
        }
        Ok(())
    })
}

/// Stops watching an object, with no event.
#[unsafe(no_mangle)]
pub extern "C" fn zl_watcher_unwatch(watcher: ZlWatcher, object: ZlId) -> ZlStatus {
    entry(|| {
        let object = object.handle()?;
        match &mut watcher.write()?.watcher {
            Watcher::Zones(watcher) => watcher.unwatch(object),
            Watcher::Sight(watcher) => watcher.unwatch(object),
        }
        Ok(())
    })
}

/// Points `events` at those since the last update. They last until the next. A watcher of zones
/// follows `eye` too, unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_watcher_update(
    watcher: ZlWatcher,
    eye: *const ZlVec3,
    events: *mut *const ZlEvent,
    count: *mut usize,
) -> ZlStatus {
    entry(|| {
        let events = Output::new(events, "events")?;
        let count = Output::new(count, "count")?;
        let eye = (!eye.is_null()).then(|| pointers::value(eye, "eye")).transpose()?;
        let mut held = watcher.write()?;
        held.queries.ask(|query| {
            held.update(query, eye.map(Vec3::from));
            Ok(())
        })?;
        events.set(held.events.as_ptr())?;
        count.set(held.events.len())
    })
}
