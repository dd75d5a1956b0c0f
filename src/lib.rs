//! A Vulkan deferred renderer that gives each region of a world its own light and air.

#[cfg(feature = "assets")]
pub mod assets;
mod rules;
mod scene;

pub use ash;
pub use glam;

pub use rules::*;
pub use scene::*;
