//! Renderers that tests take in turn, since building pipelines is most of a short test's time.
//!
//! A test has a renderer and its device to itself, so whatever validation reports is that test's.
//! Leaks show only when a device closes, which the suite's last test does. To find which test
//! leaked, or to run each on a new renderer, set `ZONELIGHT_TEST_ALONE=1`.
//!
//! Include this as `zz_pool`, since tests start in the order of their names.

use std::{
    env,
    sync::{Mutex, PoisonError, RwLock},
};

use zonelight::{
    ResolveStage, Scene,
    standalone::{Device, Offscreen},
};

use crate::support::validated;

static IDLE: Mutex<Vec<Entry>> = Mutex::new(Vec::new());
/// Each test holds this while it has a renderer, so closing the pool waits for them.
static IS_OPEN: RwLock<bool> = RwLock::new(true);

struct Entry {
    stage: ResolveStage,
    offscreen: Offscreen,
    device: Device,
}

impl Entry {
    fn new(stage: ResolveStage) -> Self {
        let device = Device::new(validated().with_resolve_stage(stage));
        let device = device.unwrap_or_else(|error| panic!("{error}"));
        Self { stage, offscreen: Offscreen::new(&device).unwrap(), device }
    }

    fn close(self) {
        drop(self.offscreen);
        self.device.close().unwrap_or_else(|error| panic!("{error}"));
    }
}

/// Lends `test` a renderer that holds no scene, and takes back the one that it returns. The test
/// must not `prepare` it, or later ones would draw with general pipelines.
pub fn with_renderer(stage: ResolveStage, test: impl FnOnce(&Device, Offscreen) -> Offscreen) {
    let is_open = IS_OPEN.read().unwrap_or_else(PoisonError::into_inner);
    let idle = IDLE.lock().unwrap().extract_if(.., |entry| entry.stage == stage).next();
    let mut entry = idle.unwrap_or_else(|| Entry::new(stage));
    entry.offscreen = test(&entry.device, entry.offscreen.with_float(false));
    if !*is_open || env::var_os("ZONELIGHT_TEST_ALONE").is_some() {
        return entry.close();
    }
    // What the test's scene held is destroyed now, so that a fault there is blamed on this test.
    entry.offscreen.update(&Scene::new()).unwrap_or_else(|error| panic!("{error}"));
    IDLE.lock().unwrap().push(entry);
}

#[test]
fn no_shared_renderer_leaked() {
    *IS_OPEN.write().unwrap() = false;
    let idle = std::mem::take(&mut *IDLE.lock().unwrap());
    idle.into_iter().for_each(Entry::close);
}
