//! Where device memory comes from.

use std::ptr::NonNull;

use ash::{prelude::VkResult, vk};
use gpu_allocator::{
    AllocationError, AllocationSizes,
    vulkan::{self, Allocation, AllocationCreateDesc, AllocationScheme, AllocatorCreateDesc},
};

use crate::error::{Called, RenderError};

/// What memory is spent on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryUse {
    /// Zones, their index, objects, lights, materials and draws.
    Scene,
    /// Vertices, indices and skins.
    Meshes,
    /// Materials' and zones' textures.
    Textures,
    /// The mask, the sun map, the ground and the explored map.
    Mask,
    /// Shadow maps.
    Shadows,
    /// G-buffers, light bins and other images the size of a view.
    Targets,
    /// Uploads and readbacks.
    Transfer,
}

impl MemoryUse {
    pub(crate) const ALL: [Self; 7] = [
        Self::Scene,
        Self::Meshes,
        Self::Textures,
        Self::Mask,
        Self::Shadows,
        Self::Targets,
        Self::Transfer,
    ];
}

/// Who touches some memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MemoryLocation {
    /// Only the device.
    Device,
    /// The host writes it. It must be coherent and mapped. For staging, the request's memory types
    /// leave out video memory if the device has any other.
    Upload,
    /// The host reads it. It must be coherent and mapped.
    Readback,
}

/// A request to an [`Allocator`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct MemoryRequest<'a> {
    /// The buffer's or image's debug name.
    pub name: &'a str,
    /// Size, alignment and memory types.
    pub requirements: vk::MemoryRequirements,
    /// Who touches it.
    pub location: MemoryLocation,
    /// True for a buffer, and false for an image with optimal tiling.
    pub linear: bool,
    /// What it is for.
    pub purpose: MemoryUse,
}

/// Memory from an [`Allocator`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Memory {
    /// The block that holds it.
    pub block: vk::DeviceMemory,
    /// Bytes into that block.
    pub offset: u64,
    /// Its first byte, if it is mapped.
    pub mapped: Option<NonNull<u8>>,
    /// Whatever the allocator needs to find it again.
    pub token: u64,
}

// SAFETY: a mapping belongs to the process, not to a thread.
unsafe impl Send for Memory {}

impl Memory {
    /// See each field.
    pub fn new(
        block: vk::DeviceMemory,
        offset: u64,
        mapped: Option<NonNull<u8>>,
        token: u64,
    ) -> Self {
        Self { block, offset, mapped, token }
    }
}

/// A host's own source of device memory.
///
/// # Safety
///
/// Memory must be from the renderer's device, meet the request's requirements, and overlap nothing
/// else in use until it is freed. Unless its location is [`Device`](MemoryLocation::Device), it
/// must be host-coherent and stay mapped.
pub unsafe trait Allocator: Send {
    /// Fails with `ERROR_OUT_OF_DEVICE_MEMORY` when there is none.
    fn allocate(&mut self, request: &MemoryRequest<'_>) -> VkResult<Memory>;

    /// Takes back memory that the device has finished with.
    fn free(&mut self, memory: Memory);
}

/// gpu-allocator, which a renderer uses unless it is given another. It logs leaks when dropped.
pub struct DefaultAllocator {
    inner: vulkan::Allocator,
    /// By token.
    allocations: Vec<Option<Allocation>>,
    vacant: Vec<u64>,
}

impl DefaultAllocator {
    /// An allocator with nothing allocated yet.
    ///
    /// # Safety
    ///
    /// `device` must have been made from `physical` of `instance`, and outlive the allocator.
    pub unsafe fn new(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        device: &ash::Device,
    ) -> Result<Self, RenderError> {
        const MIB: u64 = 1 << 20;
        let inner = vulkan::Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: device.clone(),
            physical_device: physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            // Small at first, so that a small scene takes little from its host.
            allocation_sizes: AllocationSizes::new(16 * MIB, 4 * MIB)
                .with_max_device_memblock_size(256 * MIB)
                .with_max_host_memblock_size(32 * MIB),
        });
        let inner = inner.map_err(as_result).called("Allocator::new", "the device")?;
        Ok(Self { inner, allocations: Vec::new(), vacant: Vec::new() })
    }
}

// SAFETY: gpu-allocator meets requirements, and its host locations are coherent and mapped.
unsafe impl Allocator for DefaultAllocator {
    fn allocate(&mut self, request: &MemoryRequest<'_>) -> VkResult<Memory> {
        let description = AllocationCreateDesc {
            name: request.name,
            requirements: request.requirements,
            location: match request.location {
                MemoryLocation::Device => gpu_allocator::MemoryLocation::GpuOnly,
                MemoryLocation::Upload => gpu_allocator::MemoryLocation::CpuToGpu,
                MemoryLocation::Readback => gpu_allocator::MemoryLocation::GpuToCpu,
            },
            linear: request.linear,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        };
        let allocation = self.inner.allocate(&description).map_err(as_result)?;
        let token = self.vacant.pop().unwrap_or_else(|| {
            self.allocations.push(None);
            self.allocations.len() as u64 - 1
        });
        // SAFETY: the block is only bound to, within this allocation, and never freed directly.
        let block = unsafe { allocation.memory() };
        let mapped = allocation.mapped_ptr().map(NonNull::cast);
        let memory = Memory::new(block, allocation.offset(), mapped, token);
        self.allocations[token as usize] = Some(allocation);
        Ok(memory)
    }

    fn free(&mut self, memory: Memory) {
        let Some(allocation) =
            self.allocations.get_mut(memory.token as usize).and_then(Option::take)
        else {
            return log::error!("{memory:?} is not this allocator's to free");
        };
        self.vacant.push(memory.token);
        if let Err(error) = self.inner.free(allocation) {
            log::error!("freeing {memory:?}: {error}");
        }
    }
}

fn as_result(error: AllocationError) -> vk::Result {
    match error {
        AllocationError::OutOfMemory => vk::Result::ERROR_OUT_OF_DEVICE_MEMORY,
        AllocationError::FailedToMap(_) => vk::Result::ERROR_MEMORY_MAP_FAILED,
        other => {
            log::error!("gpu-allocator: {other}");
            vk::Result::ERROR_UNKNOWN
        }
    }
}

/// A bit for each type that the host can write and that is not video memory.
pub(super) fn staging_types(memory: &vk::PhysicalDeviceMemoryProperties) -> u32 {
    use vk::MemoryPropertyFlags as Flags;
    let writable = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
    let types = (0..).zip(memory.memory_types_as_slice());
    let suited = types.filter(|(_, kind)| {
        kind.property_flags.contains(writable) && !kind.property_flags.contains(Flags::DEVICE_LOCAL)
    });
    suited.map(|(index, _): (u32, _)| 1 << index).sum()
}

/// Those of the `allowed` types that are `preferred`, unless none is, as where all memory is one.
pub(super) fn narrowed(allowed: u32, preferred: u32) -> u32 {
    if allowed & preferred == 0 { allowed } else { allowed & preferred }
}

#[cfg(test)]
mod tests {
    use ash::vk::MemoryPropertyFlags as Flags;

    use super::*;

    fn types_for_staging(types: &[Flags]) -> u32 {
        let types: Vec<_> =
            types.iter().map(|&flags| vk::MemoryType::default().property_flags(flags)).collect();
        let memory = vk::PhysicalDeviceMemoryProperties::default().memory_types(&types);
        narrowed((1 << types.len()) - 1, staging_types(&memory))
    }

    #[test]
    fn staging_is_kept_out_of_video_memory_where_there_is_other_memory() {
        let video = Flags::DEVICE_LOCAL;
        let system = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
        let discrete = [video, system, system | Flags::HOST_CACHED, video | system];
        assert_eq!(types_for_staging(&discrete), 0b0110);
        assert_eq!(types_for_staging(&[video, video | system]), 0b11);
    }
}
