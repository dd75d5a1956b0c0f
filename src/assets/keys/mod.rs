//! The keys that a scene file and a glTF's `extras` have in common.

pub mod haze;
pub mod light;
pub mod object;
pub mod shape;
pub mod zone;
