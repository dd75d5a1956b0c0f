//! What the renderer keeps between frames, besides the atmosphere's copy of the scene. All of it
//! can be built again from the scene, and only saves time, but for the past that motion vectors need.

use glam::UVec2;

use super::{
    View,
    blended::BlendedQueue,
    casters::Casters,
    culler::{CullBuffers, OccluderList},
    extent::Extent,
    fog_wall::FogWall,
    footprint::Footprint,
    ground::GroundBake,
    local_shadows::LocalShadows,
    occlusion_culling::Worth,
    run_bounds::RunBounds,
    sun_shadows::{SunShadows, ViewCascades},
    viewpoint::Viewpoint,
};
use crate::{
    atmosphere::{AtmosphereFrame, IDLE_FRAMES, ShadowInputs},
    error::Result,
    gpu::Recorder,
    mirror::{DrawData, LightShadow, Motion, Salvage},
    rules::{planar::Area, view_projection::ViewProjection},
};

pub struct RendererState {
    pub draw_data: DrawData,
    pub cull_buffers: CullBuffers,
    pub run_bounds: RunBounds,
    pub fog_wall: FogWall,
    pub casters: Casters,
    pub blended: BlendedQueue,
    pub ground: GroundBake,
    pub sun_shadows: SunShadows,
    pub local_shadows: LocalShadows,
    pub motion: Option<Motion>,
    /// A view is known from frame to frame by its index among its frame's views.
    pub views: Vec<ViewState>,
    occlusion_worth: Worth,
    extent: Extent,
    /// The present view's.
    footprint: Vec<Area>,
}

/// What one view keeps.
#[derive(Default)]
pub struct ViewState {
    pub cascades: ViewCascades,
    /// Once it has culled by occlusion.
    pub occluders: Option<OccluderList>,
    /// The point and spot lights that have shadows in it.
    light_shadows: Vec<LightShadow>,
}

impl RendererState {
    /// It takes from `salvage` only if it succeeds.
    pub fn new(recorder: &mut Recorder, salvage: &mut Salvage) -> Result<Self> {
        Ok(Self {
            cull_buffers: CullBuffers::new(recorder)?,
            draw_data: DrawData::new(recorder, salvage)?,
            run_bounds: RunBounds::default(),
            fog_wall: FogWall::default(),
            casters: Casters::default(),
            occlusion_worth: Worth::default(),
            blended: BlendedQueue::default(),
            ground: GroundBake::default(),
            sun_shadows: SunShadows::default(),
            local_shadows: LocalShadows::default(),
            motion: None,
            views: Vec::new(),
            extent: Extent::default(),
            footprint: Vec::new(),
        })
    }

    /// Uploads the meshes, materials and batches that changed, and finds which maps are stale.
    pub fn upload_draw_data(
        &mut self,
        frame: &mut AtmosphereFrame<'_>,
        view_count: usize,
    ) -> Result {
        let AtmosphereFrame { recorder, gpu_scene, scene, stats, lent_textures, .. } = frame;
        self.views.resize_with(view_count.max(self.views.len()), ViewState::default);
        self.occlusion_worth.next_frame(recorder);
        recorder.label(format_args!("zonelight content"), |recorder| {
            recorder.pass("upload", |recorder| {
                self.draw_data.sync(
                    recorder,
                    scene,
                    &gpu_scene.objects,
                    lent_textures,
                    &gpu_scene.placeholders.white,
                )?;
                self.draw_data.list_missing(
                    scene,
                    &mut stats.missing_meshes,
                    &mut stats.missing_textures,
                );
                self.cull_buffers.fit(recorder, &self.draw_data)?;
                self.ground.update(&recorder.gpu, scene, &self.draw_data)?;
                self.extent.sync(scene, &self.draw_data);
                self.sun_shadows.update(&recorder.gpu, scene, self.extent.floor)?;
                self.local_shadows.update(&recorder.gpu, scene, gpu_scene)
            })
        })?;

        // A dry run draws every run, wherever it lies.
        if !recorder.gpu.is_dry_run() {
            self.run_bounds.sync(scene, &self.draw_data);
        }
        if self.sun_shadows.maps.is_none() && self.local_shadows.maps.is_none() {
            self.casters = Casters::default();
            return Ok(());
        }
        self.casters.sync(scene, gpu_scene, &self.draw_data, |change| {
            self.sun_shadows.disturb(change);
            self.local_shadows.disturb(change);
        });
        Ok(())
    }

    /// Uploads how objects have moved, if any of `views` asks for motion vectors.
    pub fn upload_motion(&mut self, frame: &mut AtmosphereFrame<'_>, views: &[View<'_>]) -> Result {
        if views.iter().all(|view| view.motion.is_none()) {
            self.motion.take_if(|motion| {
                motion.idle_frames += 1;
                motion.idle_frames > IDLE_FRAMES
            });
            return Ok(());
        }
        frame.recorder.label(format_args!("zonelight motion"), |recorder| {
            recorder.pass("upload", |recorder| {
                let motion = match &mut self.motion {
                    Some(motion) => motion,
                    None => self.motion.insert(Motion::new(recorder)?),
                };
                motion.sync(recorder, frame.scene)
            })
        })
    }

    /// Whether a view of `size` pixels culls by occlusion in this frame. If so, it has its list.
    pub fn culls_by_occlusion(
        &mut self,
        frame: &mut AtmosphereFrame<'_>,
        view_id: usize,
        size: UVec2,
    ) -> Result<bool> {
        let culls = self.occlusion_worth.holds(frame.recorder, frame.scene, &self.draw_data, size);
        let list = &mut self.views[view_id].occluders;
        if culls && list.is_none() {
            *list = Some(OccluderList::new(frame.recorder)?);
        }
        Ok(culls)
    }

    /// Fits a view's cascades, and chooses its lights that have shadows. It records nothing.
    pub fn assign_shadow_maps(
        &mut self,
        frame: &mut AtmosphereFrame<'_>,
        view_id: usize,
        view: &View<'_>,
        projection: &ViewProjection,
        mut eye: Viewpoint,
    ) {
        let AtmosphereFrame { recorder, gpu_scene, scene, stats, .. } = frame;
        let kept = &mut self.views[view_id];
        self.sun_shadows.fit(scene, &self.draw_data, projection, view, &mut kept.cascades);

        if recorder.gpu.is_dry_run() {
            // No frustum, so that every light is considered.
            eye.planes.fill(glam::Vec4::W);
        }
        stats.shadows_over_budget +=
            self.local_shadows.assign(scene, gpu_scene, view, &eye, &mut kept.light_shadows);
    }

    /// Paints what a view can read of its masks, once it has its shadow maps.
    pub fn paint_masks(
        &mut self,
        frame: &mut AtmosphereFrame<'_>,
        view_id: usize,
        view: &View<'_>,
        projection: &ViewProjection,
    ) -> Result {
        let footprint = Footprint {
            scene: frame.scene,
            gpu_scene: frame.gpu_scene,
            extent: &self.extent,
            projection,
            light_shadows: &self.views[view_id].light_shadows,
        };
        footprint.find(view, &mut self.footprint);
        frame.paint_masks(view.camera.view_mask, &self.footprint)
    }

    pub fn shadow_inputs(&self, view_id: usize) -> ShadowInputs<'_> {
        let kept = &self.views[view_id];
        ShadowInputs {
            sun_shadows: self.sun_shadows.maps.as_ref().map(|maps| &maps.image),
            cascades: &kept.cascades.suns,
            cascade_depths: kept.cascades.depths,
            lent_fade: None,
            local_shadows: self.local_shadows.maps.as_ref().map(|maps| &maps.image),
            light_shadows: &kept.light_shadows,
        }
    }
}
