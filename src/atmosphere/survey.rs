//! Where the coarse bounds on each map that ground fog reads lie in a view's table of cells.

use glam::UVec2;

use crate::{
    layout::{features::Features, mask::GpuPlanar},
    mirror::MapKind,
};

/// Texels along a side.
const SMALLEST_CELL: u32 = 4;

/// One map's part of its storey's cells.
#[derive(Clone, Copy)]
pub struct CellGrid {
    first: u32,
    /// The most cells along a side. More bound a map more tightly, but a ray must stop at each.
    side: u32,
    /// Ground fog reads the cells only with this.
    feature: Features,
}

impl CellGrid {
    pub const MASK: Self = Self { first: 0, side: 64, feature: Features::MASK_SURVEY };
    const GROUND: Self = Self { first: Self::MASK.end(), side: 32, feature: Features::GROUND_MAP };
    const EXPLORED: Self =
        Self { first: Self::GROUND.end(), side: 32, feature: Features::EXPLORED };
    pub const CELLS_A_STOREY: u32 = Self::EXPLORED.end();

    pub fn of(kind: MapKind) -> Option<Self> {
        match kind {
            MapKind::Mask => Some(Self::MASK),
            MapKind::Sun => None,
            MapKind::Ground => Some(Self::GROUND),
            MapKind::Explored => Some(Self::EXPLORED),
        }
    }

    const fn end(self) -> u32 {
        self.first + self.side * self.side
    }

    pub fn is_read(self, features: Features) -> bool {
        features.contains(Features::GROUND_FOG | self.feature)
    }

    /// Along a side of a cell, for a map of this resolution.
    pub fn cell_texels(self, resolution: UVec2) -> u32 {
        resolution.max_element().div_ceil(self.side).max(SMALLEST_CELL)
    }

    /// Points a map to its cells.
    pub fn assign(self, planar: &mut GpuPlanar, storey: usize) {
        planar.cell_texels = self.cell_texels(planar.resolution()) as f32;
        planar.first_cell = storey as u32 * Self::CELLS_A_STOREY + self.first;
    }
}
