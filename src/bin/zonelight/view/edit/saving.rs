//! Writes an editor's changes to its files, once it has seen that they would load as they are shown.

use std::path::PathBuf;

use zonelight::assets::{Cause, SceneFile, Source};

use super::{Editor, Id};
use crate::{
    Result,
    view::save::{self, Edit, Keys},
};

impl Editor {
    pub fn has_unsaved_work(&self) -> bool {
        !self.unsaved.is_empty()
    }

    /// The scene's files as a save would leave them.
    pub fn edited_sources(&self) -> Result<Vec<Source>> {
        let changed = self.entries.iter().filter(|entry| entry.now != entry.loaded);
        let edits = changed.filter_map(|entry| {
            let [loaded, now] = [&entry.loaded, &entry.now].map(Option::as_ref);
            Some(Edit { home: entry.home.as_ref()?, loaded, now })
        });
        let texts = save::rewrite(&self.loaded_texts, &edits.collect::<Vec<_>>())?;
        let mut sources = self.file.sources.clone();
        sources.iter_mut().zip(texts).for_each(|(source, text)| source.text = text);
        Ok(sources)
    }

    /// Returns the files that it wrote.
    pub fn save(&mut self) -> Result<Vec<PathBuf>> {
        let mut sources = self.edited_sources()?;
        if self.has_unsaved_work() {
            self.try_out(&sources).map_err(|error| format!("nothing is saved: {error}"))?;
        }
        Source::save_all(&mut sources)?;
        let pairs = sources.iter().zip(&self.file.sources);
        let written =
            pairs.filter(|(new, old)| new != old).map(|(new, _)| new.path.clone()).collect();
        self.file.sources = sources;
        self.unsaved.clear();
        self.entries.iter_mut().for_each(|entry| entry.saved.clone_from(&entry.now));
        Ok(written)
    }

    /// A scene takes some things that no file can say, such as `to_distance` with no boundary.
    fn try_out(&self, sources: &[Source]) -> Result {
        let loaded = match SceneFile::from_sources(sources) {
            // A model that is being exported must not keep the edits from being saved.
            Err(error) if matches!(error.cause(), Cause::Referenced(_)) => return Ok(()),
            loaded => Self::new(loaded?)?,
        };
        match self.first_difference(&loaded) {
            Some(label) => {
                Err(format!("the files have no way to give {label} as it is shown").into())
            }
            None => Ok(()),
        }
    }

    /// The label of a thing of the scene's own files that the two do not have alike.
    pub fn first_difference(&self, other: &Self) -> Option<String> {
        let (ours, theirs) = (self.in_file_order(), other.in_file_order());
        let keys = |editor: &Self, id: Option<&Id>| editor.get(*id?).map(Keys::of);
        let differs =
            |&index: &usize| keys(self, ours.get(index)) != keys(other, theirs.get(index));
        let index = (0..ours.len().max(theirs.len())).find(differs)?;
        Some(ours.get(index).map_or_else(|| other.label(theirs[index]), |&id| self.label(id)))
    }

    fn in_file_order(&self) -> Vec<Id> {
        let place = |id: Id| {
            let (home, thing) = (self.entries[id.0].home.as_ref()?, self.get(id)?);
            Some((thing.kind(), home.list_order(), id))
        };
        let mut places: Vec<_> = (0..self.entries.len()).map(Id).filter_map(place).collect();
        places.sort();
        places.into_iter().map(|(.., id)| id).collect()
    }

    /// Of the things that models bring, and that have been edited.
    pub fn labels_beyond_saving(&self) -> Vec<String> {
        let edited = self.entries.iter().filter(|it| it.home.is_none() && it.now != it.loaded);
        edited.map(|entry| entry.slot.label(self.scene())).collect()
    }

    /// Whether `other` has been loaded from the text that this was last loaded from or saved as.
    pub fn has_the_text_of(&self, other: &Self) -> bool {
        self.file.sources == other.file.sources
    }
}
