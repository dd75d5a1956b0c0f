//! Twins of the GLSL structs, and the packing of a scene into them.

#![forbid(unsafe_code)]

pub(crate) mod features;
mod flags;
pub(crate) mod light;
pub(crate) mod mask;
pub(crate) mod material;
pub(crate) mod mesh;
pub(crate) mod morph;
pub(crate) mod object;
pub(crate) mod output;
pub(crate) mod paint;
pub(crate) mod twins;
mod version;
pub(crate) mod view;
pub(crate) mod zone;

pub(crate) use self::{
    flags::{Tally, flags},
    twins::twins,
};
pub use self::{
    object::{Bounds, Classification},
    output::DebugView,
    version::SHADER_VERSION,
};

/// Distances at or past this stand for infinity, which shaders cannot always be trusted with.
pub(crate) const ENDLESS: f32 = 1e18;
