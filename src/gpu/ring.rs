//! One frame's share of the upload ring: mapped memory that is handed out in order.

use ash::vk::BufferUsageFlags as Usage;

use super::{Buffer, BufferRef, Gpu, MemoryLocation, MemoryUse};
use crate::error::Result;

const SMALLEST: u64 = 256 << 10;
/// A buffer that loading made large is let go after this many frames that use under a quarter.
const PATIENCE: u32 = 4;

#[derive(Default)]
pub struct Uploads {
    /// Bytes handed out this frame.
    pub total: u64,
    buffer: Option<Buffer>,
    used: u64,
    underused: u32,
}

impl Uploads {
    /// For a new frame, once the last one that used this has finished.
    pub fn reset(&mut self) {
        let size = self.buffer.as_ref().map_or(0, |buffer| buffer.size);
        self.underused = if size > 4 * self.used.max(SMALLEST) { self.underused + 1 } else { 0 };
        if self.underused >= PATIENCE {
            self.buffer = None;
        }
        (self.total, self.used) = (0, 0);
    }

    pub fn take(&mut self, gpu: &Gpu, bytes: u64) -> Result<(BufferRef<'static>, &mut [u8])> {
        // No alignment that Vulkan asks for is larger, and a descriptor cannot be empty.
        let (size, padded) = (bytes.max(16), bytes.max(16).next_multiple_of(256));
        let buffer = match self.buffer.take() {
            Some(buffer) if self.used + padded <= buffer.size => buffer,
            // The full one is retired with its contents; the next holds a whole frame like this.
            _ => {
                let capacity =
                    (self.total + padded + (self.total + padded).min(64 << 20) / 2).max(SMALLEST);
                let capacity = capacity.min(gpu.largest_buffer).max(padded);
                let usage = Usage::UNIFORM_BUFFER
                    | Usage::STORAGE_BUFFER
                    | Usage::VERTEX_BUFFER
                    | Usage::INDEX_BUFFER;
                self.used = 0;
                Buffer::at(
                    gpu,
                    "upload ring",
                    capacity,
                    usage,
                    (MemoryLocation::Upload, MemoryUse::Transfer),
                )?
            }
        };
        let (buffer, offset) = (self.buffer.insert(buffer), self.used);
        self.used += padded;
        self.total += padded;
        let span = BufferRef { raw: buffer.whole().raw, offset, size, tracker: None };
        Ok((span, buffer.mapped(offset, bytes)))
    }
}
