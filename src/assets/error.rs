//! Why a file could not be loaded or saved.

use std::{
    fmt::{self, Display},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::SceneError;

/// A file that could not be loaded or saved. It displays as one whole message:
///
/// ```text
/// cellar.toml:12: zone[0].mask_strength is 2.0, but must be from 0 to 1
/// ```
#[derive(Debug)]
pub struct AssetError {
    file: PathBuf,
    fault: Fault,
}

impl AssetError {
    /// The file that was being read or written.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line in that file, from 1, where it is known.
    pub fn line(&self) -> Option<u32> {
        self.fault.0.place.line
    }

    /// The key in that file, such as `zone[0].fog.end` or `accessors[3].count`.
    pub fn key(&self) -> Option<&str> {
        self.fault.0.key.as_deref()
    }

    /// What was wrong.
    pub fn cause(&self) -> &Cause {
        &self.fault.0.cause
    }

    /// The end of the chain of [`Cause::Referenced`]: the error in the file that is at fault.
    pub fn innermost(&self) -> &Self {
        match self.cause() {
            Cause::Referenced(error) => error.innermost(),
            _ => self,
        }
    }
}

impl Display for AssetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some(line) = self.line() {
            write!(f, ":{line}")?;
        }
        match self.key() {
            Some(key) if self.cause().is_predicate() => write!(f, ": {key} {}", self.cause()),
            Some(key) => write!(f, ": {key}: {}", self.cause()),
            None => write!(f, ": {}", self.cause()),
        }
    }
}

impl std::error::Error for AssetError {}

/// What was wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// It could not be read or written, or is not a regular file.
    #[error("{0}")]
    Io(io::Error),
    /// It breaks its format's rules: it is cut short, damaged or inconsistent.
    #[error("{0}")]
    Malformed(String),
    /// It needs a format, version or extension that this library does not read.
    #[error("{0}")]
    Unsupported(String),
    /// It passes one of the [`limits`](super::limits).
    #[error("{0}")]
    TooLarge(String),
    /// The key means nothing where it stands.
    #[error("is not a known key; the nearest is `{nearest}`")]
    #[non_exhaustive]
    UnknownKey {
        /// The known key that is spelled most like it.
        nearest: &'static str,
    },
    /// The key has no default, and is left out.
    #[error("is required")]
    MissingKey,
    /// The key's value has the wrong type, or is out of range.
    #[error("is {value}, but must be {allowed}")]
    #[non_exhaustive]
    Invalid {
        /// The value that was given.
        value: String,
        /// What would be accepted.
        allowed: String,
    },
    /// The scene had no room for what the file holds.
    #[error("{0}")]
    Scene(SceneError),
    /// It has been changed since it was read, so saving would lose that change.
    #[error("this file was changed outside since it was read, so nothing is saved")]
    Changed,
    /// The key names another file, which has this error.
    #[error("{0}")]
    Referenced(AssetError),
}

impl Cause {
    /// Whether its message reads on from the key as one sentence.
    fn is_predicate(&self) -> bool {
        matches!(self, Self::UnknownKey { .. } | Self::MissingKey | Self::Invalid { .. })
    }
}

pub(super) type Result<T = ()> = std::result::Result<T, Fault>;

/// Where a value is written.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Place {
    /// An included scene file. `None` is the file that is being loaded.
    pub file: Option<Arc<PathBuf>>,
    /// From 1. JSON has none.
    pub line: Option<u32>,
}

/// An error that does not yet know its file, so cannot leave this module without one.
#[derive(Debug)]
pub(super) struct Fault(Box<Detail>);

#[derive(Debug)]
struct Detail {
    place: Place,
    key: Option<String>,
    /// Whether `key` starts at the document's root, and not at some table within it.
    located: bool,
    cause: Cause,
}

impl Fault {
    pub fn malformed(message: impl Display) -> Self {
        Cause::Malformed(message.to_string()).into()
    }

    pub fn unsupported(message: impl Display) -> Self {
        Cause::Unsupported(message.to_string()).into()
    }

    /// For what a build without the `codecs` feature cannot decode.
    pub fn needs_codecs(what: impl Display) -> Self {
        Self::unsupported(format_args!("{what} needs zonelight's cargo feature `codecs`"))
    }

    pub fn invalid(key: &str, value: impl Display, allowed: impl Display) -> Self {
        let cause = Cause::Invalid { value: value.to_string(), allowed: allowed.to_string() };
        Self::from(cause).with_key(key)
    }

    /// Names a key within the table that the fault will be located in.
    pub fn with_key(mut self, key: impl Into<String>) -> Self {
        self.0.key = Some(key.into());
        self
    }

    pub fn with_line(mut self, line: Option<u32>) -> Self {
        self.0.place.line = line;
        self
    }

    /// Locates it in the table at `path`, unless a table further in already has.
    pub fn located(mut self, path: &str, place_of: impl FnOnce(&str) -> Place) -> Self {
        let detail = &mut *self.0;
        if !std::mem::replace(&mut detail.located, true) {
            let key = detail.key.as_deref().unwrap_or_default();
            detail.place = place_of(key);
            detail.key = Some(join_keys(path, key)).filter(|key| !key.is_empty());
        }
        self
    }

    pub fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }

    pub fn unknown_key(&self) -> Option<&str> {
        self.key().filter(|_| matches!(self.0.cause, Cause::UnknownKey { .. }))
    }

    /// Says whose outline is at fault, if one is. A name is quicker to find than an index.
    pub fn naming(mut self, name: Option<String>) -> Self {
        let is_of_outline = self.key().is_some_and(|key| key.ends_with("points"));
        if let (true, Some(name), Cause::Invalid { value, .. }) =
            (is_of_outline, name, &mut self.0.cause)
        {
            *value = format!("{value} in \"{name}\"");
        }
        self
    }

    /// Unless it lies in a file that this one includes.
    pub fn in_file(self, file: &Path) -> AssetError {
        let file = self.0.place.file.as_deref().map_or(file, PathBuf::as_path);
        AssetError { file: file.to_owned(), fault: self }
    }
}

/// `outer.inner`, where either may be empty.
pub(super) fn join_keys(outer: &str, inner: &str) -> String {
    let dot = if outer.is_empty() || inner.is_empty() { "" } else { "." };
    [outer, dot, inner].concat()
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self(Box::new(Detail { place: Place::default(), key: None, located: false, cause }))
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Cause::Io(error).into()
    }
}

impl From<SceneError> for Fault {
    fn from(error: SceneError) -> Self {
        match error {
            SceneError::Invalid { field, value, allowed } => Self::invalid(field, value, allowed),
            other => Cause::Scene(other).into(),
        }
    }
}

impl From<AssetError> for Fault {
    fn from(error: AssetError) -> Self {
        Cause::Referenced(error).into()
    }
}
