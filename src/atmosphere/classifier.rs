//! Decides which objects the classify pass must look at again.

use ash::vk;

use super::GpuScene;
use crate::{
    error::Result,
    gpu::{Access, BufferRef, Context, GpuArray, MemoryUse, Read, Recorder, Write},
    host::HostBounds,
    layout::{Bounds, Classification},
    mirror::List,
    passes::classify::{self, ClassifyInputs, Work, option},
    scene::{Scene, check, limits},
};

pub struct Classifier {
    pub table: GpuArray<Classification>,
    pub count: u32,
    of_host: bool,
}

impl Classifier {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        Ok(Self {
            table: GpuArray::shaded(recorder, "classifications", MemoryUse::Scene)?,
            count: 0,
            of_host: false,
        })
    }

    pub fn results(&self) -> Option<vk::DescriptorBufferInfo> {
        (self.count > 0).then(|| self.table.items(0..self.count).info())
    }
}

impl HostBounds {
    pub(super) fn check(&self, gpu: &Context) -> Result {
        let (most, alignment) = (limits::OBJECTS, gpu.limits.min_storage_buffer_offset_alignment);
        check::that(
            self.count as usize <= most,
            "bounds.count",
            self.count,
            format_args!("at most {most}"),
        )?;
        check::that(
            self.offset.is_multiple_of(alignment),
            "bounds.offset",
            self.offset,
            format_args!("a multiple of {alignment}"),
        )?;
        let allowed = format_args!("within the count, {}", self.count);
        Ok(check::that(self.changed.end <= self.count, "bounds.changed", &self.changed, allowed)?)
    }

    fn buffer(&self) -> Option<BufferRef<'static>> {
        let size = u64::from(self.count) * size_of::<Bounds>() as u64;
        (size > 0).then_some(BufferRef {
            raw: self.buffer,
            offset: self.offset,
            size,
            tracker: None,
        })
    }
}

impl GpuScene {
    /// Returns how many objects were classified for their own sake.
    pub(super) fn classify(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        host: Option<&HostBounds>,
        changed: [Option<List>; 2],
    ) -> Result<u32> {
        let Self { classifier, zones, objects, .. } = self;
        let count = host.map_or(scene.objects.end(), |host| host.count);
        // First, so that the count never runs past the buffer.
        classifier.table.fit(recorder, count as usize)?;
        let known = std::mem::replace(&mut classifier.count, count).min(count);
        let everything = std::mem::replace(&mut classifier.of_host, host.is_some())
            != host.is_some()
            || zones.all_disturbed;

        // A binding that goes unread still needs some buffer.
        let unused = objects.table.whole();
        let inputs = ClassifyInputs {
            zones: Read(zones.table.whole()),
            buckets: Read(zones.buckets.whole()),
            entries: Read(zones.entries.whole()),
            transforms: Read(objects.transforms.whole()),
            objects: Read(objects.table.whole()),
            host_bounds: Read(host.and_then(HostBounds::buffer).unwrap_or(unused)),
            list: Read(unused),
            classifications: Write(classifier.table.whole()),
            counters: Write(self.counters.whole()),
            groups: Read(objects.groups.whole()),
        };
        let source = host.map_or(classify::options_for(scene), |_| option::HOST_BOUNDS);
        let variant = classify::variant(self.features, source);
        let mut classified = 0;
        let mut run = |work: Work, list: Option<BufferRef<'_>>| {
            classified += match &work {
                Work::Range(range) => range.len() as u32,
                Work::Listed(count) => *count,
                Work::Sweep(..) => 0,
            };
            let inputs = ClassifyInputs { list: list.map_or(inputs.list, Read), ..inputs };
            classify::record(recorder, &inputs, work, variant, scene.zones.span() + 1)
        };

        if everything {
            run(Work::Range(0..count), None)?;
        } else if let Some(host) = host {
            run(Work::Range(host.changed.start..host.changed.end.min(known)), None)?;
            run(Work::Range(known..count), None)?;
        } else {
            changed
                .into_iter()
                .flatten()
                .try_for_each(|(list, count)| run(Work::Listed(count), Some(list)))?;
        }
        if let Some(disturbed) = zones.map.disturbed.filter(|_| !everything) {
            run(Work::Sweep(known, disturbed), None)?;
        }
        recorder.need_buffer(classifier.table.whole(), Access::SHADER_READ);
        recorder.need_buffer(classifier.table.whole(), Access::TRANSFER_READ);
        Ok(classified)
    }
}
