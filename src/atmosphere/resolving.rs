//! A view's resolve over the renderer's own G-buffer, and what that shares with a host's.

use ash::vk::ImageUsageFlags as Usage;

use super::{AtmosphereView, view_passes::FromDepth};
use crate::{
    error::Result,
    gpu::{ImageRef, ImageRole, PooledImage, Sampled, Texture, Write},
    layout::DebugView,
    mirror::{HALF_FORMAT, Placeholders},
    passes::{
        Output,
        resolve::{self, OwnGBuffer, ResolveConstants},
    },
};

const LIGHT: ImageRole = ImageRole::color("light", HALF_FORMAT);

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
    pub(super) fn textures<'a>(&'a self, none: &'a Placeholders) -> [Texture<'a>; 2] {
        [&self.lit_air, &self.occlusion].map(|image| Texture(or_placeholder(image, none)))
    }

    pub(super) fn describe(&self, constants: &mut ResolveConstants) {
        constants.options |= resolve::Options::LIT_AIR.when(self.lit_air.is_some())
            | resolve::Options::OCCLUSION.when(self.occlusion.is_some());
        constants.occlusion_spacing = self.occlusion_spacing as f32;
    }
}

impl<'a> AtmosphereView<'a> {
    /// What the resolve writes when it cannot write the target.
    pub(crate) fn take_hdr_image(&self, in_compute: bool) -> Result<PooledImage<'a>> {
        let stored = ImageRole { usage: LIGHT.usage | Usage::STORAGE, ..LIGHT };
        self.images.take(if in_compute { stored } else { LIGHT }, self.size)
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
            depth_buffer: Sampled::texels(from_depth.depth(gbuffer.depth.image())),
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
