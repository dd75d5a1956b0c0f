//! One frame of the host's.

use zonelight::{DebugView, Frame, HostBounds};

use super::{
    image::{self, ZlImage},
    types::*,
};
use crate::prelude::*;

/// What a view shows: the picture, or false colours that explain it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlDebugView(pub u32);

impl ZlDebugView {
    pub const FINAL: ZlDebugView = ZlDebugView(0);
    pub const ZONES: ZlDebugView = ZlDebugView(1);
    pub const MASK: ZlDebugView = ZlDebugView(2);
    pub const FOG: ZlDebugView = ZlDebugView(3);
    pub const GROUND_FOG: ZlDebugView = ZlDebugView(4);
    pub const ALBEDO: ZlDebugView = ZlDebugView(5);
    pub const NORMALS: ZlDebugView = ZlDebugView(6);
    pub const DEPTH: ZlDebugView = ZlDebugView(7);
    pub const LIGHTS: ZlDebugView = ZlDebugView(8);
    pub const LIT_AIR: ZlDebugView = ZlDebugView(9);
    pub const AMBIENT: ZlDebugView = ZlDebugView(10);
    /// The picture with no tone map, bloom or antialiasing.
    pub const LINEAR: ZlDebugView = ZlDebugView(11);
}

choices!(ZlDebugView, DebugView {
    FINAL => Final,
    ZONES => Zones,
    MASK => Mask,
    FOG => Fog,
    GROUND_FOG => GroundFog,
    ALBEDO => Albedo,
    NORMALS => Normals,
    DEPTH => Depth,
    LIGHTS => Lights,
    LIT_AIR => LitAir,
    AMBIENT => Ambient,
    LINEAR => Linear,
});

/// A command buffer to record into, and where it stands among your frames. The two serials are all
/// the synchronization there is. Submit frames once each, in order, to one queue.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlFrame {
    pub size: u32,
    /// A primary one that is recording, outside any rendering.
    pub commands: VkCommandBuffer,
    /// Optional: another such, which takes the scene's uploads and classification. Submit it first.
    pub update_commands: VkCommandBuffer,
    /// From 1, and greater than the last frame's, unless that was abandoned.
    pub serial: u64,
    /// No frame up to this serial is still on the device. It is 0 until one has finished.
    pub completed: u64,
    /// The most bytes of new meshes and textures to upload, or 0 for all of them.
    pub upload_budget: u64,
    /// Given exactly when a mask has `ZL_MASK_SOURCE_HOST`. It is sampled.
    pub mask: *const ZlImage,
    /// Optional, for an atmosphere: a storage buffer of `ZlBounds`, to classify in place of the
    /// scene's objects. Make your writes visible to compute shaders first.
    pub bounds: VkBuffer,
    /// Bytes to the first.
    pub bounds_offset: u64,
    pub bounds_count: u32,
    /// Without it, all have changed.
    pub has_changed_bounds: ZlBool,
    /// The first that changed since the last frame, and one past the last.
    pub changed_bounds: [u32; 2],
}

growable!(ZlFrame);

pub(super) unsafe fn read(frame: *const ZlFrame) -> Result<Frame> {
    let frame = growable::read(frame, "frame")?;
    if frame.serial == 0 {
        return Err(Error::invalid("serial is 0, but must be from 1"));
    }
    let completed = (frame.completed > 0).then_some(frame.completed);
    let mut lent = Frame::new(non_null(frame.commands, "commands")?, frame.serial, completed);
    if frame.update_commands != VkCommandBuffer::null() {
        lent.update_commands = Some(frame.update_commands);
    }
    lent.upload_budget = (frame.upload_budget > 0).then_some(frame.upload_budget);
    lent.mask = image::read_optional(frame.mask, "mask")?;
    if frame.bounds != VkBuffer::null() {
        let mut bounds = HostBounds::new(frame.bounds, frame.bounds_count);
        bounds.offset = frame.bounds_offset;
        if frame.has_changed_bounds.is_true() {
            let [first, end] = frame.changed_bounds;
            bounds.changed = first..end;
        }
        lent.bounds = Some(bounds);
    }
    Ok(lent)
}

/// Nothing optional. Give it a command buffer and a serial.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_frame_init(frame: *mut ZlFrame, size: usize) -> ZlStatus {
    growable::init(frame, size)
}
