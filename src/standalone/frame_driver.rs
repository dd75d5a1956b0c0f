//! What a window and an offscreen picture share: a renderer, a queue, scaling and the overlay.

use std::sync::Arc;

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::{UVec2, UVec3};

use super::{Device, Overlay, Shot, queue::Queue, shot::MOST_PANES};
use crate::{
    error::Result,
    gpu::{Access, Formats, Image, ImageDesc, ImagePool, ImageRef, ImageRole, MemoryUse, Recorder},
    host::{Frame, HostImage, ImageState},
    passes::{Output, overlay, upscale},
    renderer::{Renderer, View},
    scene::{Rect, Scene, Texture},
};

/// An overlay's texture, and its copy on the device.
struct Atlas {
    texture: Arc<Texture>,
    image: Image,
}

// Fields drop in order: the queue waits for its frames first, and the device goes last.
pub struct FrameDriver {
    pub queue: Queue,
    /// Driven only through its public API.
    pub renderer: Renderer,
    images: ImagePool,
    atlas: Option<Atlas>,
    /// For this module's own commands.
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
            images: ImagePool::new(&gpu),
            atlas: None,
            recorder: Recorder::new(gpu)?,
            device: device.clone(),
        })
    }

    pub fn prepare(&mut self, scene: &Scene, format: vk::Format) -> Result {
        self.renderer.prepare(scene, format)?;
        for program in [&upscale::PROGRAM, &overlay::PROGRAM] {
            self.recorder.pipelines.build_general(program, Formats::color(format))?;
        }
        self.device.save_pipeline_cache();
        Ok(())
    }

    pub fn begin(&mut self) -> Result<Frame> {
        let frame = self.queue.begin()?;
        self.recorder.begin(frame.commands, frame.serial, frame.completed)?;
        self.images.next_frame();
        Ok(frame)
    }

    /// The frame that was begun will not be submitted.
    pub fn abandon(&mut self) {
        self.renderer.abandon();
        self.images.clear();
        self.atlas = None;
    }

    pub fn draw(
        &mut self,
        frame: &Frame,
        scene: &Scene,
        shot: &Shot<'_>,
        target: ImageRef<'_>,
        size: UVec2,
    ) -> Result {
        let Self { renderer, recorder, images, atlas, .. } = self;
        let drawn_size = (size.as_vec2() * shot.scale).ceil().as_uvec2().clamp(UVec2::ONE, size);
        let role = ImageRole::color("scaled picture", target.format);
        let scaled = (drawn_size != size).then(|| images.take(role, drawn_size)).transpose()?;

        let image = scaled.as_ref().map_or(target, |scaled| scaled.image());
        let mut panes = shot.panes(drawn_size).map(|(camera, rect)| {
            let barrier = image.tracker.advance(Access::COLOR_ATTACHMENT);
            let states = barrier.expect("a write always needs a barrier").map(ImageState::of);
            let host = HostImage::new(image.raw, image.view, image.format, drawn_size, states);
            View::new(camera, host.with_rect(rect)).with_debug_view(shot.debug_view)
        });
        let first = panes.next().expect("the picture has a pixel");
        let mut views: [_; MOST_PANES] =
            std::array::from_fn(|_| View::new(first.camera, first.target));
        let mut count = 0;
        for (place, view) in views.iter_mut().zip(std::iter::once(first).chain(panes)) {
            *place = view;
            count += 1;
        }
        let frame = Frame { upload_budget: shot.upload_budget, ..frame.clone() };
        // SAFETY: the queue began this frame, and submits or abandons it. The image is ours.
        unsafe { renderer.record(&frame, scene, &mut views[..count]) }?;

        let output = Output::target(target, Rect::sized(size))?;
        if let Some(scaled) = &scaled {
            upscale::record(recorder, scaled, &output)?;
        }
        let Some(overlay) = shot.overlay.filter(|overlay| !overlay.indices.is_empty()) else {
            return Ok(());
        };
        recorder.label(format_args!("overlay"), |recorder| {
            draw_overlay(recorder, atlas, overlay, &output)
        })
    }
}

fn draw_overlay(
    recorder: &mut Recorder,
    atlas: &mut Option<Atlas>,
    overlay: &Overlay,
    output: &Output<'_>,
) -> Result {
    atlas.take_if(|atlas| !Arc::ptr_eq(&atlas.texture, &overlay.atlas));
    let atlas = match atlas {
        Some(atlas) => atlas,
        None => atlas.insert(Atlas::upload(recorder, &overlay.atlas)?),
    };
    let vertices = recorder.upload(&overlay.vertices)?;
    let indices = recorder.upload(&overlay.indices)?;
    overlay::record(recorder, vertices, indices, &overlay.parts, &atlas.image, output)
}

impl Atlas {
    fn upload(recorder: &mut Recorder, texture: &Arc<Texture>) -> Result<Self> {
        let format = vk::Format::R8G8B8A8_UNORM;
        let size = texture.size();
        let desc =
            ImageDesc::flat(size.truncate(), format, Usage::TRANSFER_DST, MemoryUse::Textures);
        let image = Image::new(&recorder.gpu, "overlay atlas", desc)?;
        let texels = recorder.upload(texture.bytes())?;
        recorder.copy_to_image(texels, &image, UVec3::ZERO, size);
        Ok(Self { texture: texture.clone(), image })
    }
}
