//! Draws pictures with no display, and reads them back.

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;

use super::{Device, Shot, frame_driver::FrameDriver};
use crate::{
    atmosphere::Stats,
    error::{RenderError, Result},
    gpu::{Access, Buffer, BufferRef, Image, ImageDesc, MemoryUse},
    host::Frame,
    layout::{Classification, DebugView},
    mirror::HALF_FORMAT,
    scene::{CubeCapture, Scene, TexelFormat, Texture, TextureKind, check},
};

/// The most that one submission stages. A larger load takes several.
const STAGING_BYTES: u64 = 64 << 20;

/// A renderer whose every call waits for its frame.
pub struct Offscreen {
    target: Option<Image>,
    float: bool,
    driver: FrameDriver,
}

impl Offscreen {
    /// Its pictures are `Rgba8`, in sRGB.
    pub fn new(device: &Device) -> std::result::Result<Self, RenderError> {
        Ok(Self { target: None, float: false, driver: FrameDriver::new(device, 1)? })
    }

    /// Makes its pictures `Rgba16Float`, in linear light.
    #[must_use]
    pub fn with_float(self, float: bool) -> Self {
        Self { float, ..self }
    }

    /// As [`Renderer::prepare`](crate::Renderer::prepare).
    pub fn prepare(&mut self, scene: &Scene) -> std::result::Result<(), RenderError> {
        let (_, format) = self.formats();
        self.driver.prepare(scene, format)
    }

    /// Draws a picture, and returns it.
    pub fn render(
        &mut self,
        scene: &Scene,
        shot: &Shot<'_>,
        size: impl Into<UVec2>,
    ) -> std::result::Result<Texture, RenderError> {
        let size = size.into();
        let (texels, _) = self.formats();
        self.fit(shot, size)?;
        let mut readback = Buffer::readback(
            &self.driver.recorder.gpu,
            "picture readback",
            size.as_u64vec2().element_product() * texels.bytes() as u64,
        )?;
        self.shoot(scene, shot, size, Some(&readback))?;
        Ok(Texture::flat(size, texels, readback.mapped(0, readback.size))?)
    }

    /// Draws a picture and leaves it on the device, to be timed or captured.
    pub fn draw(
        &mut self,
        scene: &Scene,
        shot: &Shot<'_>,
        size: impl Into<UVec2>,
    ) -> std::result::Result<(), RenderError> {
        let size = size.into();
        self.fit(shot, size)?;
        self.shoot(scene, shot, size, None)
    }

    /// Draws the next face of a capture, and says whether that gave its zone a new cube.
    pub fn capture_face(
        &mut self,
        scene: &mut Scene,
        capture: &mut CubeCapture,
    ) -> std::result::Result<bool, RenderError> {
        let shot = Shot::new(capture.camera(scene)?).with_debug_view(DebugView::Linear);
        let was_float = std::mem::replace(&mut self.float, true);
        let face = self.render(scene, &shot, [capture.side(); 2]);
        self.float = was_float;
        Ok(capture.add_face(scene, &face?)?)
    }

    /// Uploads and classifies what changed, and draws nothing.
    pub fn update(&mut self, scene: &Scene) -> std::result::Result<(), RenderError> {
        loop {
            self.frame(|driver, frame, _| {
                let frame = frame.clone().with_upload_budget(STAGING_BYTES);
                // SAFETY: the queue began this frame, and submits it unless it is abandoned.
                unsafe { driver.renderer.record(&frame, scene, &mut []) }
            })?;
            if self.stats().waiting_bytes == 0 {
                return Ok(());
            }
        }
    }

    /// Reads back what the classify pass had found by the last frame, by object index. There is
    /// nothing after a frame that failed.
    pub fn classifications(&mut self) -> std::result::Result<Vec<Classification>, RenderError> {
        let Some(found) = self.driver.renderer.classifications() else { return Ok(Vec::new()) };
        let mut readback =
            Buffer::readback(&self.driver.recorder.gpu, "classifications readback", found.range)?;
        self.frame(|driver, _, _| {
            driver.recorder.copy_buffer(
                BufferRef::untracked(found.buffer, found.offset, found.range),
                readback.whole(),
            );
            driver.recorder.need_buffer(readback.whole(), Access::HOST_READ);
            Ok(())
        })?;
        Ok(bytemuck::pod_collect_to_vec(readback.mapped(0, found.range)))
    }

    /// Of the last frame, with the GPU's own figures for it.
    pub fn stats(&self) -> &Stats {
        self.driver.renderer.stats()
    }

    /// Draws the whole scene, unless the shot has a budget of its own.
    fn shoot(
        &mut self,
        scene: &Scene,
        shot: &Shot<'_>,
        size: UVec2,
        readback: Option<&Buffer>,
    ) -> Result {
        let paced = shot.with_upload_budget(shot.upload_budget.unwrap_or(STAGING_BYTES));
        let draw = |driver: &mut FrameDriver, frame: &Frame, target: Option<&Image>| {
            let target = target.expect("it was just fitted");
            driver.draw(frame, scene, &paced, target.whole(), size)?;
            if let Some(readback) = readback {
                driver.recorder.label(format_args!("readback"), |recorder| {
                    recorder.copy_from_image(target, readback.whole())
                });
                driver.recorder.need_buffer(readback.whole(), Access::HOST_READ);
            }
            Ok(())
        };
        self.frame(draw)?;
        if shot.upload_budget.is_none() && self.stats().waiting_bytes > 0 {
            self.update(scene)?;
            self.frame(draw)?;
        }
        Ok(())
    }

    fn formats(&self) -> (TexelFormat, vk::Format) {
        if self.float {
            (TexelFormat::Rgba16Float, HALF_FORMAT)
        } else {
            (TexelFormat::Rgba8, vk::Format::R8G8B8A8_UNORM)
        }
    }

    fn fit(&mut self, shot: &Shot<'_>, size: UVec2) -> Result {
        let (texels, format) = self.formats();
        let most = crate::limits::TEXTURE_SIDE;
        shot.check()?;
        let holds = size.min_element() > 0 && size.max_element() <= most;
        check::that(
            holds,
            "size",
            size.to_array(),
            format_args!("from 1 to {most} pixels a side"),
        )?;
        Texture::checked_length(TextureKind::Flat, size.extend(1), texels)?;
        let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC;
        Image::ensure(
            &mut self.target,
            &self.driver.recorder.gpu,
            "picture",
            ImageDesc::flat(size, format, usage, MemoryUse::Targets),
        )
        .map(drop)
    }

    fn frame(
        &mut self,
        record: impl FnOnce(&mut FrameDriver, &Frame, Option<&Image>) -> Result,
    ) -> Result {
        let Self { driver, target, .. } = self;
        let frame = driver.begin()?;
        let submitted = record(driver, &frame, target.as_ref()).and_then(|()| {
            driver.recorder.flush();
            driver.queue.submit(None)
        });
        if submitted.is_err() {
            driver.abandon();
            *target = None;
        }
        submitted?;
        driver.queue.wait()?;
        // SAFETY: it was just waited for.
        unsafe { driver.renderer.collect(frame.serial) }?;
        driver.device.check()
    }
}
