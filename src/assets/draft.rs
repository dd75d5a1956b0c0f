//! Writes a file whole, or not at all.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use super::{
    error::{AssetError, Fault, Result},
    loader::check_regular,
};

/// A hidden file that is deleted unless it replaces the target.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
    /// As the caller wrote it, for messages.
    path: PathBuf,
}

impl Draft {
    pub fn beside(path: &Path) -> std::result::Result<Self, AssetError> {
        Self::open(path).map_err(|fault| fault.in_file(path))
    }

    fn open(path: &Path) -> Result<Self> {
        // A link is followed, not replaced.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let old = fs::metadata(&target).ok();
        if let Some(old) = &old {
            check_regular(old)?;
            File::options().write(true).open(&target)?;
        }
        let folder = target.parent().unwrap_or(&target);
        // Made as any new file is, since a temporary file would be readable by its owner alone.
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, target, path: path.to_owned() })
    }

    pub fn commit(self, bytes: &[u8]) -> std::result::Result<(), AssetError> {
        self.filled(bytes)?.replace_target()
    }

    /// The first half of a commit, which leaves the target alone.
    pub fn filled(self, bytes: &[u8]) -> std::result::Result<Self, AssetError> {
        let mut file = self.file.as_file();
        let written = file.write_all(bytes).and_then(|()| file.sync_all());
        written.map_err(|error| Fault::from(error).in_file(&self.path))?;
        Ok(self)
    }

    pub fn replace_target(self) -> std::result::Result<(), AssetError> {
        let renamed = self.file.persist(self.target).map_err(io::Error::from);
        renamed.map(drop).map_err(|error| Fault::from(error).in_file(&self.path))
    }
}
