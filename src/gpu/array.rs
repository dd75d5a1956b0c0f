//! Arrays on the device that grow and shrink, and take changes at a cost that follows the changes.

use std::{marker::PhantomData, ops::Range};

use ash::vk::{self, BufferUsageFlags as Usage};
use bytemuck::Pod;

use super::{
    Buffer, BufferRef, Inputs, MemoryUse, Owned, Program, QuirkTexels, Read, Recorder, Texels,
    Variant, Write, descriptor_set, shader,
};
use crate::error::Result;

const FEWEST_ITEMS: u64 = 16;
/// Bytes that are not worth a new buffer to get back.
const NEVER_SHRUNK: u64 = 64 << 10;

descriptor_set! {
    struct ScatterInputs {
        indices: Read,
        items: Read,
        table: Write,
    }
}

pub static SCATTER: Program = Program {
    name: "scatter",
    shaders: &[&shader::SCATTER_COMP],
    sets: &[ScatterInputs::LAYOUT],
    features: 0,
    raster: None,
};

/// Indices into an array, on the device.
#[derive(Debug, Clone, Copy)]
pub struct IndexList {
    pub indices: BufferRef<'static>,
    pub count: u32,
}

/// Items that were never written are zero.
pub struct GpuArray<T> {
    name: &'static str,
    usage: Usage,
    purpose: MemoryUse,
    texels: Option<Owned<vk::BufferView>>,
    /// A second view, of four words a texel: see [`Self::also_in_rows`].
    rows: Option<Owned<vk::BufferView>>,
    buffer: Buffer,
    /// Staged runs, each with its offset in bytes.
    queued: Vec<(BufferRef<'static>, u64)>,
    item: PhantomData<T>,
}

// SAFETY: the queued spans have no tracker, which is all that keeps a `BufferRef` on its thread.
unsafe impl<T: Send> Send for GpuArray<T> {}

impl<T: Pod> GpuArray<T> {
    const ITEM: u64 = size_of::<T>() as u64;

    /// A storage buffer of the scene's.
    pub fn new(recorder: &mut Recorder, name: &'static str) -> Result<Self> {
        Self::with_usage(recorder, name, Usage::STORAGE_BUFFER, MemoryUse::Scene)
    }

    /// A storage buffer that shading indexes for each pixel, and so has [`Self::quirk_texels`].
    pub fn read_per_pixel(
        recorder: &mut Recorder,
        name: &'static str,
        purpose: MemoryUse,
    ) -> Result<Self> {
        let mut usage = Usage::STORAGE_BUFFER;
        if recorder.gpu.quirks.slow_storage_reads {
            usage |= Usage::UNIFORM_TEXEL_BUFFER;
        }
        Self::with_usage(recorder, name, usage, purpose)
    }

    /// One that is only copied to and read as [`Self::texels`], which lets it outgrow the 128 MiB
    /// that some devices allow a storage buffer.
    pub fn of_texels(
        recorder: &mut Recorder,
        name: &'static str,
        purpose: MemoryUse,
    ) -> Result<Self> {
        const { assert!(size_of::<T>().is_multiple_of(16)) };
        Self::with_usage(recorder, name, Usage::UNIFORM_TEXEL_BUFFER, purpose)
    }

    /// One of words that one pass writes, and later ones read as [`Self::texels`].
    pub fn written_for_texels(recorder: &mut Recorder, name: &'static str) -> Result<Self> {
        let usage = Usage::STORAGE_BUFFER | Usage::UNIFORM_TEXEL_BUFFER;
        Self::with_usage(recorder, name, usage, MemoryUse::Targets)
    }

    /// For an array of words that shading also reads four at a time, as [`Self::quirk_rows`].
    pub fn also_in_rows(mut self, recorder: &Recorder) -> Result<Self> {
        if self.texels.is_some() {
            self.rows = Some(self.buffer.texel_view(&recorder.gpu, self.name, true)?);
        }
        Ok(self)
    }

    pub fn quirk_rows(&self) -> QuirkTexels<'_> {
        QuirkTexels(self.rows.as_ref().map(|view| Texels(self.whole(), **view)))
    }

    fn texel_view(&self, recorder: &Recorder, buffer: &Buffer) -> Result<Owned<vk::BufferView>> {
        buffer.texel_view(&recorder.gpu, self.name, Self::ITEM.is_multiple_of(16))
    }

    pub fn texels(&self) -> Texels<'_> {
        self.quirk_texels().0.expect("it was made to be read as texels")
    }

    pub fn quirk_texels(&self) -> QuirkTexels<'_> {
        QuirkTexels(self.texels.as_ref().map(|view| Texels(self.whole(), **view)))
    }

    pub fn with_usage(
        recorder: &mut Recorder,
        name: &'static str,
        usage: Usage,
        purpose: MemoryUse,
    ) -> Result<Self> {
        let buffer = Buffer::new(&recorder.gpu, name, FEWEST_ITEMS * Self::ITEM, usage, purpose)?;
        recorder.zero_buffer(buffer.whole());
        let mut table = Self {
            name,
            usage,
            purpose,
            texels: None,
            rows: None,
            buffer,
            queued: Vec::new(),
            item: PhantomData,
        };
        if usage.contains(Usage::UNIFORM_TEXEL_BUFFER) {
            table.texels = Some(table.texel_view(recorder, &table.buffer)?);
        }
        Ok(table)
    }

    pub fn whole(&self) -> BufferRef<'_> {
        self.buffer.whole()
    }

    pub fn items(&self, range: Range<u32>) -> BufferRef<'_> {
        self.whole().part(u64::from(range.start) * Self::ITEM, range.len() as u64 * Self::ITEM)
    }

    /// Makes room for `length` items, keeping those that it holds.
    pub fn reserve(&mut self, recorder: &mut Recorder, length: usize) -> Result {
        if length as u64 * Self::ITEM <= self.buffer.size {
            return Ok(());
        }
        self.fit(recorder, length)
    }

    /// As [`Self::reserve`], and gives up most of any room past `length` that it does not need.
    pub fn fit(&mut self, recorder: &mut Recorder, length: usize) -> Result {
        let successor = self.successor(recorder, length)?;
        self.move_into(recorder, successor)
    }

    /// Makes room for `length` items, for a caller that writes them before it reads them.
    pub fn enlarge(&mut self, recorder: &Recorder, length: usize) -> Result {
        if length as u64 * Self::ITEM > self.buffer.size
            && let Some(successor) = self.successor(recorder, length)?
        {
            self.swap(recorder, successor)?;
        }
        Ok(())
    }

    /// A buffer for `length` items, unless the present one suits. It changes and records nothing.
    pub fn successor(&self, recorder: &Recorder, length: usize) -> Result<Option<Buffer>> {
        let needed = length as u64 * Self::ITEM;
        let held = self.buffer.size;
        let roomy = if needed > held {
            held * 3 / 2
        } else if held > (4 * needed).max(NEVER_SHRUNK) {
            (needed * 3 / 2).max(FEWEST_ITEMS * Self::ITEM)
        } else {
            return Ok(None);
        };
        let limit = recorder.gpu.buffer_limit(self.usage);
        let size = (roomy.min(limit) / Self::ITEM * Self::ITEM).max(needed);
        Buffer::new(&recorder.gpu, self.name, size, self.usage, self.purpose).map(Some)
    }

    /// Takes a [successor](Self::successor), with as many of the items as fit it.
    pub fn move_into(&mut self, recorder: &mut Recorder, successor: Option<Buffer>) -> Result {
        let Some(successor) = successor else { return Ok(()) };
        let old = self.swap(recorder, successor)?;
        let kept = old.size.min(self.buffer.size);
        if kept < self.buffer.size {
            recorder.zero_buffer(self.whole().part(kept, self.buffer.size - kept));
        }
        recorder.copy_buffer(old.whole().part(0, kept), self.whole());
        Ok(())
    }

    fn swap(&mut self, recorder: &Recorder, new: Buffer) -> Result<Buffer> {
        let rows = self.rows.as_ref().map(|_| new.texel_view(&recorder.gpu, self.name, true));
        let rows = rows.transpose()?;
        if self.texels.is_some() {
            self.texels = Some(self.texel_view(recorder, &new)?);
        }
        self.rows = rows;
        Ok(std::mem::replace(&mut self.buffer, new))
    }

    /// Writes up to `most` items, each at a different index within what is reserved. Returns the
    /// indices that it wrote, if any.
    pub fn scatter(
        &self,
        recorder: &mut Recorder,
        most: usize,
        items: impl Iterator<Item = (u32, T)>,
    ) -> Result<Option<IndexList>> {
        self.scatter_as(recorder, most, items)
    }

    /// [Scatters](Self::scatter) into the array as if it were one of `Part`s.
    pub fn scatter_as<Part: Pod>(
        &self,
        recorder: &mut Recorder,
        most: usize,
        items: impl Iterator<Item = (u32, Part)>,
    ) -> Result<Option<IndexList>> {
        const ROW: usize = 16;
        const { assert!(size_of::<Part>().is_multiple_of(ROW)) };
        let item_bytes = size_of::<Part>() as u64;
        if most == 0 {
            return Ok(None);
        }
        // One span, so that both halves can be filled at once.
        let split = (most * size_of::<u32>()).next_multiple_of(256);
        let (span, bytes) = recorder.map_bound::<u8>(split + most * size_of::<Part>())?;
        let (indices, parts) = bytes.split_at_mut(split);
        let indices: &mut [u32] = bytemuck::cast_slice_mut(indices);
        let parts: &mut [Part] = bytemuck::cast_slice_mut(parts);
        let length = self.buffer.size / item_bytes;
        let mut count = 0;
        items.for_each(|(index, item)| {
            assert!(u64::from(index) < length, "{} has no room for item {index}", self.name);
            indices[count] = index;
            parts[count] = item;
            count += 1;
        });
        if count == 0 {
            return Ok(None);
        }

        let written = IndexList { indices: span.part(0, split as u64), count: count as u32 };
        let set = recorder.set(&ScatterInputs {
            indices: Read(written.indices),
            items: Read(span.part(split as u64, count as u64 * item_bytes)),
            table: Write(self.whole()),
        })?;
        recorder.bind(&SCATTER, Variant::GENERAL, &[set])?;
        recorder.push(&[written.count, (size_of::<Part>() / ROW) as u32]);
        recorder.label(format_args!("{}", self.name), |recorder| {
            recorder.dispatch_threads(written.count)
        });
        Ok(Some(written))
    }

    /// Stages a run of items, to be written by [`Self::flush`].
    pub fn queue(
        &mut self,
        recorder: &mut Recorder,
        range: Range<u32>,
        items: impl IntoIterator<Item = T>,
    ) -> Result {
        if range.is_empty() {
            return Ok(());
        }
        let span = recorder.load_each(range.len(), items)?.part(0, range.len() as u64 * Self::ITEM);
        let offset = u64::from(range.start) * Self::ITEM;
        match self.queued.last_mut() {
            // Runs that follow each other on both sides make one copy.
            Some((last, its_offset))
                if (last.raw, last.offset + last.size) == (span.raw, span.offset)
                    && *its_offset + last.size == offset =>
            {
                last.size += span.size;
            }
            _ => self.queued.push((span, offset)),
        }
        Ok(())
    }

    pub fn flush(&mut self, recorder: &mut Recorder) -> Result {
        let Some(end) = self.queued.iter().map(|(span, offset)| offset + span.size).max() else {
            return Ok(());
        };
        self.reserve(recorder, (end / Self::ITEM) as usize)?;
        recorder.copy_buffers(self.queued.drain(..), self.buffer.whole());
        Ok(())
    }

    /// Replaces all that it holds with `length` items.
    pub fn write(
        &mut self,
        recorder: &mut Recorder,
        length: usize,
        items: impl IntoIterator<Item = T>,
    ) -> Result {
        self.fit(recorder, length)?;
        self.queue(recorder, 0..length as u32, items)?;
        self.flush(recorder)
    }
}
