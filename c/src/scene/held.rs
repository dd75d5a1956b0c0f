//! What a `ZlScene` stands for.

use std::{ffi::CString, ops::Deref};

use zonelight::{Camera, Scene, SceneCopy, glam::Affine3A};

use super::loans::Loans;
use crate::prelude::*;

/// A scene, with what C needs kept beside it.
pub struct HeldScene {
    contents: Contents,
    pub(super) loans: Loans,
    /// Of the file that it was loaded from.
    pub(crate) camera: Camera,
    /// Likewise.
    pub(crate) warnings: CString,
    /// Room in which to convert a pose.
    pub(super) joints: Vec<Affine3A>,
}

#[allow(clippy::large_enum_variant, reason = "both are large, and a held scene is boxed")]
enum Contents {
    Original(Scene),
    Copy { copy: SceneCopy, original: ZlScene },
}

impl HeldScene {
    pub(crate) fn new(scene: Scene) -> Self {
        Self::holding(Contents::Original(scene))
    }

    pub(super) fn copy_of(original: ZlScene) -> Result<Self> {
        let held = original.read()?;
        let contents = Contents::Copy { copy: SceneCopy::new(&held), original };
        Ok(Self { camera: held.camera, ..Self::holding(contents) })
    }

    fn holding(contents: Contents) -> Self {
        Self {
            contents,
            loans: Loans::default(),
            camera: Camera::default(),
            warnings: CString::default(),
            joints: Vec::new(),
        }
    }

    pub(crate) fn edit(&mut self) -> Result<&mut Scene> {
        match &mut self.contents {
            Contents::Original(scene) => Ok(scene),
            Contents::Copy { .. } => Err(Error::invalid("this scene is a copy; edit its original")),
        }
    }

    pub(super) fn update_copy(&mut self) -> Result {
        match &mut self.contents {
            Contents::Original(_) => Err(Error::invalid("this scene is not a copy")),
            Contents::Copy { copy, original } => {
                let original = original.read().map_err(|error| error.within("its original"))?;
                Ok(copy.update(&original)?)
            }
        }
    }
}

impl Deref for HeldScene {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        match &self.contents {
            Contents::Original(scene) => scene,
            Contents::Copy { copy, .. } => copy,
        }
    }
}
