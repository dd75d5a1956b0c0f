//! A view's resolve, over a host's G-buffer or the renderer's own.

use ash::vk::ImageUsageFlags;

use super::{AtmosphereView, GBuffer, gbuffer::BorrowedGBuffer};
use crate::{
    error::{RenderError, Result},
    gpu::{ImageRole, PooledImage, Sampled, Write},
    host::{Borrowed, HostImage},
    layout::DebugView,
    mirror::HALF_FORMAT,
    passes::{
        Output,
        resolve::{self, OwnGBuffer, ResolveConstants},
        tonemap,
    },
    scene::check,
};

/// The renderer's own G-buffer.
pub struct GBufferImages<'a> {
    pub surfaces: PooledImage<'a>,
    pub extras: Option<PooledImage<'a>>,
    pub depth: PooledImage<'a>,
}

impl<'a> AtmosphereView<'a> {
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
        self.check_and_resolve(gbuffer, target)
    }

    pub(super) fn check_and_resolve(&mut self, gbuffer: &GBuffer, target: &HostImage) -> Result {
        let images = gbuffer.borrow(self.size)?;
        let target = Borrowed::new("target", *target)?;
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
        self.guarded("zonelight resolve", |view| view.resolve_host(gbuffer, &images, &output))?;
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
        self.bin_tiles(images.depth(), gbuffer.depth.rect.origin)?;
        let lit_air = self.light_air(images.depth(), gbuffer.depth.rect.origin)?;
        let program = resolve::host_program(self.resolves_in_compute);
        let inputs = images.inputs(
            Write(self.gpu_scene.counters.whole()),
            self.or_placeholder(lit_air.as_ref()),
            &self.gpu_scene.placeholders,
        );
        let mut constants = gbuffer.constants(&self.projection);
        constants.options |= resolve::Options::LIT_AIR.when(lit_air.is_some());
        if !self.resolves_in_compute {
            return resolve::record(
                self.recorder,
                self.shared,
                program,
                &inputs,
                constants,
                output,
            );
        }
        let light = self.take_hdr_image()?;
        let linear = Output::linear(&light);
        resolve::record(self.recorder, self.shared, program, &inputs, constants, &linear)?;
        tonemap::record(self.recorder, &light, None, 0.0, output)
    }

    /// For an image of integers.
    fn or_placeholder<'i>(&self, image: Option<&'i PooledImage<'_>>) -> Sampled<'i>
    where
        'a: 'i,
    {
        Sampled::texels(
            image.map_or(self.gpu_scene.placeholders.integer.whole(), PooledImage::image),
        )
    }

    /// What the resolve writes when it cannot write the target.
    pub(crate) fn take_hdr_image(&self) -> Result<PooledImage<'a>> {
        let mut role = ImageRole::color("light", HALF_FORMAT);
        if self.resolves_in_compute {
            role.usage |= ImageUsageFlags::STORAGE;
        }
        self.images.take(role, self.size)
    }

    /// The resolve over the renderer's own G-buffer.
    pub(crate) fn resolve_own(
        &mut self,
        gbuffer: &GBufferImages<'_>,
        lit_air: Option<&PooledImage<'_>>,
        debug_view: DebugView,
        output: &Output<'_>,
    ) -> Result {
        let inputs = OwnGBuffer {
            counters: Write(self.gpu_scene.counters.whole()),
            depth_buffer: Sampled::texels(gbuffer.depth.image()),
            lit_air: self.or_placeholder(lit_air),
            gbuffer: Sampled::texels(gbuffer.surfaces.image()),
            extras: self.or_placeholder(gbuffer.extras.as_ref()),
        };
        let constants = ResolveConstants {
            debug_view: debug_view as u32,
            options: resolve::Options::EXTRAS.when(gbuffer.extras.is_some())
                | resolve::Options::LIT_AIR.when(lit_air.is_some()),
            ..ResolveConstants::default()
        };
        let program = resolve::own_program(self.resolves_in_compute, self.recorder.gpu.quirks);
        resolve::record(self.recorder, self.shared, program, &inputs, constants, output)
    }
}
