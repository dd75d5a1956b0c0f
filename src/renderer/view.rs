//! One camera, and where its picture goes.

use ash::vk;

use super::HostDraws;
use crate::{
    atmosphere::{check_view_masks, checked_projection},
    error::Result,
    gpu::{Context, aspect_of},
    host::{Borrowed, HostImage},
    layout::{DebugView, output::OutputEncoding},
    scene::{Camera, Scene, check},
};

/// One camera's picture. Where views share an image, each one's `before` is the last one's `after`.
#[non_exhaustive]
pub struct View<'a> {
    /// What it sees.
    pub camera: Camera,
    /// Where the picture goes; it needs `COLOR_ATTACHMENT` usage. An sRGB or UNORM format gets
    /// dithered sRGB, and a float format gets linear light.
    pub target: HostImage,
    /// Where the opaque surfaces' depth goes, as the camera's projection gives it. It needs
    /// `DEPTH_STENCIL_ATTACHMENT` usage, and a rectangle of the target's size.
    pub depth: Option<HostImage>,
    /// What to show.
    pub debug_view: DebugView,
    /// The host's own geometry.
    pub host_draws: Option<&'a mut dyn HostDraws>,
}

impl<'a> View<'a> {
    /// The finished picture, and nothing else.
    pub fn new(camera: Camera, target: HostImage) -> Self {
        Self { camera, target, depth: None, debug_view: DebugView::Final, host_draws: None }
    }

    /// Sets [`depth`](field@Self::depth).
    #[must_use]
    pub fn with_depth(self, depth: HostImage) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Sets [`debug_view`](field@Self::debug_view).
    #[must_use]
    pub fn with_debug_view(self, debug_view: DebugView) -> Self {
        Self { debug_view, ..self }
    }

    /// Sets [`host_draws`](field@Self::host_draws).
    #[must_use]
    pub fn with_host_draws(self, host_draws: &'a mut dyn HostDraws) -> Self {
        Self { host_draws: Some(host_draws), ..self }
    }

    pub(super) fn check(&self, gpu: &Context, scene: &Scene) -> Result {
        let size = Borrowed::new("target", self.target)?.host.rect.size;
        OutputEncoding::for_format(self.target.format)?;
        checked_projection(gpu, &self.camera, size)?;
        check_view_masks(scene, self.camera.view_mask)?;
        let Some(depth) = self.depth else { return Ok(()) };
        let rect = Borrowed::new("depth", depth)?.host.rect;
        check::that(
            rect.size == size,
            "depth",
            rect,
            format_args!("of the target's size, {size}"),
        )?;
        Ok(check::that(
            aspect_of(depth.format).contains(vk::ImageAspectFlags::DEPTH),
            "depth",
            depth.format,
            "of a depth format",
        )?)
    }
}
