//! Reads files, and keeps the accounts of one load: its files, warnings and memory.

use std::{
    collections::BTreeSet,
    fmt::Display,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{
    error::{AssetError, Cause, Result},
    limits,
};

#[derive(Debug, Default)]
pub struct Loader {
    pub files: BTreeSet<PathBuf>,
    pub warnings: Vec<String>,
    warned: BTreeSet<String>,
    spent_bytes: u64,
}

impl Loader {
    /// Reads a file of at most `most_bytes` and hands it to `decode`, whose faults are the file's.
    pub fn load<T>(
        &mut self,
        path: &Path,
        most_bytes: u64,
        decode: impl FnOnce(&mut Self, Vec<u8>) -> Result<T>,
    ) -> std::result::Result<T, AssetError> {
        let loaded = self.read(path, most_bytes).and_then(|bytes| decode(self, bytes));
        loaded.map_err(|fault| fault.in_file(path))
    }

    fn read(&mut self, path: &Path, most_bytes: u64) -> Result<Vec<u8>> {
        // Asked before opening, since opening a pipe waits for its writer.
        let metadata = fs::metadata(path)?;
        check_regular(&metadata)?;
        let length = metadata.len();
        check_length("the file", length, most_bytes)?;
        self.spend(length)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length as usize).map_err(io::Error::from)?;
        File::open(path)?.take(length).read_to_end(&mut bytes)?;
        self.files.insert(path.to_owned());
        Ok(bytes)
    }

    /// Counts memory that is about to be taken, so that a small file cannot ask for all there is.
    pub fn spend(&mut self, bytes: u64) -> Result {
        self.spent_bytes = self.spent_bytes.saturating_add(bytes);
        check_length("what is to be loaded", self.spent_bytes, limits::LOAD_BYTES)
    }

    /// Says, once, what was left out of `file`.
    pub fn warn(&mut self, file: &Path, message: impl Display) {
        self.warn_once(format!("{}: {message}", file.display()));
    }

    /// Says, once, that an error was passed over, and what follows from that.
    pub fn warn_of(&mut self, error: AssetError, consequence: impl Display) {
        // Mending or making the file at fault changes the result, so it is one to watch.
        if let Cause::Referenced(inner) = error.cause() {
            self.files.insert(inner.innermost().file().to_owned());
        }
        self.warn_once(format!("{error}; {consequence}"));
    }

    fn warn_once(&mut self, warning: String) {
        if self.warned.insert(warning.clone()) {
            self.warnings.push(warning);
        }
    }
}

pub fn check_regular(metadata: &fs::Metadata) -> io::Result<()> {
    if metadata.is_dir() {
        Err(io::Error::new(io::ErrorKind::IsADirectory, "this is a folder, not a file"))
    } else if metadata.is_file() {
        Ok(())
    } else {
        Err(io::Error::new(io::ErrorKind::InvalidInput, "this is not a regular file"))
    }
}

pub fn check_length(what: &str, bytes: u64, most_bytes: u64) -> Result {
    if bytes <= most_bytes {
        return Ok(());
    }
    let (size, limit) = (bytes.div_ceil(1 << 20), most_bytes >> 20);
    Err(Cause::TooLarge(format!("{what} takes {size} MiB, past the limit of {limit} MiB")).into())
}

/// A path's extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
