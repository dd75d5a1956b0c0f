//! An atmosphere whose frame and view last from one call to the next.
//!
//! In Rust a view borrows its frame, and that borrows the atmosphere and the scene. C has no
//! lifetimes, so this keeps those rules as it runs: nothing is touched while it is borrowed.

use aliasable::boxed::{AliasableBox, UniqueBox};
use zonelight::{Atmosphere, AtmosphereFrame, AtmosphereView, Frame, RenderError};

use super::types::*;
use crate::{boundary::handles::Reading, prelude::*, scene::HeldScene};

/// The fields are in the order in which they must be dropped. Those that are borrowed are boxed, so
/// that they stay where they are.
pub(super) struct Recording {
    view: Option<AtmosphereView<'static>>,
    frame: AliasableBox<Option<AtmosphereFrame<'static>>>,
    /// Held exactly while a frame is open, so that the scene cannot change or go.
    scene: Option<Reading<HeldScene>>,
    atmosphere: AliasableBox<Atmosphere>,
    /// The open frame's, which cannot be asked while it has a view.
    classifications: Option<VkDescriptorBufferInfo>,
}

// SAFETY: the frame and the view borrow only the scene, which is `Sync`, and the atmosphere, which
// is `Send` and goes with them.
unsafe impl Send for Recording {}

impl Recording {
    pub fn new(atmosphere: Atmosphere) -> Self {
        Self {
            view: None,
            frame: AliasableBox::from_unique(UniqueBox::new(None)),
            scene: None,
            atmosphere: AliasableBox::from_unique(UniqueBox::new(atmosphere)),
            classifications: None,
        }
    }

    /// The atmosphere, if no frame has it.
    pub fn idle(&mut self) -> Result<&mut Atmosphere> {
        if self.scene.is_some() {
            let message = "this atmosphere has an open frame; finish or abandon it first";
            return Err(Error::new(ZlStatus::ZL_ERROR_BUSY, message));
        }
        Ok(&mut self.atmosphere)
    }

    pub unsafe fn begin(&mut self, frame: &Frame, scene: Reading<HeldScene>) -> Result {
        let atmosphere = &mut *std::ptr::from_mut(self.idle()?);
        let frame = atmosphere.begin(frame, &*std::ptr::from_ref(&**scene))?;
        self.classifications = frame.classifications();
        *self.frame = Some(frame);
        self.scene = Some(scene);
        Ok(())
    }

    /// Ends the last view, and keeps the one that `start` gives.
    pub fn start_view(
        &mut self,
        start: impl for<'a> FnOnce(
            &'a mut AtmosphereFrame<'static>,
        ) -> std::result::Result<AtmosphereView<'a>, RenderError>,
    ) -> Result<&AtmosphereView<'static>> {
        self.view = None;
        let frame = self.frame.as_mut().as_mut().ok_or_else(no_frame)?;
        // SAFETY: the frame is boxed, and the view is dropped before the frame is next touched.
        let frame = unsafe { &mut *std::ptr::from_mut(frame) };
        Ok(self.view.insert(start(frame)?))
    }

    pub fn view(&mut self) -> Result<&mut AtmosphereView<'static>> {
        self.view.as_mut().ok_or_else(|| Error::invalid("this atmosphere has no view started"))
    }

    pub fn finish(&mut self) -> Result {
        self.view = None;
        self.frame.take().ok_or_else(no_frame)?.finish();
        self.scene = None;
        Ok(())
    }

    pub fn abandon(&mut self) {
        self.view = None;
        *self.frame = None;
        self.scene = None;
        self.atmosphere.abandon();
    }

    pub fn classifications(&self) -> Option<VkDescriptorBufferInfo> {
        match self.scene {
            Some(_) => self.classifications,
            None => self.atmosphere.classifications(),
        }
    }
}

fn no_frame() -> Error {
    Error::invalid("this atmosphere has no open frame")
}
