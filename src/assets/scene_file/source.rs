//! A scene file's text, for a program that edits it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::assets::{
    document::decode_text,
    draft::Draft,
    error::{AssetError, Cause, Result},
    limits,
    loader::{Loader, check_length},
};

/// One of the files of text that a scene was read from. Change its `text`, and then
/// [save](Self::save_all) it or [load](super::SceneFile::from_sources) it as it stands.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Source {
    /// As it was opened.
    pub path: PathBuf,
    /// With no byte order mark.
    pub text: String,
    /// What the file held when it was last read or saved.
    stored: Vec<u8>,
}

impl Source {
    pub(super) fn load(loader: &mut Loader, path: &Path) -> std::result::Result<Self, AssetError> {
        loader.load(path, limits::SCENE_FILE_BYTES, |_, stored| {
            Ok(Self { path: path.to_owned(), text: decode_text(&stored)?.into_owned(), stored })
        })
    }

    /// Writes each one whose text has changed, in the encoding that it had. If any of those cannot
    /// be written, or [is no longer as it was read](Cause::Changed), none is.
    pub fn save_all(sources: &mut [Self]) -> std::result::Result<(), AssetError> {
        let mut drafts = Vec::new();
        for source in sources {
            let bytes = source.encoded();
            if bytes != source.stored {
                let draft = Draft::beside(&source.path)?.filled(&bytes)?;
                drafts.push((source, draft, bytes));
            }
        }
        // After the slow part, so that as little as can be lies between the check and the rename.
        for (source, _, bytes) in &drafts {
            source.check_before_saving(bytes).map_err(|fault| fault.in_file(&source.path))?;
        }
        for (source, draft, bytes) in drafts {
            draft.replace_target()?;
            source.stored = bytes;
        }
        Ok(())
    }

    fn check_before_saving(&self, bytes: &[u8]) -> Result {
        check_length("the text", bytes.len() as u64, limits::SCENE_FILE_BYTES)?;
        let is_as_long = fs::metadata(&self.path)?.len() == self.stored.len() as u64;
        match is_as_long && fs::read(&self.path)? == self.stored {
            true => Ok(()),
            false => Err(Cause::Changed.into()),
        }
    }

    fn encoded(&self) -> Vec<u8> {
        let (encoding, mark) = Encoding::for_bom(&self.stored).unwrap_or((UTF_8, 0));
        let mut bytes = self.stored[..mark].to_vec();
        if encoding == UTF_16LE {
            bytes.extend(self.text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if encoding == UTF_16BE {
            bytes.extend(self.text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend(self.text.bytes());
        }
        bytes
    }
}
