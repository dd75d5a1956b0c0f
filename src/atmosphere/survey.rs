//! Coarse bounds on the maps that ground fog reads, and which parts of them are out of date.

use glam::{UVec2, Vec4};

use crate::{
    error::Result,
    gpu::{GpuArray, MemoryUse, Recorder},
    layout::{features::Features, mask::GpuPlanar},
    scene::Rect,
};

/// Stands for all of a map, whatever its size.
pub const ALL_TEXELS: Rect = Rect { origin: UVec2::ZERO, size: UVec2::MAX };
/// Texels along a side.
const SMALLEST_CELL: u32 = 4;

/// Something for each map that has a survey.
#[derive(Debug, Clone, Copy, Default)]
pub struct Surveyed<T> {
    pub mask: T,
    pub ground: T,
    pub explored: T,
}

/// One map's part of the table of cells.
#[derive(Clone, Copy)]
pub struct CellGrid {
    first: u32,
    /// The most cells along a side. More bound a map more tightly, but a ray must stop at each.
    side: u32,
}

impl CellGrid {
    pub const MASK: Self = Self { first: 0, side: 64 };
    pub const GROUND: Self = Self { first: Self::MASK.end(), side: 32 };
    pub const EXPLORED: Self = Self { first: Self::GROUND.end(), side: 32 };

    const fn end(self) -> u32 {
        self.first + self.side * self.side
    }

    /// Points a map of this resolution to its cells.
    pub fn assign(self, planar: &mut GpuPlanar, resolution: UVec2) {
        planar.cell_texels = resolution.max_element().div_ceil(self.side).max(SMALLEST_CELL) as f32;
        planar.first_cell = self.first;
    }
}

pub struct Survey {
    /// The horizon, and then the cells.
    pub table: GpuArray<Vec4>,
    stale: Surveyed<Option<Rect>>,
}

impl Survey {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        let mut table = GpuArray::read_per_pixel(recorder, "survey", MemoryUse::Mask)?;
        table.reserve(recorder, 1 + CellGrid::EXPLORED.end() as usize)?;
        Ok(Self { table, stale: Surveyed::default() })
    }

    pub fn mark_stale(&mut self, changed: Surveyed<Option<Rect>>) {
        let union = |old: Option<Rect>, new| old.into_iter().chain(new).reduce(Rect::union);
        self.stale = Surveyed {
            mask: union(self.stale.mask, changed.mask),
            ground: union(self.stale.ground, changed.ground),
            explored: union(self.stale.explored, changed.explored),
        };
    }

    /// The stale texels of those maps that ground fog reads now. The others wait.
    pub fn take_stale(&mut self, features: Features) -> Surveyed<Option<Rect>> {
        let is_read = |map| features.contains(Features::GROUND_FOG | map);
        Surveyed {
            mask: self.stale.mask.take_if(|_| is_read(Features::MASK_SURVEY)),
            ground: self.stale.ground.take_if(|_| is_read(Features::GROUND_MAP)),
            explored: self.stale.explored.take_if(|_| is_read(Features::EXPLORED)),
        }
    }
}
