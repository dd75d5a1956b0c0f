//! Runs the cull for the viewpoints in a queue, a round at a time.

use ash::vk::BufferUsageFlags as Usage;
use glam::UVec2;

use super::cull_queue::{CullQueue, JobId, Room, Round};
use crate::{
    atmosphere::{AtmosphereView, GpuScene},
    error::Result,
    gpu::{BufferRef, GpuArray, MemoryUse, Read, Recorder, Write},
    layout::{
        features::Features,
        object::{Draw, DrawableFlags, InstanceData},
    },
    mirror::DrawData,
    passes::{
        Shared,
        cull::{
            Constants, Cull, CullInputs, DrawInputs, FaceInputs, GpuViewpoint, Item,
            MOST_OCCLUDERS, MarkWord, Options,
        },
        depth_pyramid,
    },
};

/// What the cull writes, and the draws that follow it read. Views take turns with it.
pub struct CullBuffers {
    pub draws: GpuArray<Draw>,
    pub instances: GpuArray<InstanceData>,
    pub pyramid: GpuArray<f32>,
    marks: GpuArray<MarkWord>,
    viewpoints: GpuArray<GpuViewpoint>,
    /// Bound in place of a view's own, by a cull that finds none.
    no_occluders: OccluderList,
    /// The most that any round has needed since the batches had this layout.
    most_needed: Room,
    layout: u64,
    queue: CullQueue,
}

/// The objects that were large and in sight in a view's last frame, and after them their number.
pub struct OccluderList(GpuArray<Item>);

impl OccluderList {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        let mut items = GpuArray::new(recorder, "occluders")?;
        items.fit(recorder, MOST_OCCLUDERS as usize + 1)?;
        Ok(Self(items))
    }
}

impl CullBuffers {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        let indirect = Usage::STORAGE_BUFFER | Usage::INDIRECT_BUFFER;
        let vertex = Usage::STORAGE_BUFFER | Usage::VERTEX_BUFFER;
        Ok(Self {
            draws: GpuArray::with_usage(recorder, "draws", indirect, MemoryUse::Scene)?,
            instances: GpuArray::with_usage(recorder, "instances", vertex, MemoryUse::Scene)?,
            pyramid: GpuArray::written_for_texels(recorder, "depth pyramid")?,
            marks: GpuArray::new(recorder, "marks")?,
            viewpoints: GpuArray::new(recorder, "viewpoints")?,
            no_occluders: OccluderList::new(recorder)?,
            most_needed: Room::default(),
            layout: 0,
            queue: CullQueue::default(),
        })
    }

    /// Gives up room that a scene which has shrunk no longer needs.
    pub fn fit(&mut self, recorder: &mut Recorder, draw_data: &DrawData) -> Result {
        let batches = &draw_data.batches;
        if std::mem::replace(&mut self.layout, batches.layout) == batches.layout {
            return Ok(());
        }
        let for_the_eye = Room::of_scene(batches.counts);
        let needed = std::mem::take(&mut self.most_needed);
        // A sun's cascades and the eye need five times the eye's own.
        let has_shrunk = needed.instances > 8 * for_the_eye.instances;
        let room = if has_shrunk { for_the_eye } else { needed.max(for_the_eye) };
        self.most_needed = room;
        self.draws.fit(recorder, room.draws as usize)?;
        self.instances.fit(recorder, room.instances as usize)?;
        self.marks.fit(recorder, room.mark_words as usize)
    }

    pub fn enlarge_pyramid(&mut self, recorder: &Recorder, size: UVec2) -> Result {
        self.pyramid.enlarge(recorder, depth_pyramid::cell_count(size))
    }

    fn enlarge(&mut self, recorder: &Recorder, room: Room, viewpoints: usize) -> Result {
        self.most_needed = self.most_needed.max(room);
        self.draws.enlarge(recorder, room.draws as usize)?;
        self.instances.enlarge(recorder, room.instances as usize)?;
        self.marks.enlarge(recorder, room.mark_words as usize)?;
        self.viewpoints.enlarge(recorder, viewpoints)
    }
}

/// What a cull does with a view's list of occluders.
#[derive(Clone, Copy)]
pub enum Occluders<'a> {
    Ignores,
    /// They are its items.
    Reads(&'a OccluderList),
    /// The eye writes it again.
    Finds(&'a OccluderList),
}

pub struct Culler<'a> {
    pub draw_data: &'a DrawData,
    pub buffers: &'a mut CullBuffers,
    pub shared: Shared,
    gpu_scene: &'a GpuScene,
    /// One more than the highest object index.
    object_end: u32,
    options: Options,
    occluders: Occluders<'a>,
    /// The round whose draws the buffers hold.
    culled: Option<usize>,
}

impl<'a> Culler<'a> {
    pub fn new(
        air: &AtmosphereView<'a>,
        draw_data: &'a DrawData,
        buffers: &'a mut CullBuffers,
    ) -> Self {
        Self {
            draw_data,
            buffers,
            shared: air.shared,
            gpu_scene: air.gpu_scene,
            object_end: air.scene.objects.end(),
            options: Options::empty(),
            occluders: Occluders::Ignores,
            culled: None,
        }
    }

    /// Empties the queue. `options` are all that the viewpoints to come could need in this scene,
    /// whichever come in this frame, so that frames share their pipelines.
    pub fn start(&mut self, options: Options, occluders: Occluders<'a>) {
        let features = self.shared.features;
        let any_hides = self.draw_data.flags.any.contains(DrawableFlags::HIDE_IN_DARK);
        let unused = Options::HIDE_IN_DARK.when(!any_hides || !features.contains(Features::MASK))
            | Options::SHADOW_MASKS.when(!features.contains(Features::SHADOW_MASKS))
            | Options::LEVELS.when(!features.contains(Features::LODS));
        self.options = (options | Options::HIDE_IN_DARK | Options::LEVELS) - unused;
        self.occluders = occluders;
        self.culled = None;
        self.buffers.queue.clear();
    }

    pub fn queue(&self) -> &CullQueue {
        &self.buffers.queue
    }

    pub fn queue_mut(&mut self) -> &mut CullQueue {
        &mut self.buffers.queue
    }

    /// Culls for a job, and all others of its round, unless that was the last to be culled.
    pub fn cull(&mut self, recorder: &mut Recorder, job: JobId) -> Result {
        let index = self.queue().jobs[job].round;
        let round = &self.queue().rounds[index];
        let (room, viewpoints) = (round.room, round.whole.len() + round.listed.len());
        if self.culled.replace(index) == Some(index) || room.draws == 0 {
            return Ok(());
        }
        self.buffers.enlarge(recorder, room, viewpoints)?;
        self.record(recorder, &self.queue().rounds[index])
    }

    fn record(&self, recorder: &mut Recorder, round: &Round) -> Result {
        let Self { draw_data, gpu_scene, ref buffers, .. } = *self;
        let whole_count = round.whole.len() as u32;
        let viewpoint_count = whole_count + round.listed.len() as u32;
        let all = round.whole.iter().chain(&round.listed).map(|viewpoint| {
            // A stand-in pipeline has every option compiled in.
            let usable = self.options | Options::DEPTH | Options::ONLY_IF_SEEN;
            GpuViewpoint { options: viewpoint.options & usable, ..*viewpoint }
        });
        let any_has = |option| all.clone().any(|viewpoint| viewpoint.options.contains(option));

        let staged = recorder.load_each(viewpoint_count as usize, all.clone())?;
        let viewpoints = buffers.viewpoints.whole();
        let marks = buffers.marks.items(0..round.room.mark_words);
        recorder.copy_buffer(staged, viewpoints);
        recorder.zero_buffer(marks);
        recorder.zero_buffer(buffers.draws.items(0..round.room.draws));
        let mut found = &buffers.no_occluders;
        if let Occluders::Finds(list) = self.occluders
            && any_has(Options::FINDS_OCCLUDERS)
        {
            recorder.zero_buffer(list.0.whole());
            found = list;
        }
        let (items, item_count) = self.items(recorder, round)?;

        let constants = Constants {
            object_count: if whole_count > 0 { self.object_end } else { 0 },
            item_count,
            whole_count,
            seat_count: draw_data.batches.counts.seats,
            object_end: self.object_end,
        };
        let cull = Cull { shared: self.shared, options: self.options, constants, viewpoint_count };
        let pyramid = buffers.pyramid.texels();
        if any_has(Options::ONLY_IF_SEEN) {
            cull.see_faces(recorder, &FaceInputs { pyramid, viewpoints: Write(viewpoints) })?;
        }
        let inputs = CullInputs {
            transforms: Read(gpu_scene.objects.transforms.whole()),
            objects: Read(gpu_scene.objects.table.whole()),
            drawables: Read(draw_data.drawables.whole()),
            groups: Read(gpu_scene.objects.groups.whole()),
            batches: Read(draw_data.batches.table.whole()),
            items: Read(items),
            viewpoints: Read(viewpoints),
            levels: draw_data.batches.levels.texels(),
            pyramid,
            marks: Write(marks),
            occluders: Write(found.0.whole()),
            counters: Write(gpu_scene.counters.whole()),
        };
        cull.mark(recorder, &inputs)?;
        let inputs = DrawInputs {
            transforms: inputs.transforms,
            drawables: inputs.drawables,
            materials: Read(draw_data.materials.table.whole()),
            batches: inputs.batches,
            items: inputs.items,
            viewpoints: inputs.viewpoints,
            levels: inputs.levels,
            marks: inputs.marks,
            draws: Write(buffers.draws.whole()),
            instances: Write(buffers.instances.whole()),
        };
        cull.write_draws(recorder, &inputs)
    }

    /// A round's items on the device, and how many there are.
    fn items(&self, recorder: &mut Recorder, round: &Round) -> Result<(BufferRef<'a>, u32)> {
        if let Occluders::Reads(list) = self.occluders {
            return Ok((list.0.whole(), round.room.draws / round.listed.len() as u32));
        }
        if round.items.is_empty() {
            // A binding that goes unread still needs some buffer.
            return Ok((self.draw_data.batches.table.whole(), 0));
        }
        let whole_count = round.whole.len() as u32;
        let items = round.items.iter();
        let items =
            items.map(|it| Item { first_viewpoint: whole_count + it.first_viewpoint, ..*it });
        Ok((recorder.upload_each(round.items.len(), items)?, round.items.len() as u32))
    }
}
