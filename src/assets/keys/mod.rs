//! The keys that a scene file and a glTF's `extras` have in common.

pub mod light;
pub mod object;
pub mod zone;
