//! Whether an instance is made with RenderDoc's layer.
//!
//! The layer is implicit: the loader adds it while an environment variable is set, and RenderDoc
//! sets that for the programs that it launches. It must never be named among an instance's layers,
//! which RenderDoc refuses from version 1.31.

use std::{
    env,
    ffi::OsString,
    sync::{Mutex, MutexGuard, PoisonError},
};

const VARIABLE: &str = "ENABLE_VULKAN_RENDERDOC_CAPTURE";

/// Held while an instance is made, so that one thread's variable cannot reach another's instance.
static LOCK: Mutex<()> = Mutex::new(());

/// Why the loader adds RenderDoc's layer, if RenderDoc is installed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Injection {
    /// It does not.
    None,
    /// The program asked for it.
    Requested,
    /// RenderDoc launched the program, or its user set the variable.
    Launched,
}

/// Holds the environment as one instance needs it, until it is dropped.
pub struct Environment {
    pub injection: Injection,
    previous: Option<OsString>,
    _lock: MutexGuard<'static, ()>,
}

impl Environment {
    pub fn new(wants_renderdoc: bool) -> Self {
        let lock = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
        let previous = env::var_os(VARIABLE);
        let injection = if previous.as_ref().is_some_and(|value| value == "1") {
            Injection::Launched
        } else if wants_renderdoc {
            // SAFETY: Rust's own readers take a lock. `DeviceOptions::renderdoc` warns of the rest,
            // which no way of loading RenderDoc avoids: its library sets variables as it starts.
            unsafe { env::set_var(VARIABLE, "1") };
            Injection::Requested
        } else {
            Injection::None
        };
        Self { injection, previous, _lock: lock }
    }
}

impl Drop for Environment {
    /// Otherwise every later instance would get the layer too, and so would child processes.
    fn drop(&mut self) {
        if self.injection == Injection::Requested {
            // SAFETY: as where it was set.
            unsafe {
                match &self.previous {
                    Some(value) => env::set_var(VARIABLE, value),
                    None => env::remove_var(VARIABLE),
                }
            }
        }
    }
}
