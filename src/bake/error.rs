//! Why a bake could not be made, read or saved.

use std::{io, path::PathBuf};

use super::file::VERSION;
use crate::{assets::AssetError, error::RenderError, scene::SceneError};

/// A failure to make, read or save a [`Bake`](super::Bake).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BakeError {
    /// The file could not be read. It may be missing.
    #[error("{}: {cause}", file.display())]
    #[non_exhaustive]
    Unreadable {
        /// As it was given.
        file: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file is of another kind.
    #[error("{}: this is not a zonelight bake file", .0.display())]
    Foreign(PathBuf),
    /// The file was cut short or changed.
    #[error("{}: this bake file is damaged: it was cut short, or altered", .0.display())]
    Damaged(PathBuf),
    /// A later zonelight wrote the file.
    #[error(
        "{}: this bake file is of version {version}, which needs a newer zonelight; \
         this one reads version {VERSION}",
        file.display()
    )]
    #[non_exhaustive]
    Newer {
        /// As it was given.
        file: PathBuf,
        /// The file's.
        version: u32,
    },
    /// The file could not be written. An old one is as it was.
    #[error(transparent)]
    Unwritable(#[from] AssetError),
    /// The scene refused what was baked.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// A capture could not be drawn.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// The progress callback asked to stop. The zones that were finished are kept.
    #[error("the bake was cancelled")]
    Cancelled,
}
