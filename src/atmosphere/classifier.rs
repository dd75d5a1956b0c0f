//! Decides which objects the classify pass must look at again.

use ash::vk;

use super::GpuScene;
use crate::{
    error::Result,
    gpu::{Access, BufferRef, Context, GpuArray, IndexList, MemoryUse, Read, Recorder, Write},
    host::HostBounds,
    layout::{Bounds, Classification, features::Features},
    mirror::ChangedObjects,
    passes::classify::{Classify, ClassifyInputs, Options, Work},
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
            table: GpuArray::read_per_pixel(recorder, "classifications", MemoryUse::Scene)?,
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
        let most = limits::OBJECTS;
        let alignment = gpu.limits.min_storage_buffer_offset_alignment;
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
        (size > 0).then_some(BufferRef::untracked(self.buffer, self.offset, size))
    }
}

impl GpuScene {
    /// Returns how many objects it classified, not counting those near a changed zone.
    pub(super) fn classify(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        host: Option<&HostBounds>,
        changed: ChangedObjects,
    ) -> Result<u32> {
        let Self { classifier, zones, objects, .. } = self;
        let count = host.map_or(scene.objects.end(), |host| host.count);
        // First, so that the count never runs past the buffer.
        classifier.table.fit(recorder, count as usize)?;
        let known = std::mem::replace(&mut classifier.count, count).min(count);
        let was_of_host = std::mem::replace(&mut classifier.of_host, host.is_some());
        let everything = was_of_host != host.is_some() || zones.all_disturbed;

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
            facets: Read(zones.facets.table.whole()),
        };
        let options = Options::HOST_BOUNDS.when(host.is_some())
            | Options::GROUPS.when(host.is_none() && scene.groups.len() > 0)
            | Options::TOUCH.when(self.features.contains(Features::TOUCH_ZONING));
        let pass = Classify {
            inputs,
            features: self.features,
            options,
            zone_count: scene.zones.span() + 1,
        };

        let mut classified = 0;
        if everything {
            classified += pass.record(recorder, Work::Range(0..count))?;
        } else if let Some(host) = host {
            let known_and_changed = host.changed.start..host.changed.end.min(known);
            classified += pass.record(recorder, Work::Range(known_and_changed))?;
            classified += pass.record(recorder, Work::Range(known..count))?;
        } else {
            for list in [changed.moved, changed.edited].into_iter().flatten() {
                classified += pass.record(recorder, Work::Listed(list))?;
            }
        }
        if let Some(disturbed) = zones.map.disturbed.filter(|_| !everything) {
            pass.record(recorder, Work::Sweep { count: known, disturbed })?;
        }
        if recorder.gpu.is_dry_run() {
            // Later frames, in which objects and zones move, need these variants.
            let indices = BufferRef::untracked(unused.raw, 0, 0);
            if host.is_none() {
                pass.record(recorder, Work::Listed(IndexList { indices, count }))?;
            }
            pass.record(recorder, Work::Sweep { count, disturbed: Default::default() })?;
        }
        recorder.need_buffer(classifier.table.whole(), Access::SHADER_READ);
        recorder.need_buffer(classifier.table.whole(), Access::TRANSFER_READ);
        Ok(classified)
    }
}
