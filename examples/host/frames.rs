//! The frame loop: command buffers that take turns, each with a fence.

use zonelight::{
    Frame,
    ash::{Device, vk},
};

use super::{Gpu, Result};

struct Slot {
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    /// The frame that will signal the fence.
    running: Option<u64>,
}

/// Dropping it waits for every frame, so declare it after the renderer that records them.
pub struct Frames<'a> {
    gpu: &'a Gpu,
    slots: Vec<Slot>,
    submitted: u64,
    completed: Option<u64>,
}

impl<'a> Frames<'a> {
    pub fn new(gpu: &'a Gpu, in_flight: u32) -> Result<Self> {
        let (device, mut slots) = (&gpu.device, Vec::new());
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
            .queue_family_index(gpu.family);
        // SAFETY: the descriptions are complete.
        unsafe {
            let pool =
                gpu.keep(device.create_command_pool(&info, None)?, Device::destroy_command_pool);
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
            for commands in
                device.allocate_command_buffers(&info.command_buffer_count(in_flight))?
            {
                let fence = gpu
                    .keep(device.create_fence(&Default::default(), None)?, Device::destroy_fence);
                slots.push(Slot { commands, fence, running: None });
            }
        }
        Ok(Self { gpu, slots, submitted: 0, completed: None })
    }

    /// Starts the next frame. If the last one was not submitted, this takes its place.
    pub fn begin(&mut self) -> Result<Frame> {
        self.wait_for(self.place())?;
        let (device, commands) = (&self.gpu.device, self.slots[self.place()].commands);
        // SAFETY: the buffer's last frame has finished.
        unsafe {
            device.reset_command_buffer(commands, Default::default())?;
            device.begin_command_buffer(commands, &Default::default())?;
        }
        // These two serials are all that zonelight needs to know of the engine's fences.
        Ok(Frame::new(commands, self.submitted + 1, self.completed))
    }

    pub fn submit(&mut self) -> Result {
        let (Gpu { device, queue, .. }, place) = (self.gpu, self.place());
        let slot = &mut self.slots[place];
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(slot.commands)];
        let info = vk::SubmitInfo2::default().command_buffer_infos(&buffers);
        // SAFETY: the buffer is recording, and its fence is not signalled.
        unsafe {
            device.end_command_buffer(slot.commands)?;
            device.queue_submit2(*queue, &[info], slot.fence)?;
        }
        self.submitted += 1;
        slot.running = Some(self.submitted);
        Ok(())
    }

    /// Waits for every frame.
    pub fn wait(&mut self) -> Result {
        (0..self.slots.len())
            .try_for_each(|later| self.wait_for((self.place() + later) % self.slots.len()))
    }

    fn place(&self) -> usize {
        self.submitted as usize % self.slots.len()
    }

    fn wait_for(&mut self, place: usize) -> Result {
        let Slot { fence, running, .. } = &mut self.slots[place];
        if running.is_some() {
            // SAFETY: the fence was submitted, and is reset only once it has signalled.
            unsafe {
                self.gpu.device.wait_for_fences(&[*fence], true, u64::MAX)?;
                self.gpu.device.reset_fences(&[*fence])?;
            }
            self.completed = running.take();
        }
        Ok(())
    }
}

impl Drop for Frames<'_> {
    fn drop(&mut self) {
        if let Err(error) = self.wait() {
            eprintln!("waiting for the last frames: {error}");
        }
    }
}
