//! Buffers, and borrowed ranges of them.

use ash::vk;

use super::{
    Context, Gpu, MemoryLocation, MemoryRequest, MemoryUse, Owned, Tracker, memory::narrowed,
};
use crate::error::{Called, Result};

pub struct Buffer {
    raw: Owned<vk::Buffer>,
    pub size: u64,
    tracker: Tracker,
}

/// Part of a buffer. One without a tracker needs no barrier: the CPU or the host made it ready.
#[derive(Debug, Clone, Copy)]
pub struct BufferRef<'a> {
    pub raw: vk::Buffer,
    pub offset: u64,
    pub size: u64,
    pub tracker: Option<&'a Tracker>,
}

/// What sort of memory a buffer asks for.
struct Home {
    location: MemoryLocation,
    purpose: MemoryUse,
    preferred_types: u32,
}

impl Buffer {
    /// Memory on the device, which can also be copied to and from.
    pub fn new(
        gpu: &Gpu,
        name: &str,
        size: u64,
        usage: vk::BufferUsageFlags,
        purpose: MemoryUse,
    ) -> Result<Self> {
        Context::check_limit(name, size, gpu.buffer_limit(usage), "bytes")?;
        Self::at(
            gpu,
            name,
            size,
            usage,
            Home { location: MemoryLocation::Device, purpose, preferred_types: u32::MAX },
        )
    }

    pub fn readback(gpu: &Gpu, name: &str, size: u64) -> Result<Self> {
        Self::at(
            gpu,
            name,
            size,
            Default::default(),
            Home {
                location: MemoryLocation::Readback,
                purpose: MemoryUse::Transfer,
                preferred_types: u32::MAX,
            },
        )
    }

    /// Memory that the host writes, of one of `preferred_types` if it can be.
    pub(super) fn upload(gpu: &Gpu, name: &str, size: u64, preferred_types: u32) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::INDEX_BUFFER;
        let home = Home {
            location: MemoryLocation::Upload,
            purpose: MemoryUse::Transfer,
            preferred_types,
        };
        Self::at(gpu, name, size, usage, home)
    }

    fn at(
        gpu: &Gpu,
        name: &str,
        size: u64,
        usage: vk::BufferUsageFlags,
        Home { location, purpose, preferred_types }: Home,
    ) -> Result<Self> {
        Context::check_limit(name, size, gpu.largest_buffer, "bytes")?;
        let usage = usage | vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the description is within the limits.
        let mut raw = gpu.create("vkCreateBuffer", name, |device| unsafe {
            device.create_buffer(&info, None)
        })?;
        if let Some(device) = gpu.device() {
            let buffer = *raw;
            // SAFETY: the buffer is new.
            let mut requirements = unsafe { device.get_buffer_memory_requirements(buffer) };
            // The CPU writes vectors of 16 bytes through the mapping.
            requirements.alignment = requirements.alignment.max(16);
            requirements.memory_type_bits =
                narrowed(requirements.memory_type_bits, preferred_types);
            let request = MemoryRequest { name, requirements, location, linear: true, purpose };
            let memory = raw.allocate(&request)?;
            // SAFETY: the allocator vouches for the memory.
            unsafe { device.bind_buffer_memory(buffer, memory.block, memory.offset) }
                .called("vkBindBufferMemory", name)?;
        }
        Ok(Self { raw, size, tracker: Tracker::default() })
    }

    /// A view of as much of it as the device allows, in texels of one or four words.
    pub fn texel_view(
        &self,
        gpu: &Gpu,
        name: &str,
        in_rows: bool,
    ) -> Result<Owned<vk::BufferView>> {
        let (format, bytes) =
            if in_rows { (vk::Format::R32G32B32A32_UINT, 16) } else { (vk::Format::R32_UINT, 4) };
        let range = self.size.min(bytes * u64::from(gpu.limits.max_texel_buffer_elements));
        let info =
            vk::BufferViewCreateInfo::default().buffer(*self.raw).format(format).range(range);
        // SAFETY: the buffer has its memory and this usage, and every device has these formats.
        gpu.create("vkCreateBufferView", name, |device| unsafe {
            device.create_buffer_view(&info, None)
        })
    }

    pub fn whole(&self) -> BufferRef<'_> {
        BufferRef { raw: *self.raw, offset: 0, size: self.size, tracker: Some(&self.tracker) }
    }

    /// The bytes of an upload or readback buffer. Touch only those that the device is not using.
    pub fn mapped(&mut self, offset: u64, size: u64) -> &mut [u8] {
        let mapped = self.raw.memory().and_then(|memory| memory.mapped);
        let start = mapped.expect("the allocator maps host-visible memory");
        assert!(offset + size <= self.size);
        // SAFETY: the range lies in the mapping, which lives as long as `self` and is its alone.
        unsafe {
            std::slice::from_raw_parts_mut(start.as_ptr().add(offset as usize), size as usize)
        }
    }
}

impl BufferRef<'_> {
    /// Part of a buffer that needs no barrier.
    pub fn untracked(raw: vk::Buffer, offset: u64, size: u64) -> Self {
        Self { raw, offset, size, tracker: None }
    }

    pub fn part(self, offset: u64, size: u64) -> Self {
        Self { offset: self.offset + offset, size, ..self }
    }

    pub fn info(&self) -> vk::DescriptorBufferInfo {
        vk::DescriptorBufferInfo { buffer: self.raw, offset: self.offset, range: self.size }
    }
}
