//! One camera, and where its picture goes.

use ash::vk;

use super::{HostDraws, exports};
use crate::{
    atmosphere::{check_view_masks, checked_projection},
    error::Result,
    gpu::{Context, aspect_of},
    host::{Borrowed, HostImage},
    layout::{DebugView, output::OutputEncoding},
    scene::{Camera, Scene, check},
};

/// Levels.
const MOST_MIP_BIAS: f32 = 8.0;

/// One camera's picture. Where views share an image, each one's `before` is the last one's `after`.
///
/// Each of its images has a rectangle of the target's size. All but `depth` need `COLOR_ATTACHMENT`
/// usage.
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
    /// Where motion vectors go: in red and green, the pixels right and down from each one to where
    /// its opaque surface was, with no jitter. It is of two or four floats.
    ///
    /// Objects are taken as they were in the last frame in which any view asked for this.
    pub motion: Option<HostImage>,
    /// The camera of the picture that `motion` points into. `None` is the present one.
    pub previous_camera: Option<Camera>,
    /// Where the reactive mask goes: the share of each pixel's light that blended surfaces changed.
    /// It is of one float or UNORM channel.
    pub reactive: Option<HostImage>,
    /// Where the opaque surfaces' world normals go, with roughness in alpha. It is RGBA, and a UNORM
    /// format gets -1 to 1 as 0 to 1.
    pub normals: Option<HostImage>,
    /// Where their objects' [`index`](crate::Handle::index) goes, or [`NO_OBJECT`](crate::NO_OBJECT).
    /// It is `R32_UINT`.
    pub objects: Option<HostImage>,
    /// Levels added wherever a material's map is read, from -8 to 8. An upscaler wants a negative one.
    pub mip_bias: f32,
}

impl<'a> View<'a> {
    /// The finished picture, and nothing else.
    pub fn new(camera: Camera, target: HostImage) -> Self {
        Self {
            camera,
            target,
            depth: None,
            debug_view: DebugView::Final,
            host_draws: None,
            motion: None,
            previous_camera: None,
            reactive: None,
            normals: None,
            objects: None,
            mip_bias: 0.0,
        }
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

    /// Sets [`motion`](field@Self::motion) and [`previous_camera`](field@Self::previous_camera).
    #[must_use]
    pub fn with_motion(self, motion: HostImage, previous_camera: Camera) -> Self {
        Self { motion: Some(motion), previous_camera: Some(previous_camera), ..self }
    }

    /// Sets [`reactive`](field@Self::reactive).
    #[must_use]
    pub fn with_reactive(self, reactive: HostImage) -> Self {
        Self { reactive: Some(reactive), ..self }
    }

    /// Sets [`normals`](field@Self::normals).
    #[must_use]
    pub fn with_normals(self, normals: HostImage) -> Self {
        Self { normals: Some(normals), ..self }
    }

    /// Sets [`objects`](field@Self::objects).
    #[must_use]
    pub fn with_objects(self, objects: HostImage) -> Self {
        Self { objects: Some(objects), ..self }
    }

    /// Sets [`mip_bias`](field@Self::mip_bias).
    #[must_use]
    pub fn with_mip_bias(self, mip_bias: f32) -> Self {
        Self { mip_bias, ..self }
    }

    /// The same view, with no draws of the host's.
    pub(super) fn without_host_draws<'b>(&self) -> View<'b> {
        View { host_draws: None, ..*self }
    }

    /// Whether the host takes anything that shows surfaces which fog has hidden.
    pub(super) fn exports_surfaces(&self) -> bool {
        [self.depth, self.motion, self.reactive, self.normals, self.objects] != [None; 5]
    }

    pub(super) fn check(&self, gpu: &Context, scene: &Scene) -> Result {
        let size = Borrowed::new("target", self.target)?.host.rect.size;
        OutputEncoding::for_format(self.target.format)?;
        checked_projection(gpu, &self.camera, size)?;
        check_view_masks(scene, self.camera.view_mask)?;
        check::within("mip_bias", self.mip_bias, -MOST_MIP_BIAS, MOST_MIP_BIAS)?;
        if let Some(previous) = &self.previous_camera {
            checked_projection(gpu, previous, size)?;
        }
        exports::check(self)?;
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
