//! The whole frame, recorded into a host's command buffer.

mod blended;
mod casters;
mod cull_queue;
mod culler;
mod drawer;
mod exports;
mod extent;
mod fog_wall;
mod footprint;
mod frame;
mod ground;
mod lamp_maps;
mod local_shadows;
mod nearest;
mod occlusion_culling;
mod prepare;
mod run_bounds;
mod shadow_atlas;
mod shadow_budget;
mod stage;
mod state;
mod sun_shadows;
mod view;
mod viewpoint;

use ash::vk;

use self::state::RendererState;
pub use self::{
    stage::{HostDraws, Stage, StageKind},
    view::View,
};
use crate::{
    atmosphere::{Atmosphere, AtmosphereFrame, Stats},
    error::RenderError,
    host::{Frame, HostDevice, HostTexture},
    layout::features::{self, Features},
    mirror::Salvage,
    scene::{Scene, SceneId, TextureId, check},
};

/// A host's surfaces may have no object.
const WITH_HOST_DRAWS: Features = Features::PIXEL_ZONING;

/// Draws scenes on a host's device. It only records: it never submits, waits or starts a thread.
///
/// ```no_run
/// # use zonelight::*;
/// # unsafe fn draw(device: HostDevice, scene: &Scene, camera: Camera, target: HostImage,
/// #     commands: ash::vk::CommandBuffer) -> Result<(), RenderError> {
/// // SAFETY: the device meets the requirements, and outlives the renderer.
/// let mut renderer = unsafe { Renderer::new(device) }?;
/// renderer.prepare(scene, target.format)?;
///
/// let frame = Frame::new(commands, 1, None);
/// // SAFETY: `commands` is recording, and will be submitted as the first frame.
/// unsafe { renderer.record(&frame, scene, &mut [View::new(camera, target)]) }?;
/// # Ok(()) }
/// ```
pub struct Renderer {
    state: Option<RendererState>,
    salvage: Salvage,
    /// The scene that `state` and `salvage` belong to.
    scene: Option<SceneId>,
    /// Frames in a row that had to build them again.
    failures: u32,
    atmosphere: Atmosphere,
}

impl Renderer {
    /// Borrows a host's device.
    ///
    /// # Safety
    ///
    /// As for [`Atmosphere::new`].
    pub unsafe fn new(device: HostDevice) -> Result<Self, RenderError> {
        // SAFETY: the same contract.
        let atmosphere = unsafe { Atmosphere::new(device) }?;
        Ok(Self { state: None, salvage: Salvage::default(), scene: None, failures: 0, atmosphere })
    }

    /// What [`Stage::features`] will be for `scene` as it is now, so that the host
    /// can build its own pipelines ahead of play. Some views add [`VIEW_FEATURES`](crate::VIEW_FEATURES).
    pub fn features(scene: &Scene) -> u32 {
        (features::of_whole_scene(scene) | WITH_HOST_DRAWS).constant()
    }

    /// Records one frame: what changed in `scene` is uploaded and classified once, and then each
    /// view is drawn in turn.
    ///
    /// After an error, the command buffer may be submitted or thrown away, but the views' images
    /// are in no known state. The next frame works, and may upload much of the scene again.
    ///
    /// # Safety
    ///
    /// As for [`Atmosphere::begin`], and each view's images are as its fields say.
    pub unsafe fn record(
        &mut self,
        frame: &Frame,
        scene: &Scene,
        views: &mut [View<'_>],
    ) -> Result<(), RenderError> {
        let allowed = "left out: a Renderer classifies the objects that it draws";
        check::that(frame.bounds.is_none(), "frame.bounds", format_args!("given"), allowed)?;
        views.iter().try_for_each(|view| view.check(&self.atmosphere.recorder.gpu, scene))?;

        // Before the frame begins, so that the memory can be used again in it.
        self.drop_untrusted(scene);
        run_frame(&mut self.atmosphere, &mut self.state, &mut self.salvage, frame, scene, views)
    }

    /// Drops all that is of another scene, or that the device may not have seen whole.
    fn drop_untrusted(&mut self, scene: &Scene) {
        if self.atmosphere.holds(scene) && self.scene == Some(scene.id) {
            self.failures = 0;
            return;
        }
        let is_same_scene = self.scene.replace(scene.id) == Some(scene.id);
        match (self.state.take(), self.atmosphere.last_good_serial().filter(|_| is_same_scene)) {
            (Some(state), Some(serial)) => self.salvage = state.draw_data.salvage(serial),
            (None, Some(_)) => {}
            (_, None) => self.salvage = Salvage::default(),
        }
        self.failures = self.failures.saturating_add(1);
        self.salvage.prune(scene, self.failures);
    }

    /// As [`Atmosphere::lend_texture`].
    ///
    /// # Safety
    ///
    /// The same.
    pub unsafe fn lend_texture(
        &mut self,
        scene: &Scene,
        texture: TextureId,
        image: HostTexture,
    ) -> Result<(), RenderError> {
        // SAFETY: the same contract.
        unsafe { self.atmosphere.lend_texture(scene, texture, image) }
    }

    /// As [`Atmosphere::abandon`].
    pub fn abandon(&mut self) {
        self.atmosphere.abandon();
    }

    /// As [`Atmosphere::collect`].
    ///
    /// # Safety
    ///
    /// `completed` is true, as for a [`Frame`].
    pub unsafe fn collect(&mut self, completed: u64) -> Result<(), RenderError> {
        // SAFETY: the same contract.
        unsafe { self.atmosphere.collect(completed) }
    }

    /// Times, counts and memory.
    pub fn stats(&self) -> &Stats {
        self.atmosphere.stats()
    }

    /// As [`Atmosphere::descriptor_set_layout`], for the pipelines of [`HostDraws`].
    pub fn descriptor_set_layout(&self) -> vk::DescriptorSetLayout {
        self.atmosphere.descriptor_set_layout()
    }

    /// As [`Atmosphere::classifications`].
    pub fn classifications(&self) -> Option<vk::DescriptorBufferInfo> {
        self.atmosphere.classifications()
    }
}

/// Opens a frame, records it and finishes it, for real or as a dry run.
fn run_frame(
    atmosphere: &mut Atmosphere,
    state: &mut Option<RendererState>,
    salvage: &mut Salvage,
    frame: &Frame,
    scene: &Scene,
    views: &mut [View<'_>],
) -> Result<(), RenderError> {
    let assumed = WITH_HOST_DRAWS.when(views.iter().any(|view| view.host_draws.is_some()));
    let mut frame = AtmosphereFrame::open(atmosphere, frame, scene, assumed)?;
    let state = match state {
        Some(state) => state,
        None => {
            state.insert(frame.recorder.label(format_args!("zonelight create"), |recorder| {
                RendererState::new(recorder, salvage)
            })?)
        }
    };
    frame::record_frame(&mut frame, state, views)
        .inspect_err(|_| frame.recorder.end_open_labels())?;
    frame.finish();
    Ok(())
}
