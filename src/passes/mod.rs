//! A file for each pass: its programs, the struct of what it reads and writes, and `record`.
//! A pass keeps no state, and imports no other pass.

#![forbid(unsafe_code)]

pub(crate) mod antialias;
pub(crate) mod bin;
pub(crate) mod bloom;
pub(crate) mod classify;
pub(crate) mod copy_depth;
pub(crate) mod copy_map;
pub(crate) mod cull;
pub(crate) mod depth_bounds;
pub(crate) mod depth_pyramid;
pub(crate) mod export;
pub(crate) mod geometry;
pub(crate) mod hide_lights;
pub(crate) mod import_shadow;
pub(crate) mod lit_air;
pub(crate) mod occlusion;
mod output;
pub(crate) mod overlay;
pub(crate) mod paint;
pub(crate) mod prefilter;
pub(crate) mod programs;
pub(crate) mod rectify_depth;
#[cfg(test)]
mod reflection;
pub(crate) mod resolve;
mod shared;
pub(crate) mod survey;
pub(crate) mod tonemap;
pub(crate) mod upscale;
pub(crate) mod zone_boxes;

pub(crate) use self::{
    output::Output,
    shared::{HostInputs, Shared, SharedInputs},
};
