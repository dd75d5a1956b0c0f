//! One frame's mapped memory, handed out in order: a small ring for what shaders read, which may be
//! video memory, and staging for what is only copied, which is not.

use bytemuck::Pod;

use super::{Buffer, BufferRef, Gpu, Recorder};
use crate::error::Result;

const SMALLEST_BLOCK: u64 = 256 << 10;
/// Small requests share blocks of up to this, which bounds the room that goes unused.
const LARGEST_SHARED_BLOCK: u64 = 4 << 20;
/// What a frame's shaders read past this comes from staging too.
const LARGEST_RING: u64 = 4 << 20;
/// A block is let go after this many frames that have little use for it.
const PATIENCE: u32 = 4;
/// Bytes of each kind that are kept for the next small upload.
const ALWAYS_KEPT: u64 = 1 << 20;

/// What uploaded bytes are for.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Traffic {
    /// Shaders or draws read them where they lie.
    Bound,
    /// They are copied to a buffer or an image.
    Copied,
}

#[derive(Default)]
pub struct Uploads {
    /// Bytes handed out this frame.
    pub total: u64,
    ring: Vec<Block>,
    staging: Vec<Block>,
    /// What a dry run writes to, each upload over the last.
    scratch: Vec<u128>,
}

struct Block {
    buffer: Buffer,
    used: u64,
    idle_frames: u32,
}

impl Uploads {
    /// For a new frame, once the last one that used this has finished.
    pub fn reset(&mut self) {
        for blocks in [&mut self.ring, &mut self.staging] {
            let mut earlier_bytes = 0;
            blocks.retain_mut(|block| {
                let used = std::mem::take(&mut block.used);
                let size = block.buffer.size;
                let idle = used == 0 || size > 4 * used.max(SMALLEST_BLOCK);
                block.idle_frames = if idle { block.idle_frames.saturating_add(1) } else { 0 };
                earlier_bytes += size;
                block.idle_frames < PATIENCE || earlier_bytes <= ALWAYS_KEPT
            });
        }
        self.total = 0;
    }

    fn take(
        &mut self,
        gpu: &Gpu,
        bytes: u64,
        traffic: Traffic,
    ) -> Result<(BufferRef<'static>, &mut [u8])> {
        if gpu.is_dry_run() {
            // Nothing is read back from a copy, so its source is not even filled.
            let filled = if traffic == Traffic::Bound { bytes as usize } else { 0 };
            self.scratch.resize(filled.div_ceil(size_of::<u128>()), 0);
            let span = BufferRef::untracked(Default::default(), 0, bytes);
            return Ok((span, &mut bytemuck::cast_slice_mut(&mut self.scratch)[..filled]));
        }
        // The most that Vulkan asks of a descriptor's offset, and the largest texel.
        let alignment = if traffic == Traffic::Bound { 256 } else { 16 };
        // A descriptor cannot be empty.
        let size = bytes.max(16);
        let fits =
            |block: &Block| block.used.next_multiple_of(alignment) + size <= block.buffer.size;

        let in_ring = traffic == Traffic::Bound
            && (self.ring.iter().any(fits)
                || bytes_in(&self.ring) + next_size(&self.ring, size) <= LARGEST_RING);
        let (blocks, name, types) = match in_ring {
            true => (&mut self.ring, "upload ring", u32::MAX),
            false => (&mut self.staging, "staging", gpu.staging_types),
        };
        let block = match blocks.iter().position(fits) {
            Some(index) => &mut blocks[index],
            None => {
                let buffer = Buffer::upload(gpu, name, next_size(blocks, size), types)?;
                blocks.push_mut(Block { buffer, used: 0, idle_frames: 0 })
            }
        };
        let offset = block.used.next_multiple_of(alignment);
        self.total += offset + size - block.used;
        block.used = offset + size;
        let span = BufferRef::untracked(block.buffer.whole().raw, offset, size);
        Ok((span, block.buffer.mapped(offset, bytes)))
    }
}

impl Recorder {
    /// Room that shaders can read, for the caller to fill. Write it, but never read it.
    pub fn map_bound<T: Pod>(&mut self, count: usize) -> Result<(BufferRef<'static>, &mut [T])> {
        self.room(count, Traffic::Bound)
    }

    /// As [`Self::map_bound`], for items that are only copied from. A dry run gives an empty slice.
    pub fn map_staging<T: Pod>(&mut self, count: usize) -> Result<(BufferRef<'static>, &mut [T])> {
        self.room(count, Traffic::Copied)
    }

    fn room<T: Pod>(
        &mut self,
        count: usize,
        traffic: Traffic,
    ) -> Result<(BufferRef<'static>, &mut [T])> {
        let bytes = (count * size_of::<T>()) as u64;
        let (span, bytes) = self.frame.uploads.take(&self.gpu, bytes, traffic)?;
        Ok((span, bytemuck::cast_slice_mut(bytes)))
    }

    pub fn upload<T: Pod>(&mut self, items: &[T]) -> Result<BufferRef<'static>> {
        let (span, room) = self.map_bound(items.len())?;
        room.copy_from_slice(items);
        Ok(span)
    }

    pub fn upload_each<T: Pod>(
        &mut self,
        count: usize,
        items: impl IntoIterator<Item = T>,
    ) -> Result<BufferRef<'static>> {
        self.fill(count, Traffic::Bound, items)
    }

    /// As [`Self::upload_each`], for items that are only copied from.
    pub fn load_each<T: Pod>(
        &mut self,
        count: usize,
        items: impl IntoIterator<Item = T>,
    ) -> Result<BufferRef<'static>> {
        self.fill(count, Traffic::Copied, items)
    }

    fn fill<T: Pod>(
        &mut self,
        count: usize,
        traffic: Traffic,
        items: impl IntoIterator<Item = T>,
    ) -> Result<BufferRef<'static>> {
        let (span, room) = self.room(count, traffic)?;
        room.iter_mut().zip(items).for_each(|(slot, item)| *slot = item);
        Ok(span)
    }
}

fn bytes_in(blocks: &[Block]) -> u64 {
    blocks.iter().map(|block| block.buffer.size).sum()
}

/// Of the block to add for a request of `size`.
fn next_size(blocks: &[Block], size: u64) -> u64 {
    // In steps, so that a request that grows a little each frame seldom needs a new block.
    let step = (size.next_power_of_two() / 8).min(LARGEST_SHARED_BLOCK);
    size.next_multiple_of(step).max(bytes_in(blocks).clamp(SMALLEST_BLOCK, LARGEST_SHARED_BLOCK))
}
