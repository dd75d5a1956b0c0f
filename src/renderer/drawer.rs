//! Culls the scene's objects for one viewpoint, and draws those that are left.
//!
//! Viewpoints take turns with one buffer of instances, so its size follows the scene and not the
//! number of shadow maps.

use ash::vk::{self, BufferUsageFlags as Usage};
use glam::{Vec3, Vec4};

use super::{HostDraws, Stage, StageKind, viewpoint::Viewpoint};
use crate::{
    error::Result,
    gpu::{
        Attachments, BufferRef, GpuArray, Image, ImageRef, Load, MemoryUse, Read, Recorder,
        Uniform, Write,
    },
    layout::{
        bit_if,
        features::{SHADER_FEATURES, SHADOW_MASKS, feature},
        object::{Draw, InstanceData, SeatBlock, drawable},
    },
    mirror::{DrawData, DrawState, Objects, Run},
    passes::{
        Shared,
        cull::{self, Cull, CullInputs, option},
        geometry::{Destination, Geometry, SurfaceInputs},
    },
    scene::{AlphaMode, LightId, Rect, Scene},
};

/// Texels of its own slope by which a caster is pushed from the light. Receivers are also lifted.
const SHADOW_SLOPE_BIAS: f32 = -0.75;

pub struct DrawBuffers {
    draws: GpuArray<Draw>,
    instances: GpuArray<InstanceData>,
    seats: GpuArray<SeatBlock>,
    sorted: Vec<Blended>,
    blended_runs: Vec<Run>,
}

/// A blended object, with all that decides when it is drawn.
struct Blended {
    sort_order: i32,
    /// Of its centre, in metres.
    depth: f32,
    serial: u64,
    slot: u32,
}

impl DrawBuffers {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        let usage = Usage::STORAGE_BUFFER;
        Ok(Self {
            draws: GpuArray::with_usage(
                recorder,
                "draws",
                usage | Usage::INDIRECT_BUFFER,
                MemoryUse::Scene,
            )?,
            instances: GpuArray::with_usage(
                recorder,
                "instances",
                usage | Usage::VERTEX_BUFFER,
                MemoryUse::Scene,
            )?,
            seats: GpuArray::new(recorder, "seats")?,
            sorted: Vec::new(),
            blended_runs: Vec::new(),
        })
    }

    pub fn fit(&mut self, recorder: &mut Recorder, draw_data: &DrawData) -> Result {
        let (blended, batches) = (draw_data.blended.len(), &draw_data.batches);
        self.draws.fit(recorder, blended.max(batches.draw_count as usize))?;
        self.instances.fit(recorder, blended.max(batches.instance_count as usize))?;
        self.seats.fit(recorder, seat_blocks(draw_data) as usize)
    }
}

fn seat_blocks(draw_data: &DrawData) -> u32 {
    draw_data.batches.seat_count.div_ceil(SeatBlock::SEATS).max(1)
}

/// The cull's options for objects of a `drawable` kind.
pub fn cull_options(kind: u32, features: u32, any_hide_in_dark: bool) -> u32 {
    // Order does not show in depth alone, and each blended object has a draw of its own.
    let output = if kind == drawable::OPAQUE { option::SEATS } else { option::INSTANCES };
    output
        | bit_if(kind == drawable::BLENDED, option::LISTED)
        | bit_if(kind == drawable::CASTER && features & SHADOW_MASKS != 0, option::CASTERS)
        | bit_if(
            kind != drawable::GROUND && any_hide_in_dark && features & feature::MASK != 0,
            option::HIDE_IN_DARK,
        )
}

pub struct Drawer<'a, 'host> {
    pub scene: &'a Scene,
    pub draw_data: &'a DrawData,
    pub objects: &'a Objects,
    pub shared: Shared,
    pub buffers: &'a mut DrawBuffers,
    pub host: Option<&'a mut (dyn HostDraws + 'host)>,
    /// The view's set as a host's shaders take it.
    pub host_set: vk::DescriptorSet,
}

impl Drawer<'_, '_> {
    /// Keeps the opaque objects of a `drawable` kind. `light_mask` chooses among casters.
    pub fn cull(
        &self,
        recorder: &mut Recorder,
        from: &Viewpoint,
        kind: u32,
        light_mask: u32,
    ) -> Result {
        let batches = &self.draw_data.batches;
        if batches.draw_count == 0 {
            return Ok(());
        }
        recorder.copy_buffer(
            batches.empty_draws.items(0..batches.draw_count),
            self.buffers.draws.whole(),
        );
        self.dispatch(
            recorder,
            from,
            (kind, light_mask),
            (batches.table.whole(), self.scene.objects.end()),
        )
    }

    fn dispatch(
        &self,
        recorder: &mut Recorder,
        from: &Viewpoint,
        (kind, light_mask): (u32, u32),
        (list, count): (BufferRef<'_>, u32),
    ) -> Result {
        let hides = self.draw_data.flags.any & drawable::HIDE_IN_DARK != 0;
        let Viewpoint { planes: [a, b, c, d, e, f], sweep, origin, view_mask, .. } = *from;
        let cull = Cull {
            planes: [a, b, c, d, e, f, sweep.map_or(Vec4::W, |sweep| Vec3::Y.extend(-sweep.floor))],
            origin,
            count,
            sweep: sweep.map_or(Vec3::ZERO, |sweep| sweep.direction),
            kind,
            view_mask,
            light_mask,
            options: cull_options(kind, self.shared.features, hides)
                | bit_if(sweep.is_some(), option::SWEPT),
            padding: 0,
        };
        let inputs = CullInputs {
            transforms: Read(self.objects.transforms.whole()),
            objects: Read(self.objects.table.whole()),
            drawables: Read(self.draw_data.drawables.whole()),
            materials: Read(self.draw_data.materials.table.whole()),
            batches: Read(self.draw_data.batches.table.whole()),
            list: Read(list),
            draws: Write(self.buffers.draws.whole()),
            instances: Write(self.buffers.instances.whole()),
            constants: Uniform(recorder.upload(&[cull])?),
            groups: Read(self.objects.groups.whole()),
            seats: Write(self.buffers.seats.items(0..seat_blocks(self.draw_data))),
        };
        cull::record(recorder, self.shared, &inputs, &cull)
    }

    /// Draws what was culled last.
    pub fn gbuffer(
        &mut self,
        recorder: &mut Recorder,
        from: &Viewpoint,
        [gbuffer, depth]: [&Image; 2],
        extras: Option<&Image>,
        cleared_depth: f32,
    ) -> Result {
        let attachments = Attachments {
            area: Rect::sized(depth.size()),
            colors: [Some(gbuffer), extras]
                .map(|image| image.map(|image| (image.whole(), Load::Discard))),
            depth: Some((depth.whole(), Load::ClearDepth(cleared_depth))),
        };
        self.draw(
            recorder,
            from,
            &attachments,
            Destination::GBuffer { extras: extras.is_some() },
            Some((StageKind::GBuffer, None)),
        )
    }

    pub fn shadow_map(
        &mut self,
        recorder: &mut Recorder,
        from: &Viewpoint,
        (kind, light): (StageKind, LightId),
        map: ImageRef<'_>,
        side: u32,
    ) -> Result {
        self.cull(recorder, from, drawable::CASTER, self.scene.lights[light].light_mask)?;
        let attachments =
            Attachments::depth(map, Load::ClearDepth(0.0), Rect::new([0; 2], [side; 2]));
        self.draw(recorder, from, &attachments, Destination::Depth, Some((kind, Some(light))))
    }

    pub fn ground(&mut self, recorder: &mut Recorder, from: &Viewpoint, heights: &Image) -> Result {
        self.cull(recorder, from, drawable::GROUND, u32::MAX)?;
        let attachments =
            Attachments::depth(heights.whole(), Load::ClearDepth(0.0), Rect::sized(heights.size()));
        self.draw(recorder, from, &attachments, Destination::Depth, None)
    }

    /// Draws the blended objects over `light`, by `sort_order` and then farthest first.
    pub fn blended(
        &mut self,
        recorder: &mut Recorder,
        from: &Viewpoint,
        forward: Vec3,
        [light, depth]: [&Image; 2],
    ) -> Result {
        let (scene, draw_data, DrawBuffers { sorted, blended_runs, draws, .. }) =
            (self.scene, self.draw_data, &mut *self.buffers);
        sorted.clear();
        sorted.extend(draw_data.blended.iter().filter_map(|&slot| {
            let (id, object) = scene.objects.entry(slot)?;
            let center = object.transform.transform_point3(scene.bounds_of(slot, object).center());
            let depth = (center - from.origin).dot(forward);
            Some(Blended { sort_order: object.sort_order, depth, serial: id.serial, slot })
        }));
        sorted.sort_unstable_by(|a, b| {
            let by_depth = b.depth.total_cmp(&a.depth);
            a.sort_order.cmp(&b.sort_order).then(by_depth).then(a.serial.cmp(&b.serial))
        });

        blended_runs.clear();
        if !sorted.is_empty() {
            let batch_of = |&Blended { slot, .. }: &Blended| {
                let ((state, mesh), object) = (draw_data.batch_of(slot)?, scene.objects.at(slot)?);
                // Flat things, which come by the thousand, keep their shared draw call.
                let backs_first = state.double_sided
                    && scene.materials[object.material].alpha_mode == AlphaMode::Blend
                    && scene.bounds_of(slot, object).size().min_element() > 0.0;
                Some((DrawState { backs_first, ..state }, mesh))
            };
            let batches = (0..).zip(sorted.iter().filter_map(batch_of));
            let empty = batches.map(|(place, (state, mesh))| {
                Run::extend(blended_runs, state, place);
                draw_data.meshes.stored[mesh as usize].draw(place)
            });
            let empty = recorder.upload_each(sorted.len(), empty)?;
            recorder.copy_buffer(empty, draws.whole());
            let list = (
                recorder.upload_each(sorted.len(), sorted.iter().map(|blended| blended.slot))?,
                sorted.len() as u32,
            );
            self.dispatch(recorder, from, (drawable::BLENDED, u32::MAX), list)?;
        }
        let attachments = Attachments {
            depth: Some((depth.whole(), Load::Keep)),
            ..Attachments::color(light.whole(), Load::Keep, Rect::sized(light.size()))
        };
        self.draw(
            recorder,
            from,
            &attachments,
            Destination::Light,
            Some((StageKind::Blended, None)),
        )
    }

    fn draw(
        &mut self,
        recorder: &mut Recorder,
        from: &Viewpoint,
        attachments: &Attachments<'_>,
        destination: Destination,
        stage: Option<(StageKind, Option<LightId>)>,
    ) -> Result {
        let (draw_data, meshes, shared) = (self.draw_data, &self.draw_data.meshes, self.shared);
        let geometry = Geometry {
            positions: meshes.positions.whole(),
            attributes: meshes.attributes.whole(),
            indices: meshes.indices.whole(),
            instances: self.buffers.instances.whole(),
            draws: self.buffers.draws.whole(),
            surfaces: SurfaceInputs {
                materials: Read(draw_data.materials.table.whole()),
                drawables: Read(draw_data.drawables.whole()),
                influences: meshes.influences.texels(),
                joints: draw_data.poses.joints.texels(),
                placings: draw_data.materials.placings.texels(),
            },
        };
        let geometry = geometry.declare(recorder, shared)?;
        let runs = if destination == Destination::Light {
            &self.buffers.blended_runs
        } else {
            &draw_data.batches.runs
        };
        let Viewpoint { origin, clip_from_offset, depth_compare, front, .. } = *from;

        recorder.render(attachments, |recorder| {
            let is_shadow = matches!(stage, Some((_, Some(_))));
            let slope_bias = if is_shadow { SHADOW_SLOPE_BIAS } else { 0.0 };
            recorder.depth_test(depth_compare, slope_bias);
            geometry.record(recorder, destination, (clip_from_offset, front), runs, |maps| {
                draw_data.materials.maps.set(maps)
            })?;
            if let Some((host, (kind, light))) = self.host.as_deref_mut().zip(stage) {
                let (commands, size, features) =
                    (recorder.commands, attachments.area.size, shared.features & SHADER_FEATURES);
                let stage = Stage {
                    kind,
                    commands,
                    descriptor_set: self.host_set,
                    features,
                    origin,
                    clip_from_offset,
                    depth_compare,
                    slope_bias,
                    size,
                    light,
                };
                recorder.label(format_args!("host draws"), |_| host.record(&stage));
            }
            Ok(())
        })
    }
}
