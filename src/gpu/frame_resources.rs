//! What each frame in flight holds until it has finished.

use super::{Buffer, Gpu, descriptor_pools::SetPools, timer::Timers, uploads::Uploads};
use crate::error::Result;

/// Words that a frame can bring back for its statistics.
pub const COUNTERS: usize = 4;

pub struct FrameResources {
    pub serial: u64,
    /// It was recorded to its end, and its times and counters have not been read yet.
    pub unread: bool,
    pub uploads: Uploads,
    pub sets: SetPools,
    pub timers: Timers,
    pub counters: Buffer,
}

impl FrameResources {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            serial: 0,
            unread: false,
            uploads: Uploads::default(),
            sets: SetPools::default(),
            timers: Timers::new(gpu)?,
            counters: Buffer::readback(
                gpu,
                "counters readback",
                size_of::<[u32; COUNTERS]>() as u64,
            )?,
        })
    }
}
