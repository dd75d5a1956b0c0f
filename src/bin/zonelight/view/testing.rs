//! A scene in a folder of its own, for the viewer's tests.

use std::{
    fs,
    path::PathBuf,
    task::Waker,
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;
use zonelight::{Light, Zone, assets::SceneFile};

use super::{
    edit::{Editor, Id, Kind, Thing},
    project::Project,
};

/// Only a failure waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Folder(TempDir);

impl Folder {
    pub fn with_scene(text: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("scene.toml", text);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn editor(&self) -> Editor {
        let file = SceneFile::load(self.path("scene.toml"));
        Editor::new(file.unwrap_or_else(|error| panic!("{error}\n{}", self.read("scene.toml"))))
            .unwrap()
    }

    pub fn project(&self) -> Project {
        Project::open(&self.path("scene.toml"), true, Waker::noop().clone()).unwrap()
    }
}

impl Editor {
    #[track_caller]
    pub fn nth(&self, kind: Kind, index: usize) -> Id {
        self.all(kind).nth(index).unwrap().0
    }

    #[track_caller]
    pub fn zone(&self, index: usize) -> Zone {
        self.get(self.nth(Kind::Zone, index)).unwrap().zone().unwrap().clone()
    }

    #[track_caller]
    pub fn light(&self, index: usize) -> Light {
        let Some(&Thing::Light(light)) = self.get(self.nth(Kind::Light, index)) else { panic!() };
        light
    }

    #[track_caller]
    pub fn edit_zone(&mut self, index: usize, edit: impl FnOnce(&mut Zone)) {
        let mut zone = self.zone(index);
        edit(&mut zone);
        self.set(self.nth(Kind::Zone, index), zone).unwrap();
        self.end_step();
    }
}

impl Project {
    #[track_caller]
    pub fn wait_for(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
            thread::sleep(Duration::from_millis(10));
            self.advance();
        }
    }
}
