//! Draws what was culled last, and then lets the host draw in the same rendering.

use ash::vk;

use super::{
    HostDraws, Stage, StageKind,
    culler::{CullBuffers, CullSet, Culler},
    viewpoint::Viewpoint,
};
use crate::{
    atmosphere::{AtmosphereView, GBufferImages},
    error::Result,
    gpu::{Attachment, Attachments, DepthTest, Image, Load, PooledImage, Read, Recorder},
    mirror::{DrawData, Run},
    passes::geometry::{Destination, Geometry, SurfaceInputs},
    scene::{LightId, Rect, Scene},
};

/// Texels of its own slope by which a caster is pushed from the light. Receivers are also lifted.
const SHADOW_SLOPE_BIAS: f32 = -0.75;

pub struct Drawer<'a, 'host> {
    pub culler: Culler<'a>,
    pub host: Option<&'a mut (dyn HostDraws + 'host)>,
    scene: &'a Scene,
    /// The view's set as a host's shaders take it.
    host_set: vk::DescriptorSet,
}

/// One rendering of geometry.
struct Rendering<'a> {
    attachments: Attachments<'a>,
    destination: Destination,
    runs: &'a [Run],
    /// `None` if the host has no part in it.
    stage: Option<StageKind>,
    /// The light whose shadow it draws.
    light: Option<LightId>,
}

impl<'a, 'host> Drawer<'a, 'host> {
    pub fn new<'view: 'a>(
        air: &AtmosphereView<'view>,
        draw_data: &'a DrawData,
        buffers: &'a CullBuffers,
        host: Option<&'a mut (dyn HostDraws + 'host)>,
    ) -> Self {
        let culler = Culler {
            draw_data,
            objects: &air.gpu_scene.objects,
            object_count: air.scene.objects.end(),
            shared: air.shared,
            buffers,
        };
        Self { culler, host, scene: air.scene, host_set: air.descriptor_set() }
    }

    pub fn draw_gbuffer(
        &mut self,
        recorder: &mut Recorder,
        eye: &Viewpoint,
        gbuffer: &GBufferImages<'_>,
        cleared_depth: f32,
    ) -> Result {
        let rendering = Rendering {
            attachments: Attachments::new(Rect::sized(gbuffer.depth.size))
                .with_color(gbuffer.surfaces.attachment(Load::Discard))
                .with_color(gbuffer.extras.as_ref().map(|extras| extras.attachment(Load::Discard)))
                .with_depth(gbuffer.depth.attachment(Load::ClearDepth(cleared_depth))),
            destination: Destination::GBuffer { extras: gbuffer.extras.is_some() },
            runs: &self.culler.draw_data.batches.runs,
            stage: Some(StageKind::GBuffer),
            light: None,
        };
        recorder.pass("G-buffer", |recorder| self.draw(recorder, eye, &rendering))
    }

    pub fn draw_blended(
        &mut self,
        recorder: &mut Recorder,
        eye: &Viewpoint,
        runs: &[Run],
        light: &PooledImage<'_>,
        depth: &PooledImage<'_>,
    ) -> Result {
        let rendering = Rendering {
            attachments: Attachments::new(Rect::sized(light.size))
                .with_color(light.attachment(Load::Keep))
                .with_depth(depth.attachment(Load::Keep)),
            destination: Destination::Light,
            runs,
            stage: Some(StageKind::Blended),
            light: None,
        };
        self.draw(recorder, eye, &rendering)
    }

    /// Culls for it first.
    pub fn draw_shadow_map(
        &mut self,
        recorder: &mut Recorder,
        from: &Viewpoint,
        id: LightId,
        map: Attachments<'_>,
    ) -> Result {
        let light = &self.scene.lights[id];
        self.culler.cull(recorder, from, CullSet::Casters { light_mask: light.light_mask })?;
        let stage =
            if light.is_directional() { StageKind::SunShadow } else { StageKind::LocalShadow };
        let rendering = Rendering {
            attachments: map,
            destination: Destination::Depth,
            runs: &self.culler.draw_data.batches.runs,
            stage: Some(stage),
            light: Some(id),
        };
        self.draw(recorder, from, &rendering)
    }

    /// Culls for it first.
    pub fn draw_ground(
        &mut self,
        recorder: &mut Recorder,
        from: &Viewpoint,
        heights: &Image,
    ) -> Result {
        self.culler.cull(recorder, from, CullSet::Ground)?;
        let depth = Attachment { image: heights.whole(), load: Load::ClearDepth(0.0) };
        let rendering = Rendering {
            attachments: Attachments::new(Rect::sized(heights.size())).with_depth(depth),
            destination: Destination::Depth,
            runs: &self.culler.draw_data.batches.runs,
            stage: None,
            light: None,
        };
        self.draw(recorder, from, &rendering)
    }

    fn draw(
        &mut self,
        recorder: &mut Recorder,
        from: &Viewpoint,
        rendering: &Rendering<'_>,
    ) -> Result {
        let Culler { draw_data, shared, buffers, .. } = self.culler;
        let geometry = Geometry {
            positions: draw_data.meshes.positions.whole(),
            attributes: draw_data.meshes.attributes.whole(),
            indices: draw_data.meshes.indices.whole(),
            instances: buffers.instances.whole(),
            draws: buffers.draws.whole(),
            surfaces: SurfaceInputs {
                materials: Read(draw_data.materials.table.whole()),
                drawables: Read(draw_data.drawables.whole()),
                influences: draw_data.meshes.influences.texels(),
                joints: draw_data.poses.joints.texels(),
                placings: draw_data.materials.placings.texels(),
            },
        };
        let geometry = geometry.declare(recorder, shared)?;
        let Rendering { ref attachments, destination, runs, stage, light } = *rendering;
        let Viewpoint { origin, clip_from_offset, depth_compare, front, .. } = *from;
        let slope_bias = if light.is_some() { SHADOW_SLOPE_BIAS } else { 0.0 };

        recorder.render(attachments, |recorder| {
            recorder.depth_test(DepthTest { compare: depth_compare, slope_bias });
            let set_of = |maps| draw_data.materials.maps.set(maps);
            geometry.record(recorder, destination, clip_from_offset, front, runs, set_of)?;
            if let Some((host, kind)) = self.host.as_deref_mut().zip(stage) {
                let stage = Stage {
                    kind,
                    commands: recorder.commands,
                    descriptor_set: self.host_set,
                    features: shared.features.constant(),
                    origin,
                    clip_from_offset,
                    depth_compare,
                    slope_bias,
                    size: attachments.area.size,
                    light,
                };
                recorder.label(format_args!("host draws"), |_| host.record(&stage));
            }
            Ok(())
        })
    }
}
