//! Loads a scene again, on a thread of its own, whenever one of its files is saved.

use std::{
    collections::HashSet,
    path::{self, Path, PathBuf},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use zonelight::assets::{AssetError, Cause, SceneFile};

use crate::Result;

/// A save is often several writes, so wait until the files have been still this long.
const QUIET: Duration = Duration::from_millis(100);

pub type Reloads = Receiver<std::result::Result<SceneFile, AssetError>>;

/// The scene as it is now, and each later version.
pub fn load(scene: &Path) -> Result<(SceneFile, Reloads)> {
    let first = crate::load(scene)?;
    let mut files = Files::new()?;
    first.files.iter().for_each(|file| files.watch(file));

    let (scene, (sender, reloads)) = (scene.to_owned(), mpsc::channel());
    thread::Builder::new().name("reload".into()).spawn(move || {
        while files.wait_for_a_save() {
            let loaded = SceneFile::load(&scene);
            match &loaded {
                Ok(loaded) => loaded.files.iter().for_each(|file| files.watch(file)),
                Err(error) => blamed(error).for_each(|file| files.watch(file)),
            }
            if sender.send(loaded).is_err() {
                break;
            }
        }
    })?;
    Ok((first, reloads))
}

/// Mending any of these, or making one that is missing, may mend the scene.
fn blamed(error: &AssetError) -> impl Iterator<Item = &Path> {
    let chain = std::iter::successors(Some(error), |error| match error.cause() {
        Cause::Referenced(inner) => Some(inner),
        _ => None,
    });
    chain.map(AssetError::file)
}

struct Files {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// As the watcher spells them.
    paths: HashSet<PathBuf>,
}

impl Files {
    fn new() -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(sender)
            .map_err(|error| format!("files cannot be watched for changes: {error}"))?;
        Ok(Self { watcher, events, paths: HashSet::new() })
    }

    /// Watches the folder, since editors save by putting a new file in the old one's place. For a
    /// link, it watches both ends.
    fn watch(&mut self, file: &Path) {
        for file in [path::absolute(file), file.canonicalize()].into_iter().flatten() {
            let folder = file.parent().and_then(|folder| folder.canonicalize().ok());
            let Some((folder, name)) = folder.zip(file.file_name()) else { continue };
            self.paths.insert(folder.join(name));
            if let Err(error) = self.watcher.watch(&folder, RecursiveMode::NonRecursive) {
                crate::tell("warning", format_args!("{} is not watched: {error}", file.display()));
            }
        }
    }

    /// False if the watcher has stopped.
    fn wait_for_a_save(&self) -> bool {
        let is_save = |event: notify::Result<Event>| {
            event.is_ok_and(|event| {
                let is_ours = event.paths.iter().any(|path| self.paths.contains(path));
                event.need_rescan() || (is_ours && !event.kind.is_access())
            })
        };
        if !self.events.iter().any(is_save) {
            return false;
        }
        let mut saved = Instant::now();
        while let Ok(event) = self.events.recv_timeout(QUIET.saturating_sub(saved.elapsed())) {
            if is_save(event) {
                saved = Instant::now();
            }
        }
        true
    }
}
