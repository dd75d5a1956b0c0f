//! RenderDoc captures, taken from inside the program.

use std::{
    env,
    ffi::c_void,
    fs, io,
    path::{self, Path, PathBuf},
    process, ptr,
};

use ash::vk::Handle;
use renderdoc::{OverlayBits, RenderDoc, V141};

use super::Device;
use crate::error::RenderError;

/// Records everything that a device does, from its start until it is saved or dropped.
///
/// It needs a device made with [`DeviceOptions::renderdoc`](super::DeviceOptions::renderdoc), or a
/// program that RenderDoc itself launched.
pub struct Capture {
    api: RenderDoc<V141>,
    /// Until the capture ends.
    device: Option<Device>,
}

impl Capture {
    /// Starts one, or says why it cannot: most often, that RenderDoc is not installed.
    pub fn start(device: &Device) -> Result<Self, RenderError> {
        let unsupported = |text: &str| RenderError::Unsupported(text.into());
        let mut api = RenderDoc::<V141>::new().map_err(|_| unsupported(why_absent(device)))?;
        if api.is_frame_capturing() {
            return Err(unsupported("RenderDoc takes one capture at a time"));
        }
        api.start_frame_capture(key(device), ptr::null());
        if !api.is_frame_capturing() {
            return Err(unsupported(why_absent(device)));
        }
        Ok(Self { api, device: Some(device.clone()) })
    }

    /// Ends it, and moves it to `path`. If that fails, a file that was there is left as it was.
    pub fn save(mut self, path: impl AsRef<Path>) -> Result<(), RenderError> {
        let path = path.as_ref();
        let saved = path::absolute(path).and_then(|path| {
            // Beside its place, so that the move cannot cross file systems.
            let draft = self.end(path.parent().unwrap_or(&path))?;
            fs::rename(&draft, path).inspect_err(|_| drop(fs::remove_file(&draft)))
        });
        saved.map_err(|error| {
            let text = format!("{}: the capture was not written: {error}", path.display());
            RenderError::Unsupported(text)
        })
    }

    /// Has RenderDoc write a hidden file in `folder`.
    fn end(&mut self, folder: &Path) -> io::Result<PathBuf> {
        // RenderDoc would make a missing folder, and it takes only UTF-8.
        fs::read_dir(folder)?;
        let stem = folder.join(format!(".zonelight-{}", process::id()));
        let stem = stem.to_str().ok_or(io::ErrorKind::InvalidFilename)?;

        let Self { api, device } = self;
        let device = device.take().ok_or(io::ErrorKind::NotFound)?;
        let (earlier, usual) = (api.get_num_captures(), api.get_capture_file_path_template());
        let usual = usual.to_owned();
        api.set_capture_file_path_template(stem);
        api.end_frame_capture(key(&device), ptr::null());
        api.set_capture_file_path_template(usual);
        let written = api.get_capture(earlier).map(|(path, _)| path);
        written.ok_or_else(|| io::Error::other("RenderDoc could not write to that folder"))
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        // RenderDoc 1.24 crashes when it is asked to discard one.
        if self.device.is_some()
            && let Err(error) = self.end(&env::temp_dir()).and_then(fs::remove_file)
        {
            log::error!("dropping a capture: {error}");
        }
    }
}

/// What RenderDoc knows a Vulkan instance by: its dispatch table.
fn key(device: &Device) -> *const c_void {
    // SAFETY: the loader keeps a pointer to that table first in every instance, and this one lives.
    unsafe { *(device.0.instance.raw.handle().as_raw() as *const *const c_void) }
}

fn why_absent(device: &Device) -> &'static str {
    if !device.0.instance.has_renderdoc {
        "RenderDoc is not installed (on Debian: apt install renderdoccmd)"
    } else if device.0.options.validation {
        "RenderDoc is left out under validation, which it would mute"
    } else {
        "RenderDoc is installed, but was not asked for, or this is a Wayland window, which it \
         cannot capture (unset WAYLAND_DISPLAY to use X11)"
    }
}

/// A layer that is loaded only in case of a capture should not write on the window or take keys.
pub(super) fn keep_quiet() {
    if let Ok(mut api) = RenderDoc::<V141>::new() {
        api.mask_overlay_bits(OverlayBits::NONE, OverlayBits::NONE);
        api.set_capture_keys::<renderdoc::InputButton>(&[]);
    }
}
