//! What a window and an offscreen picture share: a renderer, a queue, scaling and the overlay.

use std::sync::Arc;

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::{UVec2, UVec3};

use super::{Device, Overlay, queue::Queue};
use crate::{
    error::Result,
    gpu::{Access, Image, ImageDesc, ImageRef, MemoryUse, Recorder},
    host::{Frame, HostImage, ImageState},
    layout::DebugView,
    passes::{Output, overlay},
    renderer::{Renderer, View},
    scene::{Camera, Rect, Scene, Texture, check},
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
    /// As [`Frame::upload_budget`](field@Frame::upload_budget).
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

// Fields drop in order: the queue waits for its frames first, and the device goes last.
pub struct FrameDriver {
    pub queue: Queue,
    pub renderer: Renderer,
    scaled: Option<Image>,
    atlas: Option<(Arc<Texture>, Image)>,
    /// For this module's own commands. The renderer is driven only through its public API.
    pub recorder: Recorder,
    pub device: Device,
}

impl FrameDriver {
    pub fn new(device: &Device, frames_in_flight: u32) -> Result<Self> {
        // SAFETY: the device outlives both, and the queue waits for their frames before they drop.
        let (renderer, gpu) = unsafe { (Renderer::new(device.host())?, device.host().open()?) };
        let queue = Queue::new(device, frames_in_flight)?;
        queue.name(&gpu);
        Ok(Self {
            queue,
            renderer,
            scaled: None,
            atlas: None,
            recorder: Recorder::new(gpu)?,
            device: device.clone(),
        })
    }

    pub fn begin(&mut self) -> Result<Frame> {
        let frame = self.queue.begin()?;
        self.recorder.begin(frame.commands, frame.serial, frame.completed)?;
        Ok(frame)
    }

    /// The frame that was begun will not be submitted.
    pub fn abandon(&mut self) {
        self.renderer.abandon();
        (self.scaled, self.atlas) = (None, None);
    }

    pub fn draw(
        &mut self,
        frame: &Frame,
        scene: &Scene,
        shot: &Shot<'_>,
        target: ImageRef<'_>,
        size: UVec2,
    ) -> Result {
        let Self { renderer, recorder, scaled, .. } = self;
        let drawn_size = (size.as_vec2() * shot.scale).ceil().as_uvec2().clamp(UVec2::ONE, size);
        if drawn_size == size {
            *scaled = None;
        } else {
            let desc = ImageDesc::flat(
                drawn_size,
                target.format,
                Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC,
                MemoryUse::Targets,
            );
            Image::ensure(scaled, &recorder.gpu, "scaled picture", desc)?;
        }

        let image = scaled.as_ref().map_or(target, Image::whole);
        let [before, after] = image
            .tracker
            .advance(Access::COLOR_ATTACHMENT)
            .expect("a write always needs a barrier")
            .map(ImageState::of);
        let host = HostImage::new(image.raw, image.view, image.format, drawn_size, [before, after]);
        // SAFETY: the queue began this frame and submits it, unless it is abandoned; the image is ours.
        unsafe {
            renderer.record(
                &Frame { upload_budget: shot.upload_budget, ..frame.clone() },
                scene,
                &mut [View::new(shot.camera, host).with_debug_view(shot.debug_view)],
            )
        }?;

        if let Some(scaled) = scaled {
            recorder.label(format_args!("upscale"), |recorder| recorder.blit(scaled, target, size));
        }
        shot.overlay
            .filter(|overlay| !overlay.indices.is_empty())
            .map_or(Ok(()), |overlay| self.draw_overlay(overlay, target, size))
    }

    fn draw_overlay(&mut self, overlay: &Overlay, target: ImageRef<'_>, size: UVec2) -> Result {
        let Self { recorder, atlas, .. } = self;
        atlas.take_if(|(known, _)| !Arc::ptr_eq(known, &overlay.atlas));
        recorder.label(format_args!("overlay"), |recorder| {
            let (_, image) = match atlas {
                Some(atlas) => atlas,
                None => {
                    let texels = &overlay.atlas;
                    let desc = ImageDesc::flat(
                        texels.size().truncate(),
                        vk::Format::R8G8B8A8_UNORM,
                        Usage::TRANSFER_DST,
                        MemoryUse::Textures,
                    );
                    let (image, span) = (
                        Image::new(&recorder.gpu, "overlay atlas", desc)?,
                        recorder.upload(texels.bytes())?,
                    );
                    recorder.copy_to_image(span, &image, UVec3::ZERO, texels.size());
                    atlas.insert((texels.clone(), image))
                }
            };
            let geometry =
                [recorder.upload(&overlay.vertices)?, recorder.upload(&overlay.indices)?];
            overlay::record(
                recorder,
                geometry,
                &overlay.parts,
                image,
                &Output::target(target, Rect::sized(size))?,
            )
        })
    }
}
