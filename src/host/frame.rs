//! One frame of the host's.

use std::ops::Range;

use ash::vk;

use super::HostImage;
use crate::scene::setters::setters;

/// A command buffer to record into, and where it stands among the host's frames.
///
/// The two serials are all the synchronization there is: memory that frame `n` used is reused or
/// freed once `completed` reaches `n`, for any number of frames in flight.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Frame {
    /// A primary command buffer that is recording, outside any rendering.
    pub commands: vk::CommandBuffer,
    /// Greater than that of any frame recorded before. If the last one was abandoned, or failed
    /// and was thrown away, its serial will do too.
    pub serial: u64,
    /// No frame up to this serial is still on the device. `None` until one has finished.
    /// A frame that was thrown away counts as finished.
    pub completed: Option<u64>,
    /// The mask's texels, for [`MaskSource::Host`](crate::MaskSource::Host). It needs `SAMPLED`
    /// usage and finite values, and its rectangle spans the mask's `size`.
    pub mask: Option<HostImage>,
    /// Objects to classify in place of the scene's. Only an [`Atmosphere`](crate::Atmosphere)
    /// takes these.
    pub bounds: Option<HostBounds>,
    /// The most bytes of new meshes and textures to upload, though one always goes. The rest wait
    /// for later frames, and objects that need them are left out:
    /// see [`Stats::waiting_bytes`](crate::Stats::waiting_bytes). `None` uploads everything.
    pub upload_budget: Option<u64>,
    /// Another primary command buffer that is recording, to take the scene's uploads and
    /// classification. Submit it first, to the same queue. `bounds` must be ready before it, and
    /// `mask` only before `commands`.
    pub update_commands: Option<vk::CommandBuffer>,
}

setters!(Frame {
    with_mask => Some mask: HostImage,
    with_bounds => Some bounds: HostBounds,
    with_upload_budget => Some upload_budget: u64,
    with_update_commands => Some update_commands: vk::CommandBuffer,
});

impl Frame {
    /// See each field.
    pub fn new(
        commands: vk::CommandBuffer,
        serial: u64,
        completed: impl Into<Option<u64>>,
    ) -> Self {
        Self {
            commands,
            serial,
            completed: completed.into(),
            mask: None,
            bounds: None,
            upload_budget: None,
            update_commands: None,
        }
    }
}

/// An array of [`Bounds`](crate::Bounds) in a host's storage buffer. An element's index in it is
/// its object index. Their numbers are finite, and the host makes its writes visible to compute
/// shaders first.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct HostBounds {
    /// It has `STORAGE_BUFFER` usage.
    pub buffer: vk::Buffer,
    /// Bytes to the first element, aligned as a storage buffer's descriptor must be.
    pub offset: u64,
    /// How many there are.
    pub count: u32,
    /// Those that changed since the last frame. Any past the last frame's count are added to them.
    pub changed: Range<u32>,
}

setters!(HostBounds {
    with_offset => offset: u64,
    with_changed => changed: Range<u32>,
});

impl HostBounds {
    /// `count` elements from the buffer's start, all changed.
    pub fn new(buffer: vk::Buffer, count: u32) -> Self {
        Self { buffer, offset: 0, count, changed: 0..count }
    }
}
