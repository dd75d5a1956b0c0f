//! RenderDoc's in-application API, in a process that has RenderDoc loaded.

use std::{
    ffi::{CStr, CString, c_char, c_int, c_void},
    path::PathBuf,
    ptr,
};

use ash::vk::Handle;
use libloading::Library;
use renderdoc_sys::{RENDERDOC_API_1_4_1, RENDERDOC_InputButton, eRENDERDOC_API_Version_1_4_1};

pub struct RenderDoc {
    set_capture_keys: unsafe extern "C" fn(*mut RENDERDOC_InputButton, c_int),
    mask_overlay_bits: unsafe extern "C" fn(u32, u32),
    set_path_template: unsafe extern "C" fn(*const c_char),
    get_path_template: unsafe extern "C" fn() -> *const c_char,
    get_num_captures: unsafe extern "C" fn() -> u32,
    get_capture: unsafe extern "C" fn(u32, *mut c_char, *mut u32, *mut u64) -> u32,
    start_frame_capture: unsafe extern "C" fn(*mut c_void, *mut c_void),
    is_frame_capturing: unsafe extern "C" fn() -> u32,
    end_frame_capture: unsafe extern "C" fn(*mut c_void, *mut c_void) -> u32,
    /// Keeps those functions loaded.
    _library: Library,
}

impl RenderDoc {
    /// `None` unless it is already in the process. This never loads it.
    pub fn find() -> Option<Self> {
        let library = already_loaded()?;
        // SAFETY: that symbol has this type, and gives a table of at least the version asked for.
        unsafe {
            let get_api = library.get::<renderdoc_sys::pRENDERDOC_GetAPI>(b"RENDERDOC_GetAPI\0");
            let mut table = ptr::null_mut();
            if (*get_api.ok()?)?(eRENDERDOC_API_Version_1_4_1, &mut table) != 1 {
                return None;
            }
            let table = table.cast::<RENDERDOC_API_1_4_1>();
            Some(Self {
                set_capture_keys: (*table).SetCaptureKeys?,
                mask_overlay_bits: (*table).MaskOverlayBits?,
                set_path_template: (*table).__bindgen_anon_2.SetCaptureFilePathTemplate?,
                get_path_template: (*table).__bindgen_anon_3.GetCaptureFilePathTemplate?,
                get_num_captures: (*table).GetNumCaptures?,
                get_capture: (*table).GetCapture?,
                start_frame_capture: (*table).StartFrameCapture?,
                is_frame_capturing: (*table).IsFrameCapturing?,
                end_frame_capture: (*table).EndFrameCapture?,
                _library: library,
            })
        }
    }

    /// Stops it from writing on the window and from taking keys.
    pub fn keep_quiet(&self) {
        // SAFETY: a null list of no keys is allowed.
        unsafe {
            (self.mask_overlay_bits)(0, 0);
            (self.set_capture_keys)(ptr::null_mut(), 0);
        }
    }

    pub fn is_capturing(&self) -> bool {
        // SAFETY: it has no preconditions.
        unsafe { (self.is_frame_capturing)() == 1 }
    }

    /// Does nothing for an instance that was made without the layer.
    pub fn start(&self, instance: &ash::Instance) {
        // SAFETY: a null window stands for any.
        unsafe { (self.start_frame_capture)(dispatch_table(instance), ptr::null_mut()) }
    }

    /// Returns the file that it wrote, whose path starts with `stem` if there is one.
    pub fn end(&self, instance: &ash::Instance, stem: Option<&CStr>) -> Option<PathBuf> {
        // SAFETY: each string ends in a zero, and the usual one is copied before it is replaced.
        let index = unsafe {
            let index = (self.get_num_captures)();
            let usual = CString::from(CStr::from_ptr((self.get_path_template)()));
            (self.set_path_template)(stem.unwrap_or(&usual).as_ptr());
            (self.end_frame_capture)(dispatch_table(instance), ptr::null_mut());
            (self.set_path_template)(usual.as_ptr());
            index
        };
        self.path_of(index)
    }

    fn path_of(&self, index: u32) -> Option<PathBuf> {
        let mut length = 0;
        // SAFETY: it skips null pointers, and its first answer is the room that its second needs.
        let bytes = unsafe {
            if (self.get_capture)(index, ptr::null_mut(), &mut length, ptr::null_mut()) != 1 {
                return None;
            }
            let mut bytes = vec![0u8; length as usize];
            (self.get_capture)(index, bytes.as_mut_ptr().cast(), &mut length, ptr::null_mut());
            bytes
        };
        Some(CStr::from_bytes_until_nul(&bytes).ok()?.to_str().ok()?.into())
    }
}

/// What RenderDoc knows an instance by.
fn dispatch_table(instance: &ash::Instance) -> *mut c_void {
    // SAFETY: the loader keeps a pointer to that table first in every instance, and this one lives.
    unsafe { *(instance.handle().as_raw() as *const *mut c_void) }
}

#[cfg(unix)]
fn already_loaded() -> Option<Library> {
    let flags = libc::RTLD_NOW | libc::RTLD_NOLOAD;
    // SAFETY: with `RTLD_NOLOAD`, no initialiser runs.
    let library = unsafe { libloading::os::unix::Library::open(Some("librenderdoc.so"), flags) };
    library.ok().map(Library::from)
}

#[cfg(windows)]
fn already_loaded() -> Option<Library> {
    libloading::os::windows::Library::open_already_loaded("renderdoc.dll").ok().map(Library::from)
}
