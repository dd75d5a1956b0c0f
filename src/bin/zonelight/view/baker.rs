//! Bakes the scene as it is edited, behind a live window.

use std::{
    num::NonZeroUsize,
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
    task::Waker,
    thread,
};

use zonelight::{
    Scene,
    assets::SceneFile,
    bake::{Bake, BakeError, BakeOptions, Progress},
};

use super::{edit::Editor, job::Job};
use crate::{Result, bake};

pub struct Baker {
    /// Whether the user has asked for a bake that is not yet in its file.
    pub is_to_be_kept: bool,
    scene: PathBuf,
    validate: bool,
    waker: Waker,
    /// The newest, so that an edit bakes only what it reaches.
    bake: Bake,
    /// Of the scene's files, as they were edited when the last bake was started.
    baked_texts: Vec<String>,
    running: Option<Running>,
    /// Whether to start as soon as none is running.
    is_due: bool,
}

struct Running {
    job: Job<Bake>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    is_cancelled: AtomicBool,
    /// Of the probes.
    percent: AtomicU32,
}

impl Baker {
    pub fn new(scene: &Path, validate: bool, waker: Waker) -> Self {
        let bake = bake::saved(&Bake::path_beside(scene)).unwrap_or_else(|error| {
            crate::tell("warning", error);
            None
        });
        Self {
            scene: scene.to_owned(),
            validate,
            waker,
            bake: bake.unwrap_or_default(),
            baked_texts: Vec::new(),
            running: None,
            is_due: false,
            is_to_be_kept: false,
        }
    }

    /// Lights a scene that has just been loaded with what there is, and bakes the rest in memory.
    pub fn adopt(&mut self, scene: &mut Scene) -> Result {
        self.stop_the_thread();
        self.is_due = bake::wants_a_bake(scene);
        self.apply(scene)
    }

    pub fn apply(&self, scene: &mut Scene) -> Result {
        Ok(self.bake.apply(scene)?)
    }

    /// Bakes what is stale, for the bake's file too.
    pub fn ask(&mut self, scene: &Scene) -> Result {
        if !bake::wants_a_bake(scene) {
            return Err("there is nothing to bake; tick `probes` or `capture` in a zone".into());
        }
        self.stop_the_thread();
        (self.is_due, self.is_to_be_kept) = (true, true);
        Ok(())
    }

    pub fn cancel(&mut self) {
        self.stop_the_thread();
        (self.is_due, self.is_to_be_kept) = (false, false);
    }

    fn stop_the_thread(&self) {
        self.running.iter().for_each(|running| running.shared.is_cancelled.store(true, Relaxed));
    }

    /// While it bakes. At 100, the cubes are being drawn.
    pub fn percent(&self) -> Option<u32> {
        let running = self.running.as_ref().filter(|it| !it.shared.is_cancelled.load(Relaxed));
        running.map(|running| running.shared.percent.load(Relaxed)).or(self.is_due.then_some(0))
    }

    /// Call it on every frame. It returns what there is to tell.
    pub fn advance(&mut self, editor: &mut Editor) -> Result<Option<String>> {
        let outcome = self.running.as_ref().and_then(|running| running.job.outcome());
        let ended = outcome.and_then(|outcome| Some((outcome, self.running.take()?.shared)));
        let mut news = None;
        if let Some((outcome, _)) = ended.filter(|(_, shared)| !shared.is_cancelled.load(Relaxed)) {
            self.bake = outcome.inspect_err(|_| self.is_to_be_kept = false)?;
            self.apply(&mut editor.file.scene)?;
            news = self.is_to_be_kept.then(|| "baked; its file is written when you save".into());
        }
        if self.running.is_some() {
            return Ok(news);
        }
        // Until the work is saved, the bake's old file is the one that suits the scene's.
        self.is_to_be_kept &= bake::wants_a_bake(editor.scene());
        let may_keep = self.is_to_be_kept && !editor.has_unsaved_work();
        let is_outdated = || !editor.file.sources.iter().map(|it| &it.text).eq(&self.baked_texts);
        if std::mem::take(&mut self.is_due) || (may_keep && is_outdated()) {
            self.start(editor).inspect_err(|_| self.is_to_be_kept = false)?;
            news = news.filter(|_| !may_keep);
        } else if may_keep {
            news = Some(format!("baked into {}", self.keep()?.display()));
        }
        Ok(news)
    }

    fn keep(&mut self) -> Result<PathBuf> {
        self.is_to_be_kept = false;
        let path = Bake::path_beside(&self.scene);
        match bake::saved(&path) {
            Ok(_) | Err(BakeError::Damaged(_)) => self.bake.save(&path)?,
            Err(error) => {
                return Err(format!("{error}; `zonelight bake --force` replaces it").into());
            }
        }
        Ok(path)
    }

    /// The thread loads a scene of its own from the edited text, so the result suits that text.
    fn start(&mut self, editor: &Editor) -> Result {
        let (sources, path) = (editor.edited_sources()?, self.scene.clone());
        self.baked_texts = sources.iter().map(|source| source.text.clone()).collect();
        let (last, validate) = (self.bake.clone(), self.validate);
        let shared = Arc::new(Shared::default());
        let watched = shared.clone();
        let job = Job::start("bake", self.waker.clone(), move || {
            let mut file = match sources.is_empty() {
                true => SceneFile::load(&path)?,
                false => SceneFile::from_sources(&sources)?,
            };
            let saved = bake::saved(&Bake::path_beside(&path)).ok().flatten();
            let fresh = saved.filter(|saved| bake::stale_zones(saved, &file.scene).is_empty());
            update(fresh.unwrap_or(last), &mut file.scene, validate, &watched)
        })?;
        self.running = Some(Running { job, shared });
        Ok(())
    }
}

/// A capture has a device, which must not be in use as the process ends.
impl Drop for Baker {
    fn drop(&mut self) {
        self.cancel();
        self.running.take().into_iter().for_each(|running| running.job.wait());
    }
}

fn update(mut bake: Bake, scene: &mut Scene, validate: bool, shared: &Shared) -> Result<Bake> {
    let mut watch = |Progress { done, total, .. }| {
        shared.percent.store((100 * done / total) as u32, Relaxed);
        if shared.is_cancelled.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    // One core is left to the window.
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let threads = NonZeroUsize::new(cores - 1).unwrap_or(NonZeroUsize::MIN);
    let options = BakeOptions::default().with_threads(threads).with_progress(&mut watch);
    bake.trace_probes(scene, options)?;
    shared.percent.store(100, Relaxed);
    bake::capture(&mut bake, scene, validate, |_| {})?;
    Ok(bake)
}
