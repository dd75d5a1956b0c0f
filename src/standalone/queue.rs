//! Command buffers that take turns on a device's queue, and the serials that count them.

use ash::vk;

use super::Device;
use crate::{
    error::{Called, Result},
    host::Frame,
};

struct Slot {
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    /// Of the submission that will signal the fence.
    serial: Option<u64>,
}

pub struct Queue {
    device: Device,
    pool: vk::CommandPool,
    slots: Vec<Slot>,
    pub serial: u64,
    completed: Option<u64>,
}

impl Queue {
    pub fn new(device: &Device, frames_in_flight: u32) -> Result<Self> {
        let raw = &device.0.raw;
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER)
            .queue_family_index(device.0.family);
        // SAFETY: the descriptions are complete, and whatever is made is dropped with the result.
        unsafe {
            let pool =
                raw.create_command_pool(&info, None).called("vkCreateCommandPool", "frames")?;
            let mut queue = Self {
                device: device.clone(),
                pool,
                slots: Vec::new(),
                serial: 0,
                completed: None,
            };
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool)
                .command_buffer_count(frames_in_flight);
            for commands in
                raw.allocate_command_buffers(&info).called("vkAllocateCommandBuffers", "frames")?
            {
                let fence = raw
                    .create_fence(&Default::default(), None)
                    .called("vkCreateFence", "frames")?;
                queue.slots.push(Slot { commands, fence, serial: None });
            }
            Ok(queue)
        }
    }

    pub fn name(&self, gpu: &crate::gpu::Context) {
        gpu.name(self.pool, "frames");
        for (number, slot) in self.slots.iter().enumerate() {
            gpu.name(slot.commands, format_args!("frame {number}"));
            gpu.name(slot.fence, format_args!("frame {number} done"));
        }
    }

    /// Which of the frames in flight the present one is.
    pub fn slot_index(&self) -> usize {
        self.serial as usize % self.slots.len()
    }

    /// Waits for the next command buffer, and starts it.
    pub fn begin(&mut self) -> Result<Frame> {
        self.serial += 1;
        self.wait_for(self.slot_index())?;
        let raw = &self.device.0.raw;
        let commands = self.slots[self.slot_index()].commands;
        let info = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is not on the device. A failed frame may have left it recording.
        unsafe {
            raw.reset_command_buffer(commands, Default::default())
                .called("vkResetCommandBuffer", "the frame")?;
            raw.begin_command_buffer(commands, &info)
                .called("vkBeginCommandBuffer", "the frame")?;
        }
        Ok(Frame::new(commands, self.serial, self.completed))
    }

    /// `semaphores` are one to wait for before writing any image, and one to signal.
    pub fn submit(&mut self, semaphores: Option<[vk::Semaphore; 2]>) -> Result {
        let raw = &self.device.0.raw;
        let index = self.slot_index();
        let Slot { commands, fence, serial } = &mut self.slots[index];
        let stages = [Self::FIRST_WRITES, vk::PipelineStageFlags2::ALL_COMMANDS];
        let [wait, signal] = [0, 1].map(|side| {
            semaphores.map(|both| {
                vk::SemaphoreSubmitInfo::default().semaphore(both[side]).stage_mask(stages[side])
            })
        });
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(*commands)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(wait.as_slice())
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(signal.as_slice());
        // SAFETY: the buffer is recording, the fence is unsignalled, and the queue is locked.
        unsafe {
            raw.end_command_buffer(*commands).called("vkEndCommandBuffer", "the frame")?;
            self.device
                .with_queue(|queue| raw.queue_submit2(queue, &[info], *fence))
                .called("vkQueueSubmit2", "the frame")?;
        }
        *serial = Some(self.serial);
        Ok(())
    }

    /// The stages that may first write a swapchain's image.
    pub const FIRST_WRITES: vk::PipelineStageFlags2 =
        vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT;

    /// Waits for every frame.
    pub fn wait(&mut self) -> Result {
        (0..self.slots.len()).try_for_each(|index| self.wait_for(index))
    }

    fn wait_for(&mut self, index: usize) -> Result {
        let raw = &self.device.0.raw;
        let Slot { fence, serial, .. } = &mut self.slots[index];
        if serial.is_some() {
            // SAFETY: the fence was submitted, and is reset only once it has signalled.
            unsafe {
                raw.wait_for_fences(&[*fence], true, u64::MAX)
                    .called("vkWaitForFences", "the frame")?;
                raw.reset_fences(&[*fence]).called("vkResetFences", "the frame")?;
            }
            self.completed = self.completed.max(serial.take());
        }
        Ok(())
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if let Err(error) = self.wait() {
            log::error!("{error}");
        }
        // SAFETY: the frames have finished, or the device is lost and runs nothing.
        unsafe {
            self.slots.iter().for_each(|slot| self.device.0.raw.destroy_fence(slot.fence, None));
            self.device.0.raw.destroy_command_pool(self.pool, None);
        }
    }
}
