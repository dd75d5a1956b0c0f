//! What to draw of a scene, to a window or a picture.

use super::Overlay;
use crate::{
    error::Result,
    layout::DebugView,
    scene::{Camera, check},
};

/// What to draw of a scene.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Shot<'a> {
    /// What it sees.
    pub camera: Camera,
    /// What to show.
    pub debug_view: DebugView,
    /// Draws the scene at this share of the size, above 0 and up to 1, and stretches it.
    pub scale: f32,
    /// Drawn over it.
    pub overlay: Option<&'a Overlay>,
    /// As [`Frame::upload_budget`](field@crate::Frame::upload_budget).
    pub upload_budget: Option<u64>,
}

impl<'a> Shot<'a> {
    /// The finished picture, at full size.
    pub fn new(camera: Camera) -> Self {
        Self {
            camera,
            debug_view: DebugView::Final,
            scale: 1.0,
            overlay: None,
            upload_budget: None,
        }
    }

    /// Sets [`debug_view`](field@Self::debug_view).
    #[must_use]
    pub fn with_debug_view(self, debug_view: DebugView) -> Self {
        Self { debug_view, ..self }
    }

    /// Sets [`scale`](field@Self::scale).
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets [`overlay`](field@Self::overlay).
    #[must_use]
    pub fn with_overlay(self, overlay: &'a Overlay) -> Self {
        Self { overlay: Some(overlay), ..self }
    }

    /// Sets [`upload_budget`](field@Self::upload_budget).
    #[must_use]
    pub fn with_upload_budget(self, bytes: u64) -> Self {
        Self { upload_budget: Some(bytes), ..self }
    }

    pub(super) fn check(&self) -> Result {
        self.camera.check()?;
        Ok(check::that(
            self.scale > 0.0 && self.scale <= 1.0,
            "scale",
            self.scale,
            "above 0, and at most 1",
        )?)
    }
}
