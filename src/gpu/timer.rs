//! Timestamps round each pass, read once their frame has finished.

use ash::vk;

use super::{Gpu, Owned};
use crate::error::{Called, Result};

/// Passes past this many in one frame are not timed.
const MOST_PASSES: usize = 128;

/// How long a pass took on the GPU, summed over a frame's views.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct PassTime {
    /// As its label reads in a capture.
    pub name: &'static str,
    /// From its start to its end. On some GPUs, neighbouring passes overlap.
    pub milliseconds: f32,
}

pub struct Timers {
    pool: Owned<vk::QueryPool>,
    names: Vec<&'static str>,
}

impl Timers {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(2 * MOST_PASSES as u32);
        // SAFETY: the description is complete.
        let pool = gpu.create("vkCreateQueryPool", "pass times", |device| unsafe {
            device.create_query_pool(&info, None)
        })?;
        Ok(Self { pool, names: Vec::with_capacity(MOST_PASSES) })
    }

    pub fn reset(&mut self, gpu: &Gpu, commands: vk::CommandBuffer) {
        self.names.clear();
        let Some(device) = gpu.device() else { return };
        // SAFETY: the buffer is recording outside any rendering, and the pool's frame has finished.
        unsafe { device.cmd_reset_query_pool(commands, *self.pool, 0, 2 * MOST_PASSES as u32) };
    }

    /// The queries for a pass's start and end.
    pub fn reserve(&mut self, gpu: &Gpu, name: &'static str) -> Option<[u32; 2]> {
        let first = 2 * self.names.len() as u32;
        (gpu.timestamp_bits > 0 && self.names.len() < MOST_PASSES).then(|| {
            self.names.push(name);
            [first, first + 1]
        })
    }

    pub fn stamp(&self, gpu: &Gpu, commands: vk::CommandBuffer, query: u32) {
        let Some(device) = gpu.device() else { return };
        // SAFETY: the query was reset at the start of this frame, and is written once.
        unsafe {
            device.cmd_write_timestamp2(
                commands,
                vk::PipelineStageFlags2::ALL_COMMANDS,
                *self.pool,
                query,
            )
        };
    }

    /// Replaces `times` with this frame's, which must have finished. It never waits.
    pub fn read(&self, gpu: &Gpu, times: &mut Vec<PassTime>) -> Result {
        times.clear();
        let Some(device) = gpu.device().filter(|_| !self.names.is_empty()) else { return Ok(()) };
        let mut ticks = [0u64; 2 * MOST_PASSES];
        let ticks = &mut ticks[..2 * self.names.len()];
        // SAFETY: these queries were written by a frame that was submitted.
        match unsafe {
            device.get_query_pool_results(*self.pool, 0, ticks, vk::QueryResultFlags::TYPE_64)
        } {
            Err(vk::Result::NOT_READY) => return Ok(()),
            read => read.called("vkGetQueryPoolResults", "pass times")?,
        }
        for (&name, &[start, end]) in self.names.iter().zip(ticks.as_chunks().0) {
            // The counter wraps at its width.
            let elapsed = end.wrapping_sub(start) & u64::MAX >> (64 - gpu.timestamp_bits);
            let milliseconds = elapsed as f32 * gpu.limits.timestamp_period / 1e6;
            match times.iter_mut().find(|time| time.name == name) {
                Some(time) => time.milliseconds += milliseconds,
                None => times.push(PassTime { name, milliseconds }),
            }
        }
        Ok(())
    }
}
