//! What stands between C, which may pass any bits, and Rust, which takes only valid values.

#[macro_use]
pub mod twin;
#[macro_use]
pub mod growable;
#[macro_use]
pub mod handles;
pub mod pointers;
pub mod status;
