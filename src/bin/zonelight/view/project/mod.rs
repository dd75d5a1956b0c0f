//! The open scene and its files: reloading, saving and baking, with no edit lost on either side.

mod starter;
#[cfg(test)]
mod tests;

use std::{
    fs::File,
    io::{ErrorKind, Write},
    mem,
    path::{Path, PathBuf},
    sync::mpsc::Receiver,
    task::Waker,
};

use zonelight::{
    Camera,
    assets::{AssetError, Cause, SceneFile},
    glam::Vec3,
};

use super::{
    baker::Baker,
    edit::Editor,
    fitter::Fitter,
    messages::Messages,
    watch::{self, Reload},
};
use crate::Result;

pub struct Project {
    pub editor: Editor,
    pub baker: Baker,
    pub fitter: Fitter,
    pub messages: Messages,
    /// Counts the scenes that have been shown. Handles of one mean nothing in the next.
    pub generation: u32,
    /// Whether a file has changed outside while there was unsaved work.
    pub is_behind: bool,
    /// Whether the last save failed.
    was_refused: bool,
    path: PathBuf,
    validate: bool,
    waker: Waker,
    reloads: Receiver<Reload>,
    /// What the files hold, while it is behind them.
    waiting: Option<Editor>,
    /// The last scene that was drawn, until a reloaded one has been.
    last_good: Option<Editor>,
}

impl Project {
    pub fn open(path: &Path, validate: bool, waker: Waker) -> Result<Self> {
        let mut editor = Editor::new(crate::load(path)?)?;
        let mut baker = Baker::new(path, validate, waker.clone());
        baker.adopt(&mut editor.file.scene)?;
        let mut messages = Messages::default();
        messages.warnings.clone_from(&editor.file.warnings);
        Ok(Self {
            reloads: watch::start(path, &editor.file, waker.clone())?,
            editor,
            baker,
            fitter: Fitter::default(),
            messages,
            waker,
            generation: 0,
            is_behind: false,
            was_refused: false,
            path: path.to_owned(),
            validate,
            waiting: None,
            last_good: None,
        })
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Runs `action`, and shows why if it is refused.
    pub fn attempt(&mut self, action: impl FnOnce(&mut Self) -> Result) {
        if let Err(error) = action(self) {
            self.messages.refuse(error);
        }
    }

    /// Takes in what the other threads have finished.
    pub fn advance(&mut self) {
        while let Ok(Reload { file, is_of_text_alone }) = self.reloads.try_recv() {
            if let Err(error) = self.receive(file, is_of_text_alone) {
                self.messages.broken(error);
            }
        }
        if !self.editor.has_unsaved_work() {
            self.attempt(Self::catch_up);
        }
        self.was_refused &= self.editor.has_unsaved_work();
        let news = self.fitter.advance(&mut self.editor);
        self.messages.report(news);
        self.advance_the_bake();
    }

    fn advance_the_bake(&mut self) {
        let news = self.baker.advance(&mut self.editor);
        self.messages.report(news);
    }

    fn receive(
        &mut self,
        file: std::result::Result<SceneFile, AssetError>,
        is_of_text_alone: bool,
    ) -> Result {
        self.waiting = None;
        let file = file?;
        // An editor that writes in place empties the file first, and may stall there.
        if file.is_blank() && file.sources != self.editor.file.sources {
            return Err(file.warnings.join("\n").into());
        }
        let loaded = Editor::new(file)?;
        let is_the_same = loaded.has_the_text_of(&self.editor);
        if is_of_text_alone && is_the_same && !self.is_behind && !self.messages.is_broken() {
            // Its own save. Keeping the scene keeps what there is to undo.
            self.messages.warn_of(loaded.file.warnings);
        } else {
            self.is_behind = true;
            self.waiting = Some(loaded);
            self.messages.mended();
        }
        Ok(())
    }

    pub fn can_catch_up(&self) -> bool {
        self.waiting.is_some()
    }

    /// Shows what the files now hold, in place of any unsaved work.
    pub fn catch_up(&mut self) -> Result {
        let Some(editor) = self.waiting.take() else { return Ok(()) };
        self.is_behind = false;
        self.messages.warn_of(editor.file.warnings.clone());
        self.messages.note("reloaded");
        let old = self.show(editor);
        self.last_good.get_or_insert(old);
        self.baker.adopt(&mut self.editor.file.scene)
    }

    /// Returns the one that it replaces.
    fn show(&mut self, mut editor: Editor) -> Editor {
        editor.follow(&self.editor);
        self.generation += 1;
        self.fitter = Fitter::default();
        mem::replace(&mut self.editor, editor)
    }

    pub fn has_been_drawn(&mut self) {
        self.last_good = None;
    }

    /// Goes back to the scene before a reloaded one that cannot be drawn, if there is one.
    pub fn fall_back(&mut self) -> bool {
        self.last_good.take().map(|editor| self.show(editor)).is_some()
    }

    /// Starts to fit a zone to the room that holds `point`, or with none, to every room.
    pub fn fit(&mut self, point: Option<Vec3>) -> Result {
        self.fitter.start(self.editor.scene(), point, self.waker.clone())
    }

    pub fn undo(&mut self) -> Result {
        self.editor.undo()?;
        self.baker.apply(&mut self.editor.file.scene)
    }

    pub fn redo(&mut self) -> Result {
        self.editor.redo()?;
        self.baker.apply(&mut self.editor.file.scene)
    }

    pub fn save(&mut self) -> Result {
        if !self.editor.has_scene_file() {
            return Err("a glTF file is never written; start a scene file first".into());
        }
        let saved = self.editor.save();
        self.was_refused = saved.is_err();
        let written = saved.inspect_err(|error| {
            let cause = error.downcast_ref::<AssetError>().map(AssetError::cause);
            self.is_behind |= matches!(cause, Some(Cause::Changed));
        })?;
        // What was waiting lacks this save. The watcher will bring both.
        self.waiting
            .take_if(|waiting| !written.is_empty() && !waiting.has_the_text_of(&self.editor));
        match &written[..] {
            [] => self.messages.note("the files are up to date"),
            written => self.messages.note(format_args!("saved {}", listed(written))),
        }
        self.advance_the_bake();
        match self.editor.labels_beyond_saving().join(", ") {
            labels if labels.is_empty() => Ok(()),
            labels => Err(format!("saved, but for what belongs to a glTF model: {labels}").into()),
        }
    }

    /// Whether there is unsaved work that a plain save may not keep.
    pub fn is_stuck(&self) -> bool {
        (self.is_behind || self.was_refused) && self.editor.has_unsaved_work()
    }

    pub fn has_work_to_lose(&self) -> bool {
        self.editor.has_unsaved_work() || self.baker.is_to_be_kept
    }

    /// Writes each edited file under a new name beside it.
    pub fn save_a_copy(&mut self) -> Result {
        let (edited, mut names) = (self.editor.edited_sources()?, Vec::new());
        for (source, stored) in edited.iter().zip(&self.editor.file.sources) {
            if source.text != stored.text {
                let path = write_new(&source.path.with_extension("mine.toml"), &source.text)?;
                names.push(path);
            }
        }
        self.messages.note(format_args!("your edits are in {}", listed(&names)));
        Ok(())
    }

    /// For a glTF file that was opened alone: writes a scene file that places it, and opens that.
    pub fn start_a_scene_file(&mut self, camera: &Camera) -> Result {
        let path =
            write_new(&self.path.with_extension("toml"), &starter::text(&self.name(), camera))?;
        starter::light_as_when_alone(&path, &self.path)?;
        let opened = Self::open(&path, self.validate, self.waker.clone())?;
        *self = Self { generation: self.generation + 1, ..opened };
        self.messages.note(format_args!("started {}", path.display()));
        Ok(())
    }
}

fn listed(paths: &[PathBuf]) -> String {
    let names = paths.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy());
    names.collect::<Vec<_>>().join(" and ")
}

/// If `path` is taken, a number goes before its extension.
fn write_new(path: &Path, text: &str) -> Result<PathBuf> {
    let mut tried = path.to_owned();
    for number in 2.. {
        match File::create_new(&tried).and_then(|mut file| file.write_all(text.as_bytes())) {
            Ok(()) => break,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                tried = path.with_extension(format!("{number}.toml"));
            }
            Err(error) => return Err(format!("{}: {error}", tried.display()).into()),
        }
    }
    Ok(tried)
}
