//! Culls the scene's objects for one viewpoint.
//!
//! Viewpoints take turns with one buffer of instances, so its size follows the scene and not the
//! number of shadow maps.

use ash::vk::BufferUsageFlags as Usage;
use glam::{Vec3, Vec4};

use super::viewpoint::Viewpoint;
use crate::{
    error::Result,
    gpu::{BufferRef, GpuArray, IndexList, MemoryUse, Read, Recorder, Uniform, Write},
    layout::{
        features::Features,
        object::{Draw, DrawableFlags, InstanceData, SeatBlock},
    },
    mirror::{DrawData, Objects},
    passes::{
        Shared,
        cull::{self, Cull, CullInputs, Options},
    },
};

/// What the cull writes, and the draws that follow it read.
pub struct CullBuffers {
    pub draws: GpuArray<Draw>,
    pub instances: GpuArray<InstanceData>,
    seats: GpuArray<SeatBlock>,
}

impl CullBuffers {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        let indirect = Usage::STORAGE_BUFFER | Usage::INDIRECT_BUFFER;
        let vertex = Usage::STORAGE_BUFFER | Usage::VERTEX_BUFFER;
        Ok(Self {
            draws: GpuArray::with_usage(recorder, "draws", indirect, MemoryUse::Scene)?,
            instances: GpuArray::with_usage(recorder, "instances", vertex, MemoryUse::Scene)?,
            seats: GpuArray::new(recorder, "seats")?,
        })
    }

    pub fn fit(&mut self, recorder: &mut Recorder, draw_data: &DrawData) -> Result {
        let blended = draw_data.blended.len();
        self.draws.fit(recorder, blended.max(draw_data.batches.draw_count as usize))?;
        self.instances.fit(recorder, blended.max(draw_data.batches.instance_count as usize))?;
        self.seats.fit(recorder, seat_blocks(draw_data) as usize)
    }
}

fn seat_blocks(draw_data: &DrawData) -> u32 {
    draw_data.batches.seat_count.div_ceil(SeatBlock::SEATS).max(1)
}

/// Which objects a cull looks at.
#[derive(Clone, Copy)]
pub enum CullSet {
    Opaque,
    /// Those that cast shadows from a light with this mask.
    Casters {
        light_mask: u32,
    },
    Ground,
    /// Blended ones, each with a draw of its own.
    Blended {
        sorted: IndexList,
        empty_draws: BufferRef<'static>,
    },
}

pub struct Culler<'a> {
    pub draw_data: &'a DrawData,
    pub objects: &'a Objects,
    /// One more than the highest object index.
    pub object_count: u32,
    pub shared: Shared,
    pub buffers: &'a CullBuffers,
}

impl Culler<'_> {
    pub fn cull_opaque(&self, recorder: &mut Recorder, eye: &Viewpoint) -> Result {
        recorder.pass("cull", |recorder| self.cull(recorder, eye, CullSet::Opaque))
    }

    pub fn cull(&self, recorder: &mut Recorder, from: &Viewpoint, cull_set: CullSet) -> Result {
        let batches = &self.draw_data.batches;
        let mut cull = self.constants(from, cull_set);
        // A binding that goes unread still needs some buffer.
        let mut list = batches.table.whole();
        let mut empty_draws = batches.empty_draws.items(0..batches.draw_count);
        if let CullSet::Blended { sorted, empty_draws: one_each } = cull_set {
            cull.count = sorted.count;
            list = sorted.indices;
            empty_draws = one_each;
        }
        if empty_draws.size == 0 {
            return Ok(());
        }
        recorder.copy_buffer(empty_draws, self.buffers.draws.whole());

        let inputs = CullInputs {
            transforms: Read(self.objects.transforms.whole()),
            objects: Read(self.objects.table.whole()),
            drawables: Read(self.draw_data.drawables.whole()),
            materials: Read(self.draw_data.materials.table.whole()),
            batches: Read(batches.table.whole()),
            list: Read(list),
            draws: Write(self.buffers.draws.whole()),
            instances: Write(self.buffers.instances.whole()),
            constants: Uniform(recorder.upload(&[cull])?),
            groups: Read(self.objects.groups.whole()),
            seats: Write(self.buffers.seats.items(0..seat_blocks(self.draw_data))),
        };
        cull::record(recorder, self.shared, &inputs, &cull)
    }

    fn constants(&self, from: &Viewpoint, cull_set: CullSet) -> Cull {
        let features = self.shared.features;
        let any_hides = self.draw_data.flags.any.contains(DrawableFlags::HIDE_IN_DARK);
        let hiding = Options::HIDE_IN_DARK.when(any_hides && features.contains(Features::MASK));
        let masked = Options::CASTERS.when(features.contains(Features::SHADOW_MASKS));
        // Only opaque objects need seats: the order of instances does not show in depth alone.
        let (kind, options) = match cull_set {
            CullSet::Opaque => (DrawableFlags::OPAQUE, Options::SEATS | hiding),
            CullSet::Casters { .. } => {
                (DrawableFlags::CASTER, Options::INSTANCES | hiding | masked)
            }
            CullSet::Ground => (DrawableFlags::GROUND, Options::INSTANCES),
            CullSet::Blended { .. } => {
                (DrawableFlags::BLENDED, Options::INSTANCES | Options::LISTED | hiding)
            }
        };

        let mut planes = [from.sweep.map_or(Vec4::W, |sweep| Vec3::Y.extend(-sweep.floor)); 7];
        planes[..6].copy_from_slice(&from.planes);
        Cull {
            planes,
            origin: from.origin,
            count: self.object_count,
            sweep: from.sweep.map_or(Vec3::ZERO, |sweep| sweep.direction),
            kind,
            view_mask: from.view_mask,
            light_mask: if let CullSet::Casters { light_mask } = cull_set {
                light_mask
            } else {
                u32::MAX
            },
            options: options | Options::SWEPT.when(from.sweep.is_some()),
            padding: 0,
        }
    }
}
