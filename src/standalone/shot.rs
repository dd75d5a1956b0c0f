//! What to draw of a scene, to a window or a picture.

use glam::UVec2;

use super::Overlay;
use crate::{
    error::Result,
    layout::DebugView,
    scene::{Camera, Rect, check},
};

pub(super) const MOST_PANES: usize = 4;

/// What to draw of a scene.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Shot<'a> {
    /// What it sees.
    pub camera: Camera,
    /// Up to three more cameras, for a split screen. Two pictures stand side by side, and any
    /// more go under those.
    pub split: &'a [Camera],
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
            split: &[],
            debug_view: DebugView::Final,
            scale: 1.0,
            overlay: None,
            upload_budget: None,
        }
    }

    /// Sets [`split`](field@Self::split).
    #[must_use]
    pub fn with_split(self, split: &'a [Camera]) -> Self {
        Self { split, ..self }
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

    /// Each camera, and its part of a picture of `size` pixels. One with no room is left out.
    pub fn panes(&self, size: impl Into<UVec2>) -> impl Iterator<Item = (Camera, Rect)> {
        let size = size.into();
        let count = 1 + self.split.len() as u32;
        let cameras = std::iter::once(self.camera).chain(self.split.iter().copied());
        let panes = (0..).zip(cameras).map(move |(number, camera): (u32, _)| {
            let cell = UVec2::new(number % 2, number / 2);
            let cells = UVec2::new((count - 2 * cell.y).min(2), count.div_ceil(2));
            let [first, end] = [cell, cell + 1].map(|corner| size * corner / cells);
            (camera, Rect::new(first, end - first))
        });
        panes.filter(|(_, rect)| rect.area() > 0)
    }

    pub(super) fn check(&self) -> Result {
        self.camera.check()?;
        self.split.iter().try_for_each(Camera::check)?;
        let cameras = format_args!("{} cameras", self.split.len());
        check::that(self.split.len() < MOST_PANES, "split", cameras, "at most 3")?;
        Ok(check::that(
            self.scale > 0.0 && self.scale <= 1.0,
            "scale",
            self.scale,
            "above 0, and at most 1",
        )?)
    }
}
