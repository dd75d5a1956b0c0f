//! The whole frame, recorded into a host's command buffer.

mod casters;
mod depth_maps;
mod drawer;
mod frame;
mod ground;
mod local_shadows;
mod nearest;
mod parts;
mod plan;
mod prepare;
mod stage;
mod sun_shadows;
mod targets;
mod view;
mod viewpoint;

use ash::vk;

use self::parts::Parts;
pub use self::{
    stage::{HostDraws, Stage, StageKind},
    view::View,
};
use crate::{
    atmosphere::{Atmosphere, AtmosphereFrame, Stats},
    error::RenderError,
    host::{Frame, HostDevice},
    layout::{bit_if, features::feature},
    mirror::Salvage,
    scene::{Scene, SceneId, check},
};

/// A host's surfaces may have no object.
const WITH_HOST_DRAWS: u32 = feature::PIXEL_ZONING;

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
/// // SAFETY: `commands` is recording, and will be submitted as the first frame.
/// unsafe { renderer.record(&Frame::new(commands, 1, None), scene, &mut [View::new(camera, target)]) }?;
/// # Ok(()) }
/// ```
pub struct Renderer {
    parts: Option<Parts>,
    salvage: Salvage,
    /// The scene that both are of.
    scene: Option<SceneId>,
    /// Frames in a row that found them untrusted.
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
        Ok(Self { parts: None, salvage: Salvage::default(), scene: None, failures: 0, atmosphere })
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
        views.iter().try_for_each(|view| view.check(&self.atmosphere.recorder.gpu))?;

        let assumed = bit_if(views.iter().any(|view| view.host_draws.is_some()), WITH_HOST_DRAWS);
        // Before the frame begins, so that the memory can be used again in it.
        self.drop_untrusted(scene);
        let mut frame = AtmosphereFrame::begin(&mut self.atmosphere, frame, scene, assumed)?;
        let parts = Parts::update(&mut self.parts, &mut self.salvage, &mut frame)?;
        for (number, view) in views.iter_mut().enumerate() {
            parts.record_view(&mut frame, number, view)?;
        }
        frame.finish();
        Ok(())
    }

    /// Drops all that is of another scene, or that the device may not have seen whole.
    fn drop_untrusted(&mut self, scene: &Scene) {
        if self.atmosphere.holds(scene) && self.scene == Some(scene.id) {
            self.failures = 0;
            return;
        }
        let is_same_scene = self.scene.replace(scene.id) == Some(scene.id);
        match (self.parts.take(), self.atmosphere.sound_through().filter(|_| is_same_scene)) {
            (Some(parts), Some(serial)) => self.salvage = parts.salvage(serial),
            (None, Some(_)) => {}
            (_, None) => self.salvage = Salvage::default(),
        }
        self.failures = self.failures.saturating_add(1);
        self.salvage.prune(scene, self.failures);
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
