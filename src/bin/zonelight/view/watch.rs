//! Loads a scene again, on a thread of its own, whenever one of its files changes.
//!
//! It polls the files by name. The system's notifications follow a folder and not its name, so they
//! stop for good when an exporter or a checkout deletes the folder and makes it again.

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    task::Waker,
    thread,
    time::{Duration, SystemTime},
};

use zonelight::assets::{AssetError, Cause, SceneFile};

use crate::Result;

/// Between two looks at the files. A save is often several writes, so a change is loaded only once
/// the files have also been still this long.
const INTERVAL: Duration = Duration::from_millis(150);

pub struct Reload {
    pub file: std::result::Result<SceneFile, AssetError>,
    /// Whether no model or picture changed, as when the viewer itself has saved.
    pub is_of_text_alone: bool,
}

/// Each later version of the scene that `first` was loaded from.
pub fn start(scene: &Path, first: &SceneFile, waker: Waker) -> Result<Receiver<Reload>> {
    let mut files = Files { stamps: BTreeMap::new(), working_folder: env::current_dir().ok() };
    files.watch_only(&first.files);

    let (scene, (sender, reloads)) = (scene.to_owned(), mpsc::channel());
    thread::Builder::new().name("reload".into()).spawn(move || {
        loop {
            let changed = files.wait_for_a_change();
            let file = files.load(&scene);
            let sources = file.as_ref().map_or(&[][..], |file| &file.sources);
            let is_text = |path: &PathBuf| sources.iter().any(|source| source.path == *path);
            let is_of_text_alone = changed.iter().all(is_text);
            if sender.send(Reload { file, is_of_text_alone }).is_err() {
                break;
            }
            waker.wake_by_ref();
        }
    })?;
    Ok(reloads)
}

/// Mending any of these, or making one that is missing, may mend the scene.
fn blamed(error: &AssetError) -> impl Iterator<Item = &Path> {
    let chain = std::iter::successors(Some(error), |error| match error.cause() {
        Cause::Referenced(inner) => Some(inner),
        _ => None,
    });
    chain.map(AssetError::file)
}

/// What changes when a file is written, or another takes its place.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    bytes: u64,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

impl Stamp {
    /// `None` for a file that is missing.
    fn of(file: &Path) -> Option<Self> {
        let metadata = fs::metadata(file).ok()?;
        let (modified, created) = (metadata.modified().ok(), metadata.created().ok());
        Some(Self { bytes: metadata.len(), modified, created })
    }
}

struct Files {
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
    /// Where relative paths start.
    working_folder: Option<PathBuf>,
}

impl Files {
    fn load(&mut self, scene: &Path) -> std::result::Result<SceneFile, AssetError> {
        loop {
            let loaded = crate::load_quietly(scene);
            let watched = self.stamps.len();
            match &loaded {
                Ok(file) => self.watch_only(&file.files),
                Err(error) => blamed(error).for_each(|file| self.watch(file)),
            }
            // A file that was not yet watched may have been mended just before its stamp was taken.
            if loaded.is_ok() || self.stamps.len() == watched {
                return loaded;
            }
        }
    }

    /// A file that is watched already keeps its stamp, so a save during a load is not missed.
    fn watch(&mut self, file: &Path) {
        self.stamps.entry(file.to_owned()).or_insert_with(|| Stamp::of(file));
    }

    fn watch_only(&mut self, files: &[PathBuf]) {
        let mut old = std::mem::take(&mut self.stamps);
        for file in files {
            self.stamps.insert(file.clone(), old.remove(file).unwrap_or_else(|| Stamp::of(file)));
        }
    }

    /// Returns those that changed, once they are still again.
    fn wait_for_a_change(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        loop {
            let latest = self.changes_within_an_interval();
            if latest.is_empty() && !changed.is_empty() {
                return changed;
            }
            changed.extend(latest);
        }
    }

    fn changes_within_an_interval(&mut self) -> Vec<PathBuf> {
        thread::sleep(INTERVAL);
        // It too may have been made again. While it is missing, so are the files, which is told.
        if let Some(folder) = &self.working_folder {
            let _ = env::set_current_dir(folder);
        }
        let mut changed = Vec::new();
        for (file, stamp) in &mut self.stamps {
            if std::mem::replace(stamp, Stamp::of(file)) != *stamp {
                changed.push(file.clone());
            }
        }
        changed
    }
}
