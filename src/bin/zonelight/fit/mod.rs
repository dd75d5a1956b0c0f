//! Fits prism zones to the rooms of a level, on the CPU.
//!
//! The steps, in order:
//!
//! | Module | Step |
//! |---|---|
//! | [`tiles`] | finds the parts of the plan that have a roof |
//! | [`raster`], [`field`] | turns them into a heightfield: columns, each with its spans of air |
//! | [`lids`] | closes stairwells and skylights |
//! | [`clearance`], [`necks`] | finds the doors that have no lintel |
//! | [`patches`] | cuts the air at those doors, and at every step of the ceiling |
//! | [`merge`] | joins the patches that are wide open to each other |
//! | [`galleries`] | parts an aisle from a corridor that has the same ceiling |
//! | [`places`], [`thresholds`] | tells rooms from solids, and shares out their doorways |
//! | [`footprint`], [`gates`] | walks round a room, and measures its walls on the triangles |
//! | [`sides`], [`polygon`], [`coarsen`] | draws few straight sides inside those walls |
//! | [`heights`] | finds its floor and ceiling |

mod bvh;
mod clearance;
mod coarsen;
pub mod command;
mod error;
mod field;
mod footprint;
mod galleries;
mod gates;
mod heights;
mod level;
mod lids;
mod locate;
mod merge;
mod necks;
mod patches;
mod places;
mod polygon;
mod raster;
mod room;
mod sides;
mod thresholds;
mod tiles;

pub use self::{error::Error, level::Level, room::Room};

/// The least height of a room, in metres.
const HEADROOM: f32 = 1.5;
/// The highest that a ceiling is above its floor, in metres. Anything higher is a sky dome.
const TALLEST_ROOM: f32 = 100.0;

/// What counts as a room.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Options {
    /// The widest gap from floor to ceiling that is a door, in metres.
    pub door: f32,
    /// The width of the heightfield's columns, in metres.
    pub cell: f32,
    /// The y of a ceiling to imagine over a level that has none.
    pub ceiling: Option<f32>,
}

impl Default for Options {
    fn default() -> Self {
        Self { door: 4.0, cell: 0.1, ceiling: None }
    }
}
