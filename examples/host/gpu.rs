//! A device's handles, and a list of what to destroy when the work is done.

use std::cell::RefCell;

use zonelight::{
    HostDevice,
    ash::{self, vk},
};

use super::{Frames, Result};

type Cleanup = Box<dyn FnOnce(&ash::Device)>;

pub struct Gpu {
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub family: u32,
    pub queue: vk::Queue,
    cleanups: RefCell<Vec<Cleanup>>,
}

impl Gpu {
    pub fn new(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        device: &ash::Device,
        family: u32,
    ) -> Self {
        // SAFETY: the device was made with one queue of this family.
        let queue = unsafe { device.get_device_queue(family, 0) };
        let (instance, device) = (instance.clone(), device.clone());
        Self { instance, physical, device, family, queue, cleanups: RefCell::default() }
    }

    /// The device, as zonelight borrows it.
    pub fn lend(&self) -> HostDevice {
        HostDevice::new(&self.instance, self.physical, &self.device, self.family)
    }

    /// Keeps `object` until this is dropped, and then gives it to `destroy`.
    pub fn keep<T: Copy + 'static>(
        &self,
        object: T,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>),
    ) -> T {
        // SAFETY: every `Frames` borrows this and waits as it is dropped, so the device is idle.
        let cleanup = move |device: &ash::Device| unsafe { destroy(device, object, None) };
        self.cleanups.borrow_mut().push(Box::new(cleanup));
        object
    }

    /// Records some commands, and waits for them.
    pub fn run(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result {
        let mut frames = Frames::new(self, 1)?;
        record(frames.begin()?.commands);
        frames.submit()?;
        frames.wait()
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.cleanups.take().into_iter().rev().for_each(|cleanup| cleanup(&self.device));
    }
}
