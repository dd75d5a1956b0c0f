//! One frame of the atmosphere, from its uploads to its finish.

use std::time::Instant;

use ash::vk;
use glam::UVec2;

use super::{
    Atmosphere, AtmosphereView, GpuScene, Lending, Phase, Stats, check_view_masks,
    checked_projection,
};
use crate::{
    error::{RenderError, Result},
    gpu::{ImagePool, Recorder},
    host::{Borrowed, Frame, HostBounds, HostShadow},
    layout::features::Features,
    mirror::LentTextures,
    rules::{planar::Area, shadow::CASCADES},
    scene::{Camera, Relief, Scene, check},
};

/// A frame being recorded. Record any number of [views](Self::view), then [finish](Self::finish).
#[must_use = "a frame that is dropped unfinished counts as failed"]
pub struct AtmosphereFrame<'a> {
    pub(crate) recorder: &'a mut Recorder,
    pub(crate) gpu_scene: &'a mut GpuScene,
    pub(crate) stats: &'a mut Stats,
    pub(crate) scene: &'a Scene,
    pub(crate) lent_textures: &'a LentTextures,
    pub(super) view_commands: vk::CommandBuffer,
    pub(super) images: &'a mut ImagePool,
    pub(super) lending: &'a Lending,
    pub(super) phase: &'a mut Phase,
    pub(super) host_mask: Option<Borrowed>,
    pub(super) host_bounds: Option<HostBounds>,
    /// Features to have, whatever the scene uses.
    pub(super) assumed: Features,
    pub(super) resolves_in_compute: bool,
    started: Instant,
}

impl<'a> AtmosphereFrame<'a> {
    /// Checks the frame and starts it. No pass is recorded yet.
    pub(crate) fn open(
        atmosphere: &'a mut Atmosphere,
        frame: &Frame,
        scene: &'a Scene,
        assumed: Features,
    ) -> Result<Self> {
        let started = Instant::now();
        atmosphere.check_serials(frame)?;
        let current = atmosphere.holds(scene);
        let Atmosphere {
            gpu_scene, recorder, stats, phase, images, lending, lent_textures, ..
        } = atmosphere;
        frame.bounds.as_ref().map_or(Ok(()), |bounds| bounds.check(&recorder.gpu))?;
        let wants_mask = scene.has_host_mask();
        let allowed = "given exactly when a mask of the scene has the source Host";
        check::that(
            frame.mask.is_some() == wants_mask,
            "frame.mask",
            frame.mask.map(|mask| mask.image),
            allowed,
        )?;
        let host_mask = frame.mask.map(|mask| Borrowed::new("frame.mask", mask)).transpose()?;

        if *phase == Phase::Finished {
            atmosphere.last_good_serial = atmosphere.last_serial;
        }
        atmosphere.last_serial = Some(frame.serial);
        *phase = Phase::Open;
        if !current {
            *gpu_scene = None;
            images.clear();
            *lending = Lending::default();
        }
        let first_commands = frame.update_commands.unwrap_or(frame.commands);
        recorder.begin(first_commands, frame.serial, frame.completed)?;
        recorder.pace.limit(frame.upload_budget.unwrap_or(u64::MAX));
        images.next_frame();
        lending.shadows().next_frame();
        lent_textures.sync(scene);
        stats.begin();
        stats.missing_textures.extend(&lent_textures.absent);
        let gpu_scene = match gpu_scene {
            Some(gpu_scene) => gpu_scene,
            None => {
                gpu_scene.insert(recorder.label(format_args!("zonelight create"), |recorder| {
                    GpuScene::new(recorder, scene)
                })?)
            }
        };
        Ok(Self {
            recorder,
            gpu_scene,
            stats,
            scene,
            images,
            lending,
            lent_textures,
            view_commands: frame.commands,
            host_bounds: frame.bounds.clone(),
            assumed,
            phase,
            host_mask,
            resolves_in_compute: atmosphere.resolves_in_compute,
            started,
        })
    }

    /// As [`Atmosphere::classifications`], and readable from here on in this frame.
    pub fn classifications(&self) -> Option<vk::DescriptorBufferInfo> {
        self.gpu_scene.classifier.results()
    }

    /// Starts a view of `size` pixels, paints its masks, and bins its lights. Views share their
    /// bins, so the host records all that uses one view's descriptor set before it starts the next.
    pub fn view(
        &mut self,
        camera: &Camera,
        size: impl Into<UVec2>,
    ) -> std::result::Result<AtmosphereView<'_>, RenderError> {
        // SAFETY: no image is lent.
        unsafe { self.view_with_shadows(camera, size, &[]) }
    }

    /// As [`view`](Self::view), with shadow maps that the host has already drawn. They shadow
    /// lit air, the surfaces that the resolve lights, and those that the includes shade. They are
    /// copied, and given back before this returns.
    ///
    /// # Safety
    ///
    /// The command buffer is outside any rendering, and each image is as its description says.
    pub unsafe fn view_with_shadows(
        &mut self,
        camera: &Camera,
        size: impl Into<UVec2>,
        shadows: &[HostShadow<'_>],
    ) -> std::result::Result<AtmosphereView<'_>, RenderError> {
        check_view_masks(self.scene, camera.view_mask)?;
        let mut grounds = self.scene.masks().map(|(_, mask)| self.scene.ground_of(mask));
        if grounds.any(|ground| matches!(ground.relief, Relief::Baked(_))) {
            let text = "a baked ground is drawn from the scene's meshes, so it needs a Renderer; \
                        give a height map";
            return Err(RenderError::Unsupported(text.into()));
        }
        self.start_view(camera, size.into(), shadows)
    }

    pub(super) fn start_view(
        &mut self,
        camera: &Camera,
        size: UVec2,
        shadows: &[HostShadow<'_>],
    ) -> Result<AtmosphereView<'_>> {
        let projection = checked_projection(&self.recorder.gpu, camera, size)?;
        let mut images = self.lending.images();
        let mut lent = self.lending.shadows();
        lent.plan(self.scene, &projection, camera.view_mask, shadows, &mut images)?;

        self.recorder.begin_label(format_args!("zonelight masks"));
        // A host's shaders may read the masks anywhere.
        let painted = self.paint_masks(camera.view_mask, &[Area::EVERYWHERE]);
        self.recorder.end_label();
        let copied = painted.and_then(|()| lent.copy(self.recorder, shadows, &images));
        self.stats.shadow_maps_drawn += copied.inspect_err(|_| *self.phase = Phase::Broken)?;
        images.give_back(self.recorder);

        let shadows = lent.inputs();
        let mut view =
            AtmosphereView::open(self, projection, camera.view_mask, size, shadows, None, true)?;
        view.guarded("zonelight view", |view| {
            view.survey()?;
            view.hide_lights()?;
            view.bin_lights()?;
            if let Some(cascades) = shadows.sun_shadows.filter(|_| view.has_lit_air()) {
                view.bound_cascades(cascades, (shadows.cascades.len() * CASCADES) as u32)?;
            }
            view.bin_tiles_at_any_depth()
        })?;
        Ok(view)
    }

    /// Paints what has changed within `areas`, on the masks that a view takes.
    pub(crate) fn paint_masks(&mut self, view_mask: u32, areas: &[Area]) -> Result {
        let Self { recorder, gpu_scene, scene, stats, .. } = self;
        let GpuScene { top_down, placeholders, .. } = gpu_scene;
        // A dry run stands for every view.
        let is_dry_run = recorder.gpu.is_dry_run();
        let areas = if is_dry_run { &[Area::EVERYWHERE] } else { areas };
        let every_mask = scene.masks().filter(|_| is_dry_run);
        for (mask, _) in scene.masks_of_view(view_mask).chain(every_mask) {
            let texels = top_down.paint(recorder, scene, mask, areas, &placeholders.white)?;
            stats.painted_texels += texels;
        }
        Ok(())
    }

    /// Gives the host's mask back, and closes the frame.
    pub fn finish(self) {
        self.recorder.label(format_args!("zonelight finish"), |recorder| {
            self.host_mask.into_iter().for_each(|mask| mask.give_back(recorder));
            recorder.end(self.gpu_scene.counters.whole());
        });
        self.stats.finish(self.recorder, self.started.elapsed());
        match self.phase {
            Phase::Open => *self.phase = Phase::Finished,
            // The host may throw a failed frame away.
            _ => self.recorder.abandon(),
        }
    }
}
