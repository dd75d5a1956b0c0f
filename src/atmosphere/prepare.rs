//! Builds pipelines ahead of play, by a dry run: a frame in which nothing else is made or recorded.

use ash::vk::{self, Format};

use super::{Atmosphere, AtmosphereFrame, GBuffer};
use crate::{
    error::{RenderError, Result},
    host::{Frame, HostBounds, HostImage, HostTexture, ImageState},
    layout::output::OutputEncoding,
    passes::programs::ProgramList,
    scene::{Camera, Scene},
};

impl Atmosphere {
    /// Builds the pipelines that `scene` needs for targets of `format`, and general ones that can
    /// draw any scene. From then on no frame with such a target builds a pipeline. If the scene
    /// comes to need more, a slower one stands in, and
    /// [`Stats::pipelines_lacking`](crate::Stats::pipelines_lacking) says so. Call it again to get
    /// exact ones.
    ///
    /// It walks the whole scene as a first frame does, and so refuses one that is past the device's
    /// limits. It takes no device memory.
    pub fn prepare(
        &mut self,
        scene: &Scene,
        format: Format,
    ) -> std::result::Result<(), RenderError> {
        OutputEncoding::for_format(format)?;
        let programs =
            ProgramList::of_atmosphere(format, self.resolves_in_compute, self.recorder.gpu.quirks);
        // On a layer of its own, or it would be resolved in place.
        let target = null_image(format).with_layer(1);
        let any = null_image(Format::UNDEFINED);
        self.rehearse(scene, programs, |frame| {
            let mut view = frame.start_view(&Camera::default(), target.size, &[])?;
            view.check_and_resolve(&GBuffer::lit(any, any), &target)?;
            view.check_and_resolve(&GBuffer::unlit(any, any, any), &target)
        })
    }

    /// As [`prepare`](Self::prepare), for exactly the views and resolves that `record` starts. Use
    /// it if frames lend shadows, have an oblique near plane, or resolve with a decoder, a sky,
    /// sun visibility, occlusion, in place or to the air alone.
    ///
    /// Nothing reaches the device: the images are not touched, and `record` draws nothing of
    /// its own. It may be called more than once.
    pub fn prepare_with(
        &mut self,
        scene: &Scene,
        record: impl FnMut(&mut AtmosphereFrame<'_>) -> std::result::Result<(), RenderError>,
    ) -> std::result::Result<(), RenderError> {
        self.rehearse(scene, ProgramList::common(self.recorder.gpu.quirks), record)
    }

    /// A dry run with the scene's objects, and one with a host's bounds.
    fn rehearse(
        &mut self,
        scene: &Scene,
        programs: ProgramList,
        mut record: impl FnMut(&mut AtmosphereFrame<'_>) -> Result,
    ) -> Result {
        self.dry_run(scene, programs, |dry, of_scene| {
            let bounds = HostBounds::new(vk::Buffer::null(), 1);
            let of_host =
                Frame { serial: of_scene.serial + 1, ..of_scene.clone().with_bounds(bounds) };
            for frame in [of_scene, of_host] {
                let mut frame = dry.start_frame(&frame, scene)?;
                record(&mut frame)?;
                frame.finish();
            }
            Ok(())
        })
    }

    /// Builds the general variants of `programs`, and whatever the last frame lacked. Then lets
    /// `record` run a frame on a copy of this with no device, which builds into the same pipelines.
    pub(crate) fn dry_run(
        &mut self,
        scene: &Scene,
        programs: ProgramList,
        record: impl FnOnce(&mut Self, Frame) -> Result,
    ) -> Result {
        let mut dry = Self::on(self.recorder.gpu.for_dry_run(), self.resolves_in_compute)?;
        let null =
            HostTexture::new(vk::Image::null(), vk::ImageView::null(), Format::R8G8B8A8_UNORM);
        for (texture, _) in scene.textures.iter().filter(|(_, texture)| texture.is_lent()) {
            dry.lent_textures.lend(&dry.recorder.gpu, scene, texture, null)?;
        }
        let pipelines = &mut self.recorder.pipelines;
        for (program, formats) in programs.0 {
            pipelines.build_general(program, formats)?;
        }
        pipelines.build_lacking()?;

        let mut frame = Frame::new(vk::CommandBuffer::null(), 1, None);
        frame.mask = scene.has_host_mask().then(|| null_image(Format::R8_UNORM));

        pipelines.use_stand_ins = false;
        pipelines.builds_general = true;
        std::mem::swap(pipelines, &mut dry.recorder.pipelines);
        let recorded = record(&mut dry, frame);
        std::mem::swap(pipelines, &mut dry.recorder.pipelines);
        pipelines.use_stand_ins = true;
        pipelines.builds_general = false;
        recorded
    }
}

/// A host's image for a dry run. It is large enough for bloom to go both down and up.
pub fn null_image(format: Format) -> HostImage {
    let states = [ImageState::SAMPLED; 2];
    HostImage::new(vk::Image::null(), vk::ImageView::null(), format, [64, 64], states)
}
