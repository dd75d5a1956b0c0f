//! The borrowed device, and the queue in which dropped objects wait for their frame to finish.

use std::{
    collections::VecDeque,
    fmt::Display,
    ops::Deref,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use ash::{ext::debug_utils, vk};

use super::{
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
    pub pipeline_cache: vk::PipelineCache,
    pub allocator: Box<dyn Allocator>,
}

pub struct Context {
    pub device: ash::Device,
    pub debug: Option<debug_utils::Device>,
    pub limits: vk::PhysicalDeviceLimits,
    /// Bytes. Vulkan guarantees only 1 GiB.
    pub largest_buffer: u64,
    pub kind: vk::PhysicalDeviceType,
    /// It is lavapipe before Mesa 24, which reads buffers and uniforms one lane at a time.
    pub is_old_lavapipe: bool,
    pub anisotropy: bool,
    /// 0 if the queue has no timestamps.
    pub timestamp_bits: u32,
    pub pipeline_cache: vk::PipelineCache,
    /// A bit for each memory type that the host can write, and that is not video memory.
    pub staging_types: u32,
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    ledger: Mutex<Ledger>,
}

struct Ledger {
    allocator: Box<dyn Allocator>,
    bytes: [u64; MemoryUse::ALL.len()],
    /// The frame being recorded, which is the last that can use anything dropped now.
    serial: Option<u64>,
    /// The one before it.
    previous_serial: Option<u64>,
    retired: VecDeque<(Option<u64>, Retired)>,
    /// The allocator has refused a request since this was last taken.
    ran_out: bool,
}

struct Retired {
    kind: vk::ObjectType,
    raw: u64,
    memory: Option<Allocation>,
}

struct Allocation {
    memory: Memory,
    bytes: u64,
    purpose: MemoryUse,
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
        let (bytes, retired) = Default::default();
        Arc::new(Self {
            debug: desc.debug_utils.then(|| debug_utils::Device::new(&instance, &device)),
            limits: properties.limits,
            largest_buffer: properties_1_3.max_buffer_size,
            kind: properties.device_type,
            is_old_lavapipe: properties.vendor_id == vk::VendorId::MESA.as_raw() as u32
                && properties.device_type == vk::PhysicalDeviceType::CPU
                && vk::api_version_major(properties.driver_version) < 24,
            anisotropy: desc.anisotropy,
            timestamp_bits: family.map_or(0, |family| family.timestamp_valid_bits),
            pipeline_cache: desc.pipeline_cache,
            staging_types: staging_types(&memory),
            ledger: Mutex::new(Ledger {
                allocator,
                bytes,
                serial: None,
                previous_serial: None,
                retired,
                ran_out: false,
            }),
            instance,
            physical,
            device,
        })
    }

    /// Destroys what only finished frames used.
    pub fn begin_frame(&self, serial: u64, completed: Option<u64>) {
        let mut ledger = self.ledger();
        if ledger.serial == Some(serial) {
            // The last frame of this serial never ran. A host that is out of memory may not get
            // any later frame to run until what that one held is freed.
            let previous = ledger.previous_serial;
            ledger.retired.iter_mut().for_each(|(last, _)| *last = previous.min(*last));
        } else {
            ledger.previous_serial = ledger.serial.replace(serial);
        }
        while let Some((_, object)) = ledger.retired.pop_front_if(|(last, _)| *last <= completed) {
            self.destroy(&mut ledger, object);
        }
    }

    /// Whether the allocator has refused a request since the last call.
    pub fn take_ran_out(&self) -> bool {
        std::mem::take(&mut self.ledger().ran_out)
    }

    pub fn memory(&self) -> [(MemoryUse, u64); MemoryUse::ALL.len()] {
        let bytes = self.ledger().bytes;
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

    /// Takes ownership of what a `vkCreate` call made, and names it.
    pub fn own<T: vk::Handle + Copy>(
        self: &Gpu,
        created: ash::prelude::VkResult<T>,
        call: &'static str,
        name: impl Display,
    ) -> Result<Owned<T>> {
        let raw = created.called(call, &name)?;
        self.name(raw, name);
        Ok(Owned { gpu: self.clone(), raw, memory: None })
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

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn destroy(&self, ledger: &mut Ledger, Retired { kind, raw, memory }: Retired) {
        use vk::{Handle, ObjectType as Kind};
        let device = &self.device;
        // SAFETY: the object was owned, and every frame that used it has finished.
        unsafe {
            match kind {
                Kind::BUFFER => device.destroy_buffer(Handle::from_raw(raw), None),
                Kind::BUFFER_VIEW => device.destroy_buffer_view(Handle::from_raw(raw), None),
                Kind::IMAGE => device.destroy_image(Handle::from_raw(raw), None),
                Kind::IMAGE_VIEW => device.destroy_image_view(Handle::from_raw(raw), None),
                Kind::SAMPLER => device.destroy_sampler(Handle::from_raw(raw), None),
                Kind::SHADER_MODULE => device.destroy_shader_module(Handle::from_raw(raw), None),
                Kind::PIPELINE => device.destroy_pipeline(Handle::from_raw(raw), None),
                Kind::PIPELINE_LAYOUT => {
                    device.destroy_pipeline_layout(Handle::from_raw(raw), None)
                }
                Kind::DESCRIPTOR_SET_LAYOUT => {
                    device.destroy_descriptor_set_layout(Handle::from_raw(raw), None)
                }
                Kind::DESCRIPTOR_POOL => {
                    device.destroy_descriptor_pool(Handle::from_raw(raw), None)
                }
                Kind::QUERY_POOL => device.destroy_query_pool(Handle::from_raw(raw), None),
                Kind::COMMAND_POOL => device.destroy_command_pool(Handle::from_raw(raw), None),
                Kind::SEMAPHORE => device.destroy_semaphore(Handle::from_raw(raw), None),
                Kind::FENCE => device.destroy_fence(Handle::from_raw(raw), None),
                _ => unreachable!("{kind:?} is never owned"),
            }
        }
        if let Some(Allocation { memory, bytes, purpose }) = memory {
            ledger.bytes[purpose as usize] -= bytes;
            ledger.allocator.free(memory);
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // The host has promised that its frames are finished by now.
        self.begin_frame(u64::MAX, Some(u64::MAX));
    }
}

/// A Vulkan object that, once dropped, is destroyed when the present frame has finished.
pub struct Owned<T: vk::Handle + Copy> {
    gpu: Gpu,
    raw: T,
    memory: Option<Allocation>,
}

impl<T: vk::Handle + Copy> Owned<T> {
    /// Allocates memory that goes when the object does.
    pub fn allocate(&mut self, request: &MemoryRequest<'_>) -> Result<&Memory> {
        let (mut ledger, bytes) = (self.gpu.ledger(), request.requirements.size);
        let memory = ledger.allocator.allocate(request);
        ledger.ran_out |= memory.is_err();
        let memory = memory.called("vkAllocateMemory", request.name)?;
        ledger.bytes[request.purpose as usize] += bytes;
        Ok(&self.memory.insert(Allocation { memory, bytes, purpose: request.purpose }).memory)
    }

    pub fn memory(&self) -> Option<&Memory> {
        self.memory.as_ref().map(|allocation| &allocation.memory)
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
        let retired = Retired { kind: T::TYPE, raw: self.raw.as_raw(), memory: self.memory.take() };
        let mut ledger = self.gpu.ledger();
        let serial = ledger.serial;
        ledger.retired.push_back((serial, retired));
    }
}
