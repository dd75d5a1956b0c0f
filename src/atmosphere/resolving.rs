//! A view's resolve, over a host's G-buffer or the renderer's own.

use ash::vk::ImageUsageFlags;

use super::{AtmosphereView, GBuffer, gbuffer::BorrowedGBuffer, view_passes::FromDepth};
use crate::{
    error::{RenderError, Result},
    gpu::{ImageRef, ImageRole, PooledImage, Sampled, Texture, Write},
    host::{Borrowed, HostImage},
    layout::DebugView,
    mirror::{HALF_FORMAT, Placeholders},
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

/// For an image of integers.
fn or_placeholder<'a>(image: &'a Option<PooledImage<'_>>, none: &'a Placeholders) -> ImageRef<'a> {
    image.as_ref().map_or(none.integer.whole(), PooledImage::image)
}

impl FromDepth<'_> {
    fn textures<'a>(&'a self, none: &'a Placeholders) -> [Texture<'a>; 2] {
        [&self.lit_air, &self.occlusion].map(|image| Texture(or_placeholder(image, none)))
    }

    fn describe(&self, constants: &mut ResolveConstants) {
        constants.options |= resolve::Options::LIT_AIR.when(self.lit_air.is_some())
            | resolve::Options::OCCLUSION.when(self.occlusion.is_some());
        constants.occlusion_spacing = self.occlusion_spacing as f32;
    }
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
        let mut constants = gbuffer.constants(&self.projection);
        let lights = !constants.options.contains(resolve::Options::HOST_LIT);
        let from_depth = self.work_from_depth(images.depth(), gbuffer.depth.rect.origin, lights)?;
        from_depth.describe(&mut constants);
        let program = resolve::host_program(self.resolves_in_compute);
        let none = &self.gpu_scene.placeholders;
        let counters = Write(self.gpu_scene.counters.whole());
        let inputs = images.inputs(counters, from_depth.textures(none), none);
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
        from_depth: &FromDepth<'_>,
        debug_view: DebugView,
        output: &Output<'_>,
    ) -> Result {
        let none = &self.gpu_scene.placeholders;
        let [lit_air, occlusion] = from_depth.textures(none);
        let inputs = OwnGBuffer {
            counters: Write(self.gpu_scene.counters.whole()),
            depth_buffer: Sampled::texels(gbuffer.depth.image()),
            lit_air,
            occlusion,
            gbuffer: Sampled::texels(gbuffer.surfaces.image()),
            extras: Sampled::texels(or_placeholder(&gbuffer.extras, none)),
        };
        let mut constants = ResolveConstants {
            debug_view: debug_view.number(),
            options: resolve::Options::EXTRAS.when(gbuffer.extras.is_some()),
            ..ResolveConstants::default()
        };
        from_depth.describe(&mut constants);
        let program = resolve::own_program(self.resolves_in_compute, self.recorder.gpu.quirks);
        resolve::record(self.recorder, self.shared, program, &inputs, constants, output)
    }
}
