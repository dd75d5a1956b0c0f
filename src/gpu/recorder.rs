//! Records into a borrowed command buffer. A pass declares what it uses, and the barriers that
//! follow from that are gathered and issued before its next command.

use std::collections::VecDeque;

use ash::vk::{self, Handle};
use bytemuck::Pod;

use super::{
    Access, Binding, BufferRef, DepthTest, Formats, Gpu, ImageRef, Inputs, OwnedSet, PassTime,
    Program, SampledView, SetLayout, Variant,
    frame_resources::{COUNTERS, FrameResources},
    name::Name,
    pace::Pace,
    pipelines::{PUSH_BYTES, Pipeline, PipelineDesc, Pipelines, STAGES},
    uploads::Uploads,
};
use crate::error::Result;

/// The most workgroups along one axis that Vulkan guarantees.
const MOST_GROUPS: u32 = 65_535;
/// Threads in a workgroup of `thread.glsl`.
const GROUP_THREADS: u32 = 64;

pub struct Recorder {
    pub gpu: Gpu,
    pub commands: vk::CommandBuffer,
    pub pipelines: Pipelines,
    /// Of the last frame known to have finished.
    pub times: Vec<PassTime>,
    pub counters: [u32; COUNTERS],
    /// Of this frame.
    pub draw_calls: u32,
    pub pace: Pace,
    /// Of the rendering that is open.
    pub(super) formats: Formats,
    pub(super) unset_depth_test: Option<DepthTest>,
    pub(super) frame: FrameResources,
    /// Oldest first.
    earlier: VecDeque<FrameResources>,
    bound: Pipeline,
    open_labels: u32,
    memory_barrier: vk::MemoryBarrier2<'static>,
    image_barriers: Vec<vk::ImageMemoryBarrier2<'static>>,
}

impl Recorder {
    pub fn new(gpu: Gpu) -> Result<Self> {
        Ok(Self {
            commands: vk::CommandBuffer::null(),
            pipelines: Pipelines::new(gpu.clone()),
            times: Vec::new(),
            counters: [0; COUNTERS],
            draw_calls: 0,
            pace: Pace::default(),
            formats: Formats::default(),
            unset_depth_test: None,
            frame: FrameResources::new(&gpu)?,
            earlier: VecDeque::new(),
            bound: Pipeline::default(),
            open_labels: 0,
            memory_barrier: Default::default(),
            image_barriers: Vec::new(),
            gpu,
        })
    }

    /// Starts a frame, taking back whatever finished frames held.
    pub fn begin(
        &mut self,
        commands: vk::CommandBuffer,
        serial: u64,
        completed: Option<u64>,
    ) -> Result {
        let ran_out = self.gpu.take_ran_out();
        if ran_out {
            let frames = self.earlier.iter_mut().chain([&mut self.frame]);
            frames.for_each(|frame| frame.uploads = Uploads::default());
        }
        self.pace.begin(ran_out);
        self.gpu.begin_frame(serial, completed);
        self.collect(completed)?;
        let is_free = |frame: &FrameResources| Some(frame.serial) <= completed;
        // The oldest goes first, so that none lies idle with a large ring, which only use shrinks.
        let never_ran = self.commands.is_null() || self.frame.serial == serial;
        let next = match self.earlier.pop_front_if(|frame| !never_ran && is_free(frame)) {
            None if never_ran || is_free(&self.frame) => None,
            None => Some(FrameResources::new(&self.gpu)?),
            oldest => oldest,
        };
        if let Some(next) = next {
            self.earlier.push_back(std::mem::replace(&mut self.frame, next));
        }
        self.commands = commands;
        self.frame.serial = serial;
        self.draw_calls = 0;
        self.open_labels = 0;
        self.memory_barrier = Default::default();
        self.image_barriers.clear();
        self.pipelines.lacking.clear();
        self.frame.uploads.reset();
        self.frame.timers.reset(&self.gpu, commands);
        self.frame.sets.reset(&self.gpu)
    }

    /// Goes on with the frame in a command buffer that will be submitted after the present one.
    pub fn continue_in(&mut self, commands: vk::CommandBuffer) {
        self.flush();
        self.commands = commands;
    }

    /// Reads the times and counters of the frames that have finished.
    pub fn collect(&mut self, completed: Option<u64>) -> Result {
        for frame in self.earlier.iter_mut().chain([&mut self.frame]) {
            if Some(frame.serial) <= completed && std::mem::take(&mut frame.unread) {
                frame.timers.read(&self.gpu, &mut self.times)?;
                self.counters =
                    bytemuck::pod_read_unaligned(frame.counters.mapped(0, frame.counters.size));
            }
        }
        Ok(())
    }

    /// Ends a frame, bringing the first words of `counters` back with it.
    pub fn end(&mut self, counters: BufferRef<'_>) {
        let raw = self.frame.counters.whole().raw;
        let size = self.frame.counters.size;
        self.copy_buffer(counters.part(0, size), BufferRef::untracked(raw, 0, size));
        self.wait([Access::TRANSFER_WRITE, Access::HOST_READ]);
        self.flush();
        self.frame.unread = true;
    }

    /// Some of the frames recorded so far may never run, so none of their queries is read.
    pub fn abandon(&mut self) {
        self.earlier.iter_mut().chain([&mut self.frame]).for_each(|frame| frame.unread = false);
    }

    /// Of the frame being recorded.
    pub fn serial(&self) -> u64 {
        self.frame.serial
    }

    pub fn uploaded_bytes(&self) -> u64 {
        self.frame.uploads.total
    }

    /// Lets `record` add to the command buffer, unless this is a dry run.
    pub(super) fn command(&self, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) {
        if let Some(device) = self.gpu.device() {
            record(device, self.commands);
        }
    }

    /// Records under a label, with a timer and a CPU scope.
    pub fn pass<T>(
        &mut self,
        name: &'static str,
        record: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        profiling::scope!("pass", name);
        self.label(format_args!("{name}"), |this| {
            let queries = this.frame.timers.reserve(&this.gpu, name);
            queries.inspect(|&[start, _]| this.frame.timers.stamp(&this.gpu, this.commands, start));
            let recorded = record(this);
            queries.inspect(|&[_, end]| this.frame.timers.stamp(&this.gpu, this.commands, end));
            recorded
        })
    }

    pub fn label<T>(
        &mut self,
        name: std::fmt::Arguments<'_>,
        record: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.begin_label(name);
        let recorded = record(self);
        self.end_label();
        recorded
    }

    pub fn begin_label(&mut self, name: std::fmt::Arguments<'_>) {
        let Some(debug) = &self.gpu.debug else { return };
        let name = Name::new(name);
        self.open_labels += 1;
        // SAFETY: the buffer is recording.
        unsafe {
            debug.cmd_begin_debug_utils_label(
                self.commands,
                &vk::DebugUtilsLabelEXT::default().label_name(name.as_c_str()),
            )
        };
    }

    pub fn end_label(&mut self) {
        if let Some(debug) = &self.gpu.debug {
            self.open_labels -= 1;
            // SAFETY: the buffer is recording, inside a label of ours.
            unsafe { debug.cmd_end_debug_utils_label(self.commands) };
        }
    }

    /// Ends the labels that a failure left open.
    pub fn end_open_labels(&mut self) {
        (0..self.open_labels).for_each(|_| self.end_label());
    }

    pub fn need_buffer(&mut self, buffer: BufferRef<'_>, access: Access) {
        let access = Access { layout: vk::ImageLayout::UNDEFINED, ..access };
        if let Some(sides) = buffer.tracker.and_then(|tracker| tracker.advance(access)) {
            self.wait(sides);
        }
    }

    pub fn need_image(&mut self, image: ImageRef<'_>, access: Access) {
        if let Some(sides) = image.tracker.advance(access) {
            self.transition(image, sides);
        }
    }

    /// Buffers share one barrier, since drivers treat them all alike.
    fn wait(&mut self, [before, after]: [Access; 2]) {
        if !before.stages.is_empty() {
            self.memory_barrier.src_stage_mask |= before.stages;
            self.memory_barrier.src_access_mask |= before.access;
            self.memory_barrier.dst_stage_mask |= after.stages;
            self.memory_barrier.dst_access_mask |= after.access;
        }
    }

    pub fn transition(&mut self, image: ImageRef<'_>, [before, after]: [Access; 2]) {
        // Barriers in one batch are not ordered among themselves.
        if self.image_barriers.iter().any(|pending| pending.image == image.raw) {
            self.flush();
        }
        self.image_barriers.push(
            vk::ImageMemoryBarrier2::default()
                .src_stage_mask(before.stages)
                .src_access_mask(before.access)
                .old_layout(before.layout)
                .dst_stage_mask(after.stages)
                .dst_access_mask(after.access)
                .new_layout(after.layout)
                .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                .image(image.raw)
                .subresource_range(image.range),
        );
    }

    /// Issues the barriers gathered so far.
    pub fn flush(&mut self) {
        let memory = [std::mem::take(&mut self.memory_barrier)];
        let memory = &memory[..usize::from(!memory[0].src_stage_mask.is_empty())];
        if !memory.is_empty() || !self.image_barriers.is_empty() {
            let info = vk::DependencyInfo::default()
                .memory_barriers(memory)
                .image_memory_barriers(&self.image_barriers);
            // SAFETY: the buffer is recording. Uses are never declared inside a rendering.
            self.command(|device, commands| unsafe {
                device.cmd_pipeline_barrier2(commands, &info)
            });
            self.image_barriers.clear();
        }
    }

    /// A set for this frame, with the uses of all its resources declared.
    pub fn set(&mut self, inputs: &impl Inputs) -> Result<vk::DescriptorSet> {
        self.need(inputs);
        self.frame.sets.write(&self.gpu, &mut self.pipelines, inputs)
    }

    /// A set to keep, of resources that will not be written again.
    pub fn owned_set(&mut self, inputs: &impl Inputs) -> Result<OwnedSet> {
        self.need(inputs);
        OwnedSet::new(&self.gpu, &mut self.pipelines, inputs)
    }

    /// A set of arrays to keep, of images that other sets have declared.
    pub fn owned_arrays(
        &mut self,
        layout: &SetLayout,
        element: impl Fn(usize, u32) -> SampledView,
    ) -> Result<OwnedSet> {
        OwnedSet::of_arrays(&self.gpu, &mut self.pipelines, layout, element)
    }

    fn need(&mut self, inputs: &impl Inputs) {
        for binding in inputs.bindings() {
            match binding {
                Binding::Buffer(buffer, access) => self.need_buffer(buffer, access),
                Binding::Texels(buffer, _) => self.need_buffer(buffer, Access::SHADER_READ),
                Binding::Image(image, access, _) => self.need_image(image, access),
                Binding::Sampler(_) | Binding::Absent => {}
            }
        }
    }

    /// Binds a variant of `program` that suits the open rendering, if there is one, and its sets.
    pub fn bind(
        &mut self,
        program: &'static Program,
        variant: Variant,
        sets: &[vk::DescriptorSet],
    ) -> Result {
        self.bound =
            self.pipelines.get(PipelineDesc { program, variant, formats: self.formats })?;
        let Pipeline { raw, bind_point, .. } = self.bound;
        // SAFETY: the buffer is recording, and the pipeline was built for these formats.
        self.command(|device, commands| unsafe {
            device.cmd_bind_pipeline(commands, bind_point, raw)
        });
        self.set_dynamic_state();
        if !sets.is_empty() {
            self.bind_sets(0, sets);
        }
        Ok(())
    }

    pub fn bind_sets(&mut self, first: u32, sets: &[vk::DescriptorSet]) {
        let Pipeline { layout, bind_point, .. } = self.bound;
        // SAFETY: each pass gives the sets that its program lists.
        self.command(|device, commands| unsafe {
            device.cmd_bind_descriptor_sets(commands, bind_point, layout, first, sets, &[])
        });
    }

    pub fn push<T: Pod>(&mut self, constants: &T) {
        const { assert!(size_of::<T>() <= PUSH_BYTES as usize) };
        // SAFETY: every layout has this range.
        self.command(|device, commands| unsafe {
            device.cmd_push_constants(
                commands,
                self.bound.layout,
                STAGES,
                0,
                bytemuck::bytes_of(constants),
            )
        });
    }

    pub fn dispatch(&mut self, [x, y, z]: [u32; 3]) {
        self.flush();
        // SAFETY: a compute program is bound with its sets.
        self.command(|device, commands| unsafe { device.cmd_dispatch(commands, x, y, z) });
    }

    /// With the three counts that start `groups`, whose use has been declared.
    pub fn dispatch_indirect(&mut self, groups: BufferRef<'_>) {
        self.flush();
        // SAFETY: a compute program is bound with its sets, and the buffer has this usage.
        self.command(|device, commands| unsafe {
            device.cmd_dispatch_indirect(commands, groups.raw, groups.offset)
        });
    }

    /// At least `groups` workgroups, in rows.
    pub fn dispatch_groups(&mut self, groups: u32) {
        let rows = groups.div_ceil(MOST_GROUPS).max(1);
        self.dispatch([groups.div_ceil(rows), rows, 1]);
    }

    /// For a shader that includes `thread.glsl`.
    pub fn dispatch_threads(&mut self, threads: u32) {
        self.dispatch_groups(threads.div_ceil(GROUP_THREADS));
    }
}
