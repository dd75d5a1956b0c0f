//! Draws what the cull kept for a viewpoint, and then lets the host draw in the same rendering.

use std::ops::Range;

use ash::vk;

use super::{
    HostDraws, Stage, StageKind,
    cull_queue::{CullSet, JobId},
    culler::{CullBuffers, Culler, Occluders},
    run_bounds::RunBounds,
    viewpoint::Viewpoint,
};
use crate::{
    atmosphere::{AtmosphereView, GBufferImages},
    error::Result,
    gpu::{Attachment, Attachments, DepthTest, Image, Load, PooledImage, Read, Recorder},
    mirror::DrawData,
    passes::{
        cull::Options,
        geometry::{Destination, Geometry, SurfaceInputs},
    },
    scene::{LightId, Rect, Scene},
};

/// Texels of its own slope by which a caster is pushed from the light. Receivers are also lifted.
const SHADOW_SLOPE_BIAS: f32 = -0.75;

pub struct Drawer<'a, 'host> {
    pub culler: Culler<'a>,
    pub host: Option<&'a mut (dyn HostDraws + 'host)>,
    /// Levels, for the eye's renderings.
    pub mip_bias: f32,
    run_bounds: &'a RunBounds,
    scene: &'a Scene,
    /// The view's set as a host's shaders take it.
    host_set: vk::DescriptorSet,
    /// A set of [`SurfaceInputs`].
    surfaces: vk::DescriptorSet,
}

/// One rendering of geometry.
struct Rendering<'a> {
    attachments: Attachments<'a>,
    destination: Destination,
    /// They share a viewpoint and a round.
    jobs: Range<JobId>,
    /// `None` if the host has no part in it.
    stage: Option<StageKind>,
    /// The light whose shadow it draws.
    light: Option<LightId>,
}

impl<'a> Rendering<'a> {
    /// Of one job, with no part for the host.
    fn new(attachments: Attachments<'a>, destination: Destination, job: JobId) -> Self {
        Self { attachments, destination, jobs: job..job + 1, stage: None, light: None }
    }

    fn with_stage(self, stage: StageKind) -> Self {
        Self { stage: Some(stage), ..self }
    }
}

impl<'a, 'host> Drawer<'a, 'host> {
    pub fn new<'view: 'a>(
        air: &mut AtmosphereView<'view>,
        draw_data: &'a DrawData,
        run_bounds: &'a RunBounds,
        buffers: &'a mut CullBuffers,
        host: Option<&'a mut (dyn HostDraws + 'host)>,
    ) -> Result<Self> {
        let surfaces = air.recorder.set(&SurfaceInputs {
            materials: Read(draw_data.materials.table.whole()),
            drawables: Read(draw_data.drawables.whole()),
            influences: draw_data.meshes.influences.texels(),
            joints: draw_data.poses.joints.texels(),
            placings: draw_data.materials.placings.texels(),
        })?;
        let culler = Culler::new(air, draw_data, buffers);
        let host_set = air.descriptor_set();
        Ok(Self { culler, host, mip_bias: 0.0, run_bounds, scene: air.scene, host_set, surfaces })
    }

    pub fn draw_occluders(
        &mut self,
        recorder: &mut Recorder,
        jobs: Range<JobId>,
        depth: &PooledImage<'_>,
        cleared_depth: f32,
    ) -> Result {
        let attachments = Attachments::new(Rect::sized(depth.size))
            .with_depth(depth.attachment(Load::ClearDepth(cleared_depth)));
        let first = Rendering::new(attachments, Destination::Occluders, jobs.start);
        self.draw(recorder, &Rendering { jobs, ..first })
    }

    pub fn draw_gbuffer(
        &mut self,
        recorder: &mut Recorder,
        job: JobId,
        gbuffer: &GBufferImages<'_>,
        cleared_depth: f32,
    ) -> Result {
        let attachments = Attachments::new(Rect::sized(gbuffer.depth.size))
            .with_color(gbuffer.surfaces.attachment(Load::Discard))
            .with_color(gbuffer.extras.as_ref().map(|extras| extras.attachment(Load::Discard)))
            .with_depth(gbuffer.depth.attachment(Load::ClearDepth(cleared_depth)));
        let paged = recorder.gpu.descriptor_indexing;
        let destination = Destination::GBuffer { extras: gbuffer.extras.is_some(), paged };
        let rendering =
            Rendering::new(attachments, destination, job).with_stage(StageKind::GBuffer);
        recorder.pass("G-buffer", |recorder| self.draw(recorder, &rendering))
    }

    pub fn draw_blended(
        &mut self,
        recorder: &mut Recorder,
        job: JobId,
        light: &PooledImage<'_>,
        depth: &PooledImage<'_>,
    ) -> Result {
        let attachments = Attachments::new(Rect::sized(light.size))
            .with_color(light.attachment(Load::Keep))
            .with_depth(depth.attachment(Load::Keep));
        let rendering = Rendering::new(attachments, Destination::Light, job);
        self.draw(recorder, &rendering.with_stage(StageKind::Blended))
    }

    /// `set` is of `PoseMotionInputs`.
    pub fn draw_pose_motion(
        &mut self,
        recorder: &mut Recorder,
        job: JobId,
        set: vk::DescriptorSet,
        displacements: &PooledImage<'_>,
        depth: &PooledImage<'_>,
    ) -> Result {
        let attachments = Attachments::new(Rect::sized(depth.size))
            .with_color(displacements.attachment(Load::ClearToZero))
            .with_depth(depth.attachment(Load::Keep));
        self.draw(recorder, &Rendering::new(attachments, Destination::PoseMotion(set), job))
    }

    pub fn draw_shadow_map(
        &mut self,
        recorder: &mut Recorder,
        job: JobId,
        id: LightId,
        map: Attachments<'_>,
    ) -> Result {
        let is_sun = self.scene.lights[id].is_directional();
        let stage = if is_sun { StageKind::SunShadow } else { StageKind::LocalShadow };
        let rendering = Rendering::new(map, Destination::Depth, job).with_stage(stage);
        self.draw(recorder, &Rendering { light: Some(id), ..rendering })
    }

    /// It takes the cull's queue for itself.
    pub fn draw_ground(
        &mut self,
        recorder: &mut Recorder,
        from: Viewpoint,
        heights: &Image,
    ) -> Result {
        let counts = self.culler.draw_data.batches.counts;
        self.culler.start(Options::WHOLE, Occluders::Ignores);
        let job = self.culler.queue_mut().push_whole(counts, from, CullSet::GROUND);
        let depth = Attachment { image: heights.whole(), load: Load::ClearDepth(0.0) };
        let attachments = Attachments::new(Rect::sized(heights.size())).with_depth(depth);
        self.draw(recorder, &Rendering::new(attachments, Destination::Depth, job))
    }

    fn draw(&mut self, recorder: &mut Recorder, rendering: &Rendering<'_>) -> Result {
        let Rendering { ref attachments, destination, ref jobs, stage, light } = *rendering;
        self.culler.cull(recorder, jobs.start)?;
        let Culler { draw_data, shared, ref buffers, .. } = self.culler;
        let queue = self.culler.queue();
        let from = &queue.jobs[jobs.start].viewpoint;
        let Viewpoint { origin, clip_from_offset, depth_compare, front, .. } = *from;
        let geometry = Geometry {
            positions: draw_data.meshes.positions.whole(),
            attributes: draw_data.meshes.attributes.whole(),
            indices: draw_data.meshes.indices.whole(),
            instances: buffers.instances.whole(),
            draws: buffers.draws.whole(),
            shared,
            surfaces: self.surfaces,
            destination,
            clip_from_offset,
            front,
            mip_bias: if destination == Destination::Depth { 0.0 } else { self.mip_bias },
        };
        geometry.declare(recorder);
        let slope_bias = if light.is_some() { SHADOW_SLOPE_BIAS } else { 0.0 };
        let set_of = |maps| match destination {
            Destination::GBuffer { paged: true, .. } => draw_data.materials.maps.pages.set(maps),
            Destination::PoseMotion(set) => set,
            _ => draw_data.materials.maps.set(maps),
        };

        let commands = recorder.commands;
        let stage_of = |kind| Stage {
            kind,
            commands,
            descriptor_set: self.host_set,
            features: shared.features.constant(),
            origin,
            clip_from_offset,
            depth_compare,
            slope_bias,
            size: attachments.area.size,
            light,
        };
        let mut host = self.host.as_deref_mut().zip(stage.map(stage_of));
        let in_secondaries = host.take_if(|(host, stage)| host.uses_secondaries(stage.kind));
        let first_part =
            if in_secondaries.is_some() { attachments.suspending() } else { *attachments };

        let drawn = recorder.render(&first_part, |recorder| {
            recorder.depth_test(DepthTest { compare: depth_compare, slope_bias });
            for job in &queue.jobs[jobs.clone()] {
                let draws = buffers.draws.items(job.first_draw..job.first_draw);
                let geometry = Geometry { draws, ..geometry };
                let batches = &draw_data.batches;
                match &job.runs {
                    Some(own) => geometry.record(recorder, queue.runs[own.clone()].iter(), set_of),
                    None if destination == Destination::Depth => {
                        geometry.record(recorder, batches.depth_runs.iter(), set_of)
                    }
                    None => {
                        let runs = self.run_bounds.in_view(&batches.runs, from);
                        geometry.record(recorder, runs, set_of)
                    }
                }?;
            }
            if let Some((host, stage)) = host {
                recorder.label(format_args!("host draws"), |_| host.record(&stage));
            }
            Ok(())
        });
        // Even after a failure, since a suspended rendering cannot be submitted.
        if let Some((host, stage)) = in_secondaries {
            recorder.resume_for_secondaries(attachments, || host.record(&stage));
        }
        drawn
    }
}
