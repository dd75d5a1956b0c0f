//! The lighting model as pure functions, and the structures that make them quick.
//!
//! Gameplay asks these directly. The shaders repeat them, and tests hold the two together.

#![forbid(unsafe_code)]

mod area_tree;
mod brush;
pub(crate) mod contour;
pub(crate) mod coverage;
pub(crate) mod dead_ground;
mod explore;
pub(crate) mod facets;
mod frontier;
pub(crate) mod haze;
pub(crate) mod highlights;
mod hinterland;
pub(crate) mod look;
pub(crate) mod mask;
mod mask_queries;
mod neighbours;
pub(crate) mod obb;
mod outline;
mod overlap;
pub(crate) mod painting;
pub(crate) mod planar;
pub(crate) mod probes;
mod queries;
pub(crate) mod shadow;
pub(crate) mod sight;
mod sight_watch;
mod sightline;
pub(crate) mod stroke;
mod terrain;
pub(crate) mod tiles;
pub(crate) mod view_projection;
mod walls;
mod watch;
pub(crate) mod zone_box;
pub(crate) mod zone_index;
pub(crate) mod zone_map;
pub(crate) mod zone_shape;

pub use self::{
    queries::{Queries, Query},
    sight_watch::{SightEvent, SightWatcher},
    watch::{Crossing, Watched, ZoneEvent, ZoneWatcher},
};

/// GLSL's, but a step where the edges meet.
pub(crate) fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    if to <= from {
        return if x < from { 0.0 } else { 1.0 };
    }
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
