//! How every call ends: with a status, and a message if it failed.

use std::{
    any::Any,
    cell::RefCell,
    ffi::c_char,
    fmt::Display,
    panic::{AssertUnwindSafe, catch_unwind},
};

use zonelight::{RenderError, SceneError, assets::AssetError, bake::BakeError};

/// How a call ended. Later versions may add errors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(i32)]
#[allow(non_camel_case_types)]
pub enum ZlStatus {
    ZL_OK = 0,
    /// A pointer, a handle or an id is null, and may not be.
    ZL_ERROR_NULL = 1,
    /// A value is out of range, or a handle or an id is of the wrong kind.
    ZL_ERROR_INVALID = 2,
    /// The handle was destroyed, or the id's item was removed.
    ZL_ERROR_STALE = 3,
    /// The id is another scene's.
    ZL_ERROR_FOREIGN = 4,
    /// Other items still name this one.
    ZL_ERROR_IN_USE = 5,
    /// The scene holds as many of these as it can.
    ZL_ERROR_LIMIT = 6,
    /// Another thread, an open frame or the call that led to this callback is using the handle.
    ZL_ERROR_BUSY = 7,
    /// A file could not be read or used.
    ZL_ERROR_FILE = 8,
    /// The device, or this version of the library, lacks something.
    ZL_ERROR_UNSUPPORTED = 9,
    /// Submit the command buffer or throw it away, free what you can, and go on.
    ZL_ERROR_OUT_OF_MEMORY = 10,
    /// Destroy the renderer, and create another. The scene is still good.
    ZL_ERROR_DEVICE_LOST = 11,
    /// Any other failure of a Vulkan command.
    ZL_ERROR_VULKAN = 12,
    /// A bug in zonelight. Whatever the call was changing can now only be destroyed.
    ZL_ERROR_PANIC = 13,
}

pub(crate) use ZlStatus::*;

#[derive(Debug)]
pub struct Error {
    status: ZlStatus,
    message: String,
}

pub type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub(crate) fn new(status: ZlStatus, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(ZL_ERROR_INVALID, message)
    }

    pub(crate) fn null(name: &str) -> Self {
        Self::new(ZL_ERROR_NULL, format_args!("{name} is null"))
    }

    /// Says which field or argument is at fault.
    pub(crate) fn within(self, name: impl Display) -> Self {
        Self::new(self.status, format_args!("{name}: {}", self.message))
    }

    fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let literal = payload.downcast_ref::<&str>().copied();
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let text = literal.or(formatted).unwrap_or("no message");
        Self::new(ZL_ERROR_PANIC, format_args!("zonelight panicked: {text}"))
    }
}

impl From<SceneError> for Error {
    fn from(error: SceneError) -> Self {
        let status = match error {
            SceneError::Stale { .. } => ZL_ERROR_STALE,
            SceneError::Foreign { .. } => ZL_ERROR_FOREIGN,
            SceneError::InUse { .. } => ZL_ERROR_IN_USE,
            SceneError::Limit { .. } => ZL_ERROR_LIMIT,
            _ => ZL_ERROR_INVALID,
        };
        Self::new(status, error)
    }
}

impl From<RenderError> for Error {
    fn from(error: RenderError) -> Self {
        let status = match error {
            RenderError::Invalid(error) => return error.into(),
            RenderError::DeviceLost { .. } => ZL_ERROR_DEVICE_LOST,
            RenderError::OutOfMemory { .. } => ZL_ERROR_OUT_OF_MEMORY,
            RenderError::Unsupported(_) => ZL_ERROR_UNSUPPORTED,
            _ => ZL_ERROR_VULKAN,
        };
        Self::new(status, error)
    }
}

impl From<AssetError> for Error {
    fn from(error: AssetError) -> Self {
        Self::new(ZL_ERROR_FILE, error)
    }
}

impl From<BakeError> for Error {
    fn from(error: BakeError) -> Self {
        match error {
            BakeError::Scene(error) => error.into(),
            error => Self::new(ZL_ERROR_FILE, error),
        }
    }
}

/// Bytes of a message, with its final zero. A longer one is cut short.
const MESSAGE_BYTES: usize = 2048;

thread_local! {
    /// An array has no destructor, so it still serves while C++ destroys its globals.
    static MESSAGE: RefCell<[u8; MESSAGE_BYTES]> = const { RefCell::new([0; MESSAGE_BYTES]) };
}

/// Runs the body of an exported function. No panic gets past it.
pub(crate) fn entry(body: impl FnOnce() -> Result) -> ZlStatus {
    // What a panic leaves half changed is poisoned by its guard: see `handles`.
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => ZL_OK,
        Ok(Err(error)) => report(&error),
        Err(payload) => report(&Error::of_panic(&*payload)),
    }
}

#[cold]
fn report(error: &Error) -> ZlStatus {
    let length = error.message.floor_char_boundary(MESSAGE_BYTES - 1);
    MESSAGE.with_borrow_mut(|message| {
        message[..length].copy_from_slice(&error.message.as_bytes()[..length]);
        message[length] = 0;
    });
    error.status
}

/// Why this thread's last failed call failed, in UTF-8. It is never null.
/// The thread's next failure overwrites it.
#[unsafe(no_mangle)]
pub extern "C" fn zl_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}
