//! Counts the memory that is held, and keeps dropped objects until their last frame has finished.

use std::collections::VecDeque;

use ash::vk;

use super::{Allocator, Memory, MemoryRequest, MemoryUse};
use crate::error::{Called, Result};

pub struct Ledger {
    /// By use.
    pub bytes: [u64; MemoryUse::ALL.len()],
    /// The allocator has refused a request since this was last cleared.
    pub ran_out: bool,
    allocator: Box<dyn Allocator>,
    /// The frame being recorded, which is the last that can use anything dropped now.
    serial: Option<u64>,
    previous_serial: Option<u64>,
    retired: VecDeque<Retired>,
}

struct Retired {
    last_serial: Option<u64>,
    kind: vk::ObjectType,
    raw: u64,
    allocation: Option<Allocation>,
}

pub struct Allocation {
    pub memory: Memory,
    bytes: u64,
    purpose: MemoryUse,
}

impl Ledger {
    pub fn new(allocator: Box<dyn Allocator>) -> Self {
        Self {
            bytes: Default::default(),
            ran_out: false,
            allocator,
            serial: None,
            previous_serial: None,
            retired: VecDeque::new(),
        }
    }

    pub fn allocate(&mut self, request: &MemoryRequest<'_>) -> Result<Allocation> {
        let memory = self.allocator.allocate(request);
        self.ran_out |= memory.is_err();
        let memory = memory.called("vkAllocateMemory", request.name)?;
        let bytes = request.requirements.size;
        self.bytes[request.purpose as usize] += bytes;
        Ok(Allocation { memory, bytes, purpose: request.purpose })
    }

    pub fn retire<T: vk::Handle>(&mut self, object: T, allocation: Option<Allocation>) {
        let raw = object.as_raw();
        self.retired.push_back(Retired {
            last_serial: self.serial,
            kind: T::TYPE,
            raw,
            allocation,
        });
    }

    /// Destroys what only finished frames used.
    pub fn begin_frame(&mut self, device: &ash::Device, serial: u64, completed: Option<u64>) {
        if self.serial == Some(serial) {
            // The last frame of this serial never ran. A host that is out of memory may not get
            // any later frame to run until what that one held is freed.
            for object in &mut self.retired {
                object.last_serial = object.last_serial.min(self.previous_serial);
            }
        } else {
            self.previous_serial = self.serial.replace(serial);
        }
        while let Some(object) = self.retired.pop_front_if(|it| it.last_serial <= completed) {
            self.destroy(device, object);
        }
    }

    fn destroy(&mut self, device: &ash::Device, Retired { kind, raw, allocation, .. }: Retired) {
        use vk::{Handle, ObjectType as Kind};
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
        if let Some(Allocation { memory, bytes, purpose }) = allocation {
            self.bytes[purpose as usize] -= bytes;
            self.allocator.free(memory);
        }
    }
}
