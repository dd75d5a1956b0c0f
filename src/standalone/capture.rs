//! RenderDoc captures, taken from inside the program.

use std::{path::Path, ptr};

use renderdoc::{OverlayBits, RenderDoc, V141};

use super::Device;
use crate::error::RenderError;

/// Records everything that a device does, from its start until it is saved.
///
/// It needs a device made with [`DeviceOptions::renderdoc`](super::DeviceOptions::renderdoc), or a
/// program that RenderDoc itself launched.
pub struct Capture {
    api: RenderDoc<V141>,
    /// RenderDoc's code stays loaded only as long as the device.
    _device: Device,
}

impl Capture {
    /// Starts one, or says that RenderDoc is not there.
    pub fn start(device: &Device) -> Result<Self, RenderError> {
        let mut api = RenderDoc::<V141>::new().map_err(|_| {
            let text = match device.0.instance.has_renderdoc {
                true => "RenderDoc is installed, but this device was made without it",
                false => "RenderDoc is not installed (on Debian: apt install renderdoccmd)",
            };
            RenderError::Unsupported(text.into())
        })?;
        api.start_frame_capture(ptr::null(), ptr::null());
        Ok(Self { api, _device: device.clone() })
    }

    /// Ends it, and moves it to `path`. If that fails, a file that was there is left as it was.
    pub fn save(mut self, path: impl AsRef<Path>) -> Result<(), RenderError> {
        let (path, earlier) = (path.as_ref(), self.api.get_num_captures());
        let failed = |cause: &dyn std::fmt::Display| {
            RenderError::Unsupported(format!(
                "{}: the capture was not written: {cause}",
                path.display()
            ))
        };
        // Beside its place, so that the move cannot cross file systems.
        self.api.set_capture_file_path_template(
            path.with_file_name(format!(".zonelight-{}", std::process::id())),
        );
        self.api.end_frame_capture(ptr::null(), ptr::null());
        let (written, _) = self
            .api
            .get_capture(earlier)
            .ok_or_else(|| failed(&"RenderDoc could not write to that folder"))?;
        std::fs::rename(&written, path).map_err(|error| {
            let _ = std::fs::remove_file(&written);
            failed(&error)
        })
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        if self.api.is_frame_capturing() {
            self.api.discard_frame_capture(ptr::null(), ptr::null());
        }
    }
}

/// A layer that is loaded only in case of a capture should not write on the window or take keys.
pub(super) fn keep_quiet() {
    if let Ok(mut api) = RenderDoc::<V141>::new() {
        api.mask_overlay_bits(OverlayBits::NONE, OverlayBits::NONE);
        api.set_capture_keys::<renderdoc::InputButton>(&[]);
    }
}
