//! The borrowed device, and ownership of what is made on it.

use std::{
    fmt::Display,
    ops::Deref,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use ash::{ext::debug_utils, prelude::VkResult, vk};

use super::{
    Quirks,
    ledger::{Allocation, Ledger},
    memory::{Allocator, Memory, MemoryRequest, MemoryUse, staging_types},
    name::Name,
};
use crate::error::{Called, RenderError, Result};

pub type Gpu = Arc<Context>;

pub struct ContextDesc {
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub queue_family: u32,
    pub debug_utils: bool,
    pub anisotropy: bool,
    pub draw_count: bool,
    pub descriptor_indexing: bool,
    pub bc_textures: bool,
    pub pipeline_cache: vk::PipelineCache,
    pub allocator: Box<dyn Allocator>,
}

pub struct Context {
    pub debug: Option<debug_utils::Device>,
    pub limits: vk::PhysicalDeviceLimits,
    /// Bytes. Vulkan guarantees only 1 GiB.
    pub largest_buffer: u64,
    pub kind: vk::PhysicalDeviceType,
    pub quirks: Quirks,
    pub anisotropy: bool,
    pub draw_count: bool,
    pub descriptor_indexing: bool,
    pub bc_textures: bool,
    /// 0 if the queue has no timestamps.
    pub timestamp_bits: u32,
    pub pipeline_cache: vk::PipelineCache,
    /// A bit for each memory type that the host can write, and that is not video memory.
    pub staging_types: u32,
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    /// `None` in a dry run.
    live: Option<Live>,
}

struct Live {
    device: ash::Device,
    ledger: Mutex<Ledger>,
}

impl Live {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        // The host has promised that its frames are finished by now.
        self.ledger().begin_frame(&self.device, u64::MAX, Some(u64::MAX));
    }
}

impl Context {
    pub fn new(desc: ContextDesc) -> Gpu {
        let ContextDesc { instance, physical, device, allocator, .. } = desc;
        let mut properties_1_3 = vk::PhysicalDeviceVulkan13Properties::default();
        let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut properties_1_3);
        // SAFETY: the host vouches for its handles.
        let families = unsafe {
            instance.get_physical_device_properties2(physical, &mut chain);
            instance.get_physical_device_queue_family_properties(physical)
        };
        // SAFETY: as above.
        let memory = unsafe { instance.get_physical_device_memory_properties(physical) };
        let properties = chain.properties;
        let family = families.get(desc.queue_family as usize);
        Arc::new(Self {
            debug: desc.debug_utils.then(|| debug_utils::Device::new(&instance, &device)),
            limits: properties.limits,
            largest_buffer: properties_1_3.max_buffer_size,
            kind: properties.device_type,
            quirks: Quirks::of(&properties),
            anisotropy: desc.anisotropy,
            draw_count: desc.draw_count,
            descriptor_indexing: desc.descriptor_indexing && allows_pages(&properties.limits),
            bc_textures: desc.bc_textures,
            timestamp_bits: family.map_or(0, |family| family.timestamp_valid_bits),
            pipeline_cache: desc.pipeline_cache,
            staging_types: staging_types(&memory),
            instance,
            physical,
            live: Some(Live { device, ledger: Mutex::new(Ledger::new(allocator)) }),
        })
    }

    /// The same device for a dry run, in which every object is a null handle with no memory, and no
    /// command is recorded.
    pub fn for_dry_run(&self) -> Gpu {
        let instance = self.instance.clone();
        Arc::new(Self { debug: None, timestamp_bits: 0, instance, live: None, ..*self })
    }

    pub fn is_dry_run(&self) -> bool {
        self.live.is_none()
    }

    /// `None` in a dry run.
    pub(super) fn device(&self) -> Option<&ash::Device> {
        self.live.as_ref().map(|live| &live.device)
    }

    /// Destroys what only finished frames used.
    pub fn begin_frame(&self, serial: u64, completed: Option<u64>) {
        if let Some(live) = &self.live {
            live.ledger().begin_frame(&live.device, serial, completed);
        }
    }

    /// Whether the allocator has refused a request since the last call.
    pub fn take_ran_out(&self) -> bool {
        self.live.as_ref().is_some_and(|live| std::mem::take(&mut live.ledger().ran_out))
    }

    pub fn memory(&self) -> [(MemoryUse, u64); MemoryUse::ALL.len()] {
        let bytes = self.live.as_ref().map(|live| live.ledger().bytes).unwrap_or_default();
        MemoryUse::ALL.map(|purpose| (purpose, bytes[purpose as usize]))
    }

    /// Refuses a format that the device cannot use in all these ways.
    pub fn check_format(
        &self,
        name: &str,
        format: vk::Format,
        needed: vk::FormatFeatureFlags,
    ) -> Result {
        // SAFETY: the host vouches for its handles.
        let found =
            unsafe { self.instance.get_physical_device_format_properties(self.physical, format) };
        let lacking = needed & !found.optimal_tiling_features;
        if lacking.is_empty() {
            return Ok(());
        }
        let text = format!("{name} is {format:?}, for which this device lacks {lacking:?}");
        Err(RenderError::Unsupported(text))
    }

    /// The longest side that can be drawn to, in pixels.
    pub fn largest_attachment(&self) -> u32 {
        self.limits.max_framebuffer_width.min(self.limits.max_framebuffer_height)
    }

    /// The most bytes in a buffer of this usage.
    pub fn buffer_limit(&self, usage: vk::BufferUsageFlags) -> u64 {
        let reachable = if usage.contains(vk::BufferUsageFlags::STORAGE_BUFFER) {
            self.limits.max_storage_buffer_range.into()
        } else if usage.contains(vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER) {
            16 * u64::from(self.limits.max_texel_buffer_elements)
        } else {
            u64::MAX
        };
        self.largest_buffer.min(reachable)
    }

    pub fn name(&self, handle: impl vk::Handle, name: impl Display) {
        let Some(debug) = &self.debug else { return };
        let name = Name::new(name);
        let name = name.as_c_str();
        let info =
            vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(name);
        // SAFETY: the handle is this device's, and only its owner names it.
        if let Err(error) = unsafe { debug.set_debug_utils_object_name(&info) } {
            log::warn!("naming {name:?}: {error}");
        }
    }

    /// Makes an object with the `vkCreate` function named `call`, and names it.
    pub fn create<T: vk::Handle + Copy>(
        self: &Gpu,
        call: &'static str,
        name: impl Display,
        create: impl FnOnce(&ash::Device) -> VkResult<T>,
    ) -> Result<Owned<T>> {
        let raw = self.device().map_or(Ok(T::from_raw(0)), create).called(call, &name)?;
        self.name(raw, name);
        Ok(Owned { gpu: self.clone(), raw, allocation: None })
    }

    /// Refuses a size that the device cannot take.
    pub fn check_limit(name: &str, value: u64, limit: impl Into<u64>, unit: &str) -> Result {
        let limit = limit.into();
        if value <= limit {
            return Ok(());
        }
        let text = format!("{name} needs {value} {unit}, but this device's limit is {limit}");
        Err(RenderError::Unsupported(text))
    }
}

/// A Vulkan object that, once dropped, is destroyed when the present frame has finished.
pub struct Owned<T: vk::Handle + Copy> {
    gpu: Gpu,
    raw: T,
    allocation: Option<Allocation>,
}

impl<T: vk::Handle + Copy> Owned<T> {
    /// Allocates memory that goes when the object does.
    pub(super) fn allocate(&mut self, request: &MemoryRequest<'_>) -> Result<&Memory> {
        let live = self.gpu.live.as_ref().expect("only a device has memory requirements");
        Ok(&self.allocation.insert(live.ledger().allocate(request)?).memory)
    }

    pub fn memory(&self) -> Option<&Memory> {
        self.allocation.as_ref().map(|allocation| &allocation.memory)
    }
}

impl<T: vk::Handle + Copy> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.raw
    }
}

impl<T: vk::Handle + Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        if let Some(live) = &self.gpu.live {
            live.ledger().retire(self.raw, self.allocation.take());
        }
    }
}

fn allows_pages(limits: &vk::PhysicalDeviceLimits) -> bool {
    let most = [
        limits.max_per_stage_descriptor_samplers,
        limits.max_per_stage_descriptor_sampled_images,
        limits.max_per_stage_resources,
        limits.max_descriptor_set_samplers,
        limits.max_descriptor_set_sampled_images,
    ];
    most.iter().all(|&most| most >= super::descriptor::PAGED_DESCRIPTORS)
}
