//! The C interface of zonelight. `docs/c.md` is its manual.
//!
//! `include/zonelight.h` is generated from this crate, doc comments and all, so those of exported
//! items speak C. After a change, run `cargo run -p zonelight-c-header`.
//!
//! | module | job |
//! |---|---|
//! | `boundary` | What makes a call safe: statuses, handles, pointers, and structs that grow. |
//! | `scene` | The scene and its items, a file for each kind. |
//! | `queries`, `watcher` | Gameplay's questions. |
//! | `files`, `model` | Scene files, bakes and glTF models. |
//! | `vulkan` | The device, the renderer and the atmosphere. |
//!
//! # Safety
//!
//! Every `unsafe fn` here has one contract. Each pointer that it is given, and each pointer in what
//! those point to, is null or points to as much as the header says, for the length of the call.
//! Vulkan's objects are as their fields describe them.
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, reason = "see the one contract above")]

// The header follows this order.
#[macro_use]
pub mod boundary;
pub mod library;
pub mod math;
mod prelude;
pub mod scene;

pub mod files;
pub mod model;
pub mod queries;
pub mod vulkan;
pub mod watcher;
