//! Builds pipelines ahead of play, by a dry run of the frame.

use ash::vk::{Format, ImageAspectFlags};

use super::{HostDraws, Renderer, Stage, View, exports, run_frame};
use crate::{
    atmosphere::null_image,
    error::RenderError,
    gpu::{Formats, aspect_of},
    layout::output::OutputEncoding,
    mirror::Salvage,
    passes::{copy_depth, programs::ProgramList},
    scene::{Camera, Scene},
};

struct NoDraws;

impl HostDraws for NoDraws {
    fn record(&mut self, _: &Stage) {}
}

impl Renderer {
    /// As [`Atmosphere::prepare`](crate::Atmosphere::prepare), for the whole frame.
    ///
    /// If views take their [`depth`](field@View::depth) back, call it with that format too.
    pub fn prepare(&mut self, scene: &Scene, format: Format) -> Result<(), RenderError> {
        self.prepare_view(scene, View::new(Camera::default(), null_image(format)))
    }

    /// As [`prepare`](Self::prepare), for views with [`HostDraws`].
    pub fn prepare_with_host_draws(
        &mut self,
        scene: &Scene,
        format: Format,
    ) -> Result<(), RenderError> {
        let view = View::new(Camera::default(), null_image(format));
        self.prepare_view(scene, view.with_host_draws(&mut NoDraws))
    }

    /// As [`prepare`](Self::prepare), for views like `view`: with its formats, all that it hands
    /// back, its mip bias, and any oblique near plane or [`HostDraws`]. Those are not called, and
    /// its images are not touched.
    pub fn prepare_for(&mut self, scene: &Scene, view: &View<'_>) -> Result<(), RenderError> {
        view.check(&self.atmosphere.recorder.gpu, scene)?;
        let bare = view.without_host_draws();
        match view.host_draws {
            Some(_) => self.prepare_view(scene, bare.with_host_draws(&mut NoDraws)),
            None => self.prepare_view(scene, bare),
        }
    }

    fn prepare_view(&mut self, scene: &Scene, view: View<'_>) -> Result<(), RenderError> {
        let format = view.target.format;
        let recorder = &mut self.atmosphere.recorder;
        if aspect_of(format) != ImageAspectFlags::COLOR {
            return recorder.pipelines.build_general(&copy_depth::PROGRAM, Formats::depth(format));
        }
        OutputEncoding::for_format(format)?;
        let mut programs = ProgramList::of_renderer(
            format,
            self.atmosphere.resolves_in_compute,
            recorder.gpu.quirks,
            recorder.gpu.descriptor_indexing,
        );
        programs.0.extend(exports::programs(&view));
        self.atmosphere.dry_run(scene, programs, |dry, mut frame| {
            let mut state = None;
            let salvage = &mut Salvage::default();
            let views = &mut [view];
            run_frame(dry, &mut state, salvage, &frame, scene, views)?;
            // Games keep objects hidden until they are needed.
            if state.as_mut().is_some_and(|state| state.draw_data.show_hidden(scene)) {
                frame.serial += 1;
                run_frame(dry, &mut state, salvage, &frame, scene, views)?;
            }
            Ok(())
        })
    }
}
