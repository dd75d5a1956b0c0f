//! The host's own source of device memory.

use std::ptr::NonNull;

use zonelight::{Allocator, Memory, MemoryLocation, MemoryRequest, MemoryUse};

use super::types::*;
use crate::prelude::*;

/// Who touches some memory.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlMemoryLocation(pub u32);

impl ZlMemoryLocation {
    /// Only the device.
    pub const DEVICE: ZlMemoryLocation = ZlMemoryLocation(0);
    /// The CPU writes it, so it must be coherent and mapped.
    pub const UPLOAD: ZlMemoryLocation = ZlMemoryLocation(1);
    /// The CPU reads it, so it must be coherent and mapped.
    pub const READBACK: ZlMemoryLocation = ZlMemoryLocation(2);
}

choices!(ZlMemoryLocation, MemoryLocation {
    DEVICE => Device,
    UPLOAD => Upload,
    READBACK => Readback,
});

/// What memory is spent on. Later versions may add uses.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlMemoryUse(pub u32);

impl ZlMemoryUse {
    pub const SCENE: ZlMemoryUse = ZlMemoryUse(0);
    pub const MESHES: ZlMemoryUse = ZlMemoryUse(1);
    pub const TEXTURES: ZlMemoryUse = ZlMemoryUse(2);
    pub const MASK: ZlMemoryUse = ZlMemoryUse(3);
    pub const SHADOWS: ZlMemoryUse = ZlMemoryUse(4);
    pub const TARGETS: ZlMemoryUse = ZlMemoryUse(5);
    pub const TRANSFER: ZlMemoryUse = ZlMemoryUse(6);
}

choices!(ZlMemoryUse, MemoryUse {
    SCENE => Scene,
    MESHES => Meshes,
    TEXTURES => Textures,
    MASK => Mask,
    SHADOWS => Shadows,
    TARGETS => Targets,
    TRANSFER => Transfer,
});

/// What zonelight asks an allocator for.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlMemoryRequest {
    pub size: u32,
    pub location: ZlMemoryLocation,
    pub purpose: ZlMemoryUse,
    /// True for a buffer, and false for an image with optimal tiling.
    pub linear: ZlBool,
    pub requirements: VkMemoryRequirements,
    /// The buffer's or the image's. It lasts for the call.
    pub name: *const c_char,
}

/// Memory from an allocator.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlMemory {
    pub block: VkDeviceMemory,
    /// Bytes into the block.
    pub offset: u64,
    /// Its own first byte, and not the block's, if it is mapped.
    pub mapped: *mut c_void,
    /// Whatever you need to find it again.
    pub token: u64,
}

/// Fills in `memory`, or returns an error such as `VK_ERROR_OUT_OF_DEVICE_MEMORY`.
pub type ZlAllocateMemory = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        request: *const ZlMemoryRequest,
        memory: *mut ZlMemory,
    ) -> VkResult,
>;

/// Takes back memory that the device has finished with.
pub type ZlFreeMemory = Option<unsafe extern "C" fn(user: *mut c_void, memory: *const ZlMemory)>;

/// Your own source of device memory, such as VMA. It is called from within calls on the renderer,
/// up to and including its destruction.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlAllocator {
    pub size: u32,
    pub user: *mut c_void,
    pub allocate_memory: ZlAllocateMemory,
    pub free_memory: ZlFreeMemory,
}

growable!(ZlMemoryRequest, ZlAllocator);

pub(super) struct HostAllocator {
    user: *mut c_void,
    allocate: unsafe extern "C" fn(*mut c_void, *const ZlMemoryRequest, *mut ZlMemory) -> VkResult,
    free: unsafe extern "C" fn(*mut c_void, *const ZlMemory),
    /// Room for a request's name and a final zero.
    name: Vec<u8>,
}

// SAFETY: it is called only on a thread that the host has called from.
unsafe impl Send for HostAllocator {}

impl ZlAllocator {
    pub(super) fn checked(&self) -> Result<HostAllocator> {
        Ok(HostAllocator {
            user: self.user,
            allocate: self.allocate_memory.ok_or_else(|| Error::null("allocate_memory"))?,
            free: self.free_memory.ok_or_else(|| Error::null("free_memory"))?,
            name: Vec::new(),
        })
    }
}

// SAFETY: the header puts the trait's demands to the host.
unsafe impl Allocator for HostAllocator {
    fn allocate(&mut self, request: &MemoryRequest<'_>) -> std::result::Result<Memory, VkResult> {
        self.name.clear();
        self.name.extend(request.name.bytes().chain([0]));
        let asked = ZlMemoryRequest {
            size: size_of::<ZlMemoryRequest>() as u32,
            location: Twin::from_rust(&request.location),
            purpose: Twin::from_rust(&request.purpose),
            linear: request.linear.into(),
            requirements: request.requirements,
            name: self.name.as_ptr().cast(),
        };
        let mut given = ZlMemory::default();
        // SAFETY: the host gave this function for this use.
        unsafe { (self.allocate)(self.user, &asked, &mut given) }.result()?;
        if given.block == VkDeviceMemory::null() {
            return Err(VkResult::ERROR_INITIALIZATION_FAILED);
        }

        let mapped = NonNull::new(given.mapped.cast());
        let memory = Memory::new(given.block, given.offset, mapped, given.token);
        if request.location != MemoryLocation::Device && mapped.is_none() {
            self.free(memory);
            return Err(VkResult::ERROR_MEMORY_MAP_FAILED);
        }
        Ok(memory)
    }

    fn free(&mut self, memory: Memory) {
        let freed = ZlMemory {
            block: memory.block,
            offset: memory.offset,
            mapped: memory.mapped.map_or(std::ptr::null_mut(), |mapped| mapped.as_ptr().cast()),
            token: memory.token,
        };
        // SAFETY: the host gave this function for this use.
        unsafe { (self.free)(self.user, &freed) };
    }
}

/// No functions. Give it both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_allocator_init(allocator: *mut ZlAllocator, size: usize) -> ZlStatus {
    growable::init(allocator, size)
}
