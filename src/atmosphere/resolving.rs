//! A view's resolve, over a host's G-buffer or the renderer's own.

use ash::vk;
use glam::UVec2;

use super::{AtmosphereView, GBuffer, gbuffer::BorrowedGBuffer};
use crate::{
    error::{RenderError, Result},
    gpu::{Image, ImageDesc, MemoryUse, Recorder, Sampled, Write},
    host::{Borrowed, HostImage},
    layout::{DebugView, bit_if},
    mirror::HALF_FORMAT,
    passes::{
        Output,
        resolve::{self, OwnGBuffer, ResolveConstants},
        tonemap,
    },
    scene::{Scene, Tonemap, check},
};

impl AtmosphereView<'_> {
    /// Lights a host's G-buffer, or only adds the air to it, and writes the picture to `target`
    /// with the scene's exposure and tone map. Bloom and antialiasing are left to the host.
    ///
    /// # Safety
    ///
    /// The command buffer is outside any rendering, and each image is as its description says.
    /// The G-buffer's have `SAMPLED` usage. The target has `COLOR_ATTACHMENT`.
    pub unsafe fn resolve(
        &mut self,
        gbuffer: &GBuffer,
        target: &HostImage,
    ) -> std::result::Result<(), RenderError> {
        let (images, target) = (gbuffer.borrow(self.size)?, Borrowed::new("target", *target)?);
        check::that(
            target.host.rect.size == self.size,
            "target",
            target.host.rect,
            format_args!("of the view's size, {}", self.size),
        )?;
        check::that(
            !images.holds(&target.host),
            "target",
            target.host.image,
            "no part of the G-buffer",
        )?;
        let output = Output::target(target.image(), target.host.rect)?
            .with_tonemap(gbuffer.debug_view.tonemap(self.scene));
        self.guarded(|view| {
            view.labelled(format_args!("zonelight resolve"), |view| {
                view.resolve_host(gbuffer, &images, &output)
            })
        })?;
        images.give_back(self.recorder);
        target.give_back(self.recorder);
        self.recorder.flush();
        Ok(())
    }

    fn resolve_host(
        &mut self,
        gbuffer: &GBuffer,
        images: &BorrowedGBuffer,
        output: &Output<'_>,
    ) -> Result {
        self.bin_tiles(Some((images.depth(), gbuffer.depth.rect.origin)))?;
        let Self { recorder, gpu_scene, shared, size, .. } = self;
        let set = recorder
            .set(&images.inputs(Write(gpu_scene.counters.whole()), &gpu_scene.placeholders))?;
        let program = (&resolve::HOST[usize::from(self.resolves_in_compute)], set);
        let constants = gbuffer.constants(&self.projection);
        let resolve = |recorder: &mut Recorder, output: &Output<'_>| {
            recorder.pass("resolve", |recorder| {
                resolve::record(recorder, *shared, program, constants, output)
            })
        };
        if !self.resolves_in_compute {
            return resolve(recorder, output);
        }
        let (slot, usage) = (self.resolved.get(*size), vk::ImageUsageFlags::STORAGE);
        let desc = ImageDesc::flat(*size, HALF_FORMAT, usage, MemoryUse::Targets);
        Image::ensure(slot, &recorder.gpu, "resolved", desc)?;
        let light = slot.as_ref().expect("it was just ensured");
        resolve(recorder, &Output::linear(light))?;
        recorder.pass("tone map", |recorder| tonemap::record(recorder, light, None, output))
    }

    /// The resolve over the renderer's own G-buffer.
    pub(crate) fn resolve_own(
        &mut self,
        [gbuffer, depth]: [&Image; 2],
        extras: Option<&Image>,
        debug_view: DebugView,
        output: &Output<'_>,
    ) -> Result {
        self.bin_tiles(Some((depth.whole(), UVec2::ZERO)))?;
        let set = self.recorder.set(&OwnGBuffer {
            counters: Write(self.gpu_scene.counters.whole()),
            depth_buffer: Sampled::texels(depth.whole()),
            gbuffer: Sampled::texels(gbuffer.whole()),
            extras: Sampled::texels(extras.unwrap_or(&self.gpu_scene.placeholders.integer).whole()),
        })?;
        let mut constants =
            ResolveConstants { debug_view: debug_view as u32, ..ResolveConstants::default() };
        constants.encoding.options = bit_if(extras.is_some(), resolve::option::EXTRAS);
        let program = resolve::own(&self.recorder.gpu, self.resolves_in_compute);
        self.recorder.pass("resolve", |recorder| {
            resolve::record(recorder, self.shared, (program, set), constants, output)
        })
    }
}

impl DebugView {
    /// False colours take no tone map.
    pub(crate) fn tonemap(self, scene: &Scene) -> Tonemap {
        if self == Self::Final { scene.settings().tonemap } else { Tonemap::None }
    }
}
