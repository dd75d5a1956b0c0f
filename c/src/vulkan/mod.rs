//! Drawing, on the host's device and into its command buffers.

pub mod allocator;
pub mod atmosphere;
pub mod bounds;
pub mod device;
pub mod draws;
pub mod frame;
pub mod image;
mod recording;
pub mod renderer;
pub mod requirements;
pub mod resolve;
pub mod shadows;
pub mod stats;
/// cbindgen:ignore
mod types;
