//! Zones, the mask and the resolve, over any G-buffer.

mod bindings;
mod borrowed_images;
mod classifier;
mod decoder;
mod frame;
mod gbuffer;
mod gpu_scene;
mod host_resolve;
mod lent_cascades;
mod lent_shadows;
mod map_atlas;
mod map_bindings;
mod mask_set;
mod prepare;
mod resolving;
mod scene_passes;
mod stats;
mod survey;
mod top_down_maps;
mod view;
mod view_passes;

use std::sync::{Mutex, MutexGuard, PoisonError};

use ash::vk;

pub(crate) use self::{
    bindings::{ShadowInputs, SunCascades},
    gpu_scene::GpuScene,
    map_bindings::BakedGround,
    prepare::null_image,
    resolving::GBufferImages,
    top_down_maps::check_view_masks,
    view::checked_projection,
};
use self::{borrowed_images::BorrowedImages, lent_shadows::LentShadows};
pub use self::{
    decoder::Decoder,
    frame::AtmosphereFrame,
    gbuffer::{Channel, GBuffer, NormalEncoding, NormalSpace},
    stats::Stats,
    view::AtmosphereView,
};
use crate::{
    error::{RenderError, Result},
    gpu::{Gpu, ImagePool, Inputs, Recorder},
    host::{Frame, HostDevice, HostTexture, ResolveStage},
    layout::features::{self, Features},
    mirror::LentTextures,
    passes::HostInputs,
    scene::{Scene, TextureId, check},
};

/// The CPU cannot see a host's surfaces, which may have no object, nor the masks in its bounds.
const HOST_GBUFFER_FEATURES: Features = Features::PIXEL_ZONING.union(Features::LIGHT_MASKS);

/// What only some views need is freed after this many frames in which none does.
pub(crate) const IDLE_FRAMES: u32 = 64;

/// Where the last frame got to.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Phase {
    Finished,
    Open,
    /// The device will not see all that was recorded, so its copy of the scene is not trusted.
    Broken,
}

/// What is kept for the images that a host lends to its views. The locks are never contended:
/// cells would stop a frame from being `Send`.
#[derive(Default)]
struct Lending {
    images: Mutex<BorrowedImages>,
    shadows: Mutex<LentShadows>,
}

impl Lending {
    fn images(&self) -> MutexGuard<'_, BorrowedImages> {
        self.images.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn shadows(&self) -> MutexGuard<'_, LentShadows> {
        self.shadows.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Zones, the light mask and the air, for an engine that draws its own G-buffer.
///
/// It takes a scene's zones, lights, mask, ground and settings, and classifies its objects or the
/// host's. It draws no meshes, so shadows are the host's to lend. `docs/deferred-engines.md` goes
/// through a frame.
///
/// ```no_run
/// # use zonelight::*;
/// # unsafe fn draw(atmosphere: &mut Atmosphere, frame: &Frame, scene: &Scene, camera: &Camera,
/// #     [depth, albedo, normals, target]: [HostImage; 4]) -> Result<(), RenderError> {
/// // SAFETY: the frame's command buffer is recording, and the images are as described.
/// unsafe {
///     let mut frame = atmosphere.begin(frame, scene)?;
///     let mut view = frame.view(camera, target.rect.size)?;
///     // Draw the G-buffer here, with `view.descriptor_set()` if its shaders ask about zones.
///     view.resolve(&GBuffer::unlit(depth, albedo, normals), &target)?;
///     frame.finish();
/// }
/// # Ok(()) }
/// ```
pub struct Atmosphere {
    pub(crate) gpu_scene: Option<GpuScene>,
    pub(crate) recorder: Recorder,
    pub(crate) resolves_in_compute: bool,
    set_layout: vk::DescriptorSetLayout,
    images: ImagePool,
    lending: Lending,
    lent_textures: LentTextures,
    stats: Stats,
    phase: Phase,
    last_serial: Option<u64>,
    /// The last frame before the present one that was finished, unless it was abandoned.
    last_good_serial: Option<u64>,
}

// SAFETY: the barriers that it gathers hold pointers only in `p_next`, which stay null.
unsafe impl Send for Atmosphere {}

impl Atmosphere {
    /// Borrows a host's device.
    ///
    /// # Safety
    ///
    /// - The handles in `device` belong together, and have what it and the
    ///   [`Requirements`](crate::Requirements) say is enabled.
    /// - They outlive the result.
    /// - When the result is dropped, every frame that it recorded has finished or been abandoned.
    pub unsafe fn new(device: HostDevice) -> std::result::Result<Self, RenderError> {
        let stage = device.resolve_stage;
        // SAFETY: the same contract.
        let gpu = unsafe { device.open() }?;
        let resolves_in_compute = match stage {
            ResolveStage::Auto => gpu.kind == vk::PhysicalDeviceType::DISCRETE_GPU,
            stage => stage == ResolveStage::Compute,
        };
        Self::on(gpu, resolves_in_compute)
    }

    fn on(gpu: Gpu, resolves_in_compute: bool) -> Result<Self> {
        let images = ImagePool::new(&gpu);
        let mut recorder = Recorder::new(gpu)?;
        Ok(Self {
            gpu_scene: None,
            resolves_in_compute,
            set_layout: recorder.pipelines.set_layout(HostInputs::LAYOUT)?,
            recorder,
            images,
            lending: Lending::default(),
            lent_textures: LentTextures::default(),
            stats: Stats::default(),
            phase: Phase::Finished,
            last_serial: None,
            last_good_serial: None,
        })
    }

    /// The layout of the set that `zonelight/bindings.glsl` declares, for the host's pipelines.
    /// It lives as long as this does.
    pub fn descriptor_set_layout(&self) -> vk::DescriptorSetLayout {
        self.set_layout
    }

    /// What [`AtmosphereView::features`] will be for `scene` as it is now, so that the host can
    /// build its own pipelines ahead of play. Some views add [`VIEW_FEATURES`](crate::VIEW_FEATURES).
    pub fn features(scene: &Scene) -> u32 {
        let shadows = Features::SUN_SHADOWS | Features::LOCAL_SHADOWS;
        ((features::of_whole_scene(scene) | HOST_GBUFFER_FEATURES) - shadows).constant()
    }

    /// Gives a [lent](crate::Texture::lent) texture of `scene` its image, from the next frame on.
    /// Lend a zone's or the ground's again whenever its texels change.
    ///
    /// Until then, [`Stats::missing_textures`] lists it, a material's objects are left out, and a
    /// zone or the ground goes without. A frame of another scene ends the loan.
    ///
    /// # Safety
    ///
    /// `image` is as [`HostTexture`] says. It lives until another is lent in its place, or the
    /// texture is removed or replaced, and all frames recorded before then have finished.
    pub unsafe fn lend_texture(
        &mut self,
        scene: &Scene,
        texture: TextureId,
        image: HostTexture,
    ) -> std::result::Result<(), RenderError> {
        self.lent_textures.lend(&self.recorder.gpu, scene, texture, image)
    }

    /// Starts a frame: uploads what changed in `scene`, and classifies.
    ///
    /// If this or any later call of the frame fails, or the frame is dropped unfinished, the
    /// command buffer may be submitted or thrown away, but the host's images are in no known
    /// state. The next frame then uploads the whole scene, as it does for a different scene.
    ///
    /// # Safety
    ///
    /// - `frame` is as its fields say, at every call up to [`finish`](AtmosphereFrame::finish).
    /// - Frames are submitted once each, in order, to one queue, unless they are
    ///   [`abandon`](Self::abandon)ed.
    /// - The host's images and buffers outlive the frame on the device.
    /// - The host binds its pipelines, sets and dynamic state again after every call here.
    pub unsafe fn begin<'a>(
        &'a mut self,
        frame: &Frame,
        scene: &'a Scene,
    ) -> std::result::Result<AtmosphereFrame<'a>, RenderError> {
        self.start_frame(frame, scene)
    }

    fn start_frame<'a>(
        &'a mut self,
        frame: &Frame,
        scene: &'a Scene,
    ) -> Result<AtmosphereFrame<'a>> {
        let mut frame = AtmosphereFrame::open(self, frame, scene, HOST_GBUFFER_FEATURES)?;
        frame.recorder.begin_label(format_args!("zonelight scene"));
        let recorded = frame.upload().and_then(|changed| {
            frame.prefilter_cubes()?;
            frame.classify(changed)
        });
        frame.recorder.end_label();
        recorded?;
        frame.end_update();
        Ok(frame)
    }

    /// Says that the frames which have not been submitted yet never will be. The next one uploads
    /// the whole scene again, and may take the last one's serial.
    pub fn abandon(&mut self) {
        self.recorder.abandon();
        self.phase = Phase::Broken;
        self.last_good_serial = None;
    }

    /// Reads the GPU's times and counts as soon as a frame has finished, rather than when the
    /// next begins. It never waits.
    ///
    /// # Safety
    ///
    /// `completed` is true, as for a [`Frame`].
    pub unsafe fn collect(&mut self, completed: u64) -> std::result::Result<(), RenderError> {
        self.recorder.collect(Some(completed))?;
        self.stats.read_device(&self.recorder);
        Ok(())
    }

    /// Times, counts and memory.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// Every object's [`Classification`](crate::Classification), by object index, as the last
    /// frame left them. Shaders and transfers may read it until the next frame begins.
    /// `None` if there are no objects, or if that frame failed or was abandoned.
    pub fn classifications(&self) -> Option<vk::DescriptorBufferInfo> {
        self.gpu_scene.as_ref().filter(|_| self.phase == Phase::Finished)?.classifier.results()
    }

    /// Whether the device's copy is of this scene, and can be trusted.
    pub(crate) fn holds(&self, scene: &Scene) -> bool {
        self.phase == Phase::Finished
            && self.gpu_scene.as_ref().is_some_and(|gpu_scene| gpu_scene.scene == scene.id)
    }

    /// After a failed frame, the last one whose uploads the device is sure to see.
    pub(crate) fn last_good_serial(&self) -> Option<u64> {
        self.last_good_serial
    }

    fn check_serials(&self, frame: &Frame) -> Result {
        let allowed = format_args!("above the last frame's, {:?}", self.last_serial);
        let retried = self.phase != Phase::Finished && Some(frame.serial) == self.last_serial;
        check::that(
            Some(frame.serial) > self.last_serial || retried,
            "serial",
            frame.serial,
            allowed,
        )?;
        let allowed = format_args!("below the frame's own serial, {}", frame.serial);
        Ok(check::that(
            frame.completed < Some(frame.serial),
            "completed",
            frame.completed,
            allowed,
        )?)
    }
}
