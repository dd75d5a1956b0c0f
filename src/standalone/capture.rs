//! RenderDoc captures, taken from inside the program.

use std::{
    env,
    ffi::CString,
    fs, io,
    path::{self, Path, PathBuf},
    process,
};

use super::{Device, injection::Injection, renderdoc::RenderDoc};
use crate::error::RenderError;

/// Records everything that a device does, from its start until it is saved or dropped.
///
/// It needs a device made with [`DeviceOptions::renderdoc`](super::DeviceOptions::renderdoc), or a
/// program that RenderDoc itself launched.
pub struct Capture {
    api: RenderDoc,
    /// Until the capture ends.
    device: Option<Device>,
}

impl Capture {
    /// Starts one, or says why it cannot: most often, that RenderDoc is not installed.
    pub fn start(device: &Device) -> Result<Self, RenderError> {
        let unsupported = |text: &str| RenderError::Unsupported(text.into());
        let api = RenderDoc::find().ok_or_else(|| unsupported(why_absent(device)))?;
        if api.is_capturing() {
            return Err(unsupported("RenderDoc takes one capture at a time"));
        }
        api.start(&device.0.instance.raw);
        if !api.is_capturing() {
            return Err(unsupported(why_absent(device)));
        }
        Ok(Self { api, device: Some(device.clone()) })
    }

    /// Ends it, and writes it to `path`. If that fails, a file that was there is left as it was.
    /// If RenderDoc launched the program, its window gets the capture too.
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

    /// Leaves the capture in a hidden file in `folder`, and returns that file's path.
    fn end(&mut self, folder: &Path) -> io::Result<PathBuf> {
        // RenderDoc would make a missing folder, and it takes only UTF-8.
        fs::read_dir(folder)?;
        let draft = folder.join(format!(".zonelight-{}", process::id()));
        let stem = CString::new(draft.to_str().ok_or(io::ErrorKind::InvalidFilename)?)?;

        let device = self.device.take().ok_or(io::ErrorKind::NotFound)?;
        let instance = &device.0.instance;
        let not_written = || io::Error::other("RenderDoc could not write its file");
        if instance.injection != Injection::Launched {
            return self.api.end(&instance.raw, Some(&stem)).ok_or_else(not_written);
        }
        // RenderDoc's window lists the file that it wrote, so that one must stay where it is.
        let listed = self.api.end(&instance.raw, None).ok_or_else(not_written)?;
        fs::copy(listed, &draft).inspect_err(|_| drop(fs::remove_file(&draft)))?;
        Ok(draft)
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

fn why_absent(device: &Device) -> &'static str {
    let options = device.0.options;
    match device.0.instance.injection {
        Injection::None if options.validation => {
            "RenderDoc is left out under validation, which it would mute"
        }
        Injection::None if options.renderdoc => {
            "RenderDoc is left out of a Wayland window, which it cannot capture (unset \
             WAYLAND_DISPLAY to use X11)"
        }
        Injection::None => {
            "RenderDoc is not loaded: launch the program from RenderDoc, or ask for it at the \
             start (with --capture, or DeviceOptions::with_renderdoc)"
        }
        _ if cfg!(target_vendor = "apple") => "RenderDoc is not made for macOS",
        _ => "RenderDoc is not installed (on Debian: apt install renderdoccmd)",
    }
}
