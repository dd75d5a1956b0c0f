//! What frames take from the heap and the device, counted by this binary's own allocator.

#[path = "../../examples/embed_gbuffer/engine.rs"]
mod engine;
#[path = "../../examples/host/mod.rs"]
mod host;
#[path = "../embedding/rig.rs"]
#[allow(dead_code)]
mod rig;
#[path = "../embedding/scenes.rs"]
#[allow(dead_code)]
mod scenes;
#[path = "../support/mod.rs"]
mod support;

mod copies;
mod edits;
mod furnish;
mod heap;
mod resizing;
mod soak;
mod steady;
