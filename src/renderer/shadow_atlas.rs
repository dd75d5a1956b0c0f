//! Where lamps' maps lie in their array. A whole map is a layer. Smaller ones share a layer in
//! Morton order, so that any run of maps is a range of cells, the size of the smallest map.

use std::ops::Range;

use glam::UVec3;

/// How often a map's side can be halved.
pub const MOST_HALVINGS: u32 = 3;

pub const fn cells_a_map(halvings: u32) -> u32 {
    1 << (2 * (MOST_HALVINGS - halvings))
}

/// One lamp's maps.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Plot {
    /// Counted in maps of its own size.
    pub first: u32,
    pub faces: u32,
    pub halvings: u32,
}

impl Plot {
    /// The first that fits among `taken` in so many `layers`. `taken` is sorted by its cells.
    pub fn find(
        faces: u32,
        halvings: u32,
        taken: impl Iterator<Item = Self>,
        layers: u32,
    ) -> Option<Self> {
        let mut plot = Self { first: 0, faces, halvings };
        for other in taken {
            if plot.overlaps(other) {
                plot.first = other.cells().end.div_ceil(cells_a_map(halvings));
            }
        }
        (plot.cells().end <= layers * cells_a_map(0)).then_some(plot)
    }

    pub fn cells(self) -> Range<u32> {
        let size = cells_a_map(self.halvings);
        self.first * size..(self.first + self.faces) * size
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.cells().start < other.cells().end && other.cells().start < self.cells().end
    }

    /// A face's first texel and its layer, as `zl_small_map` finds them. `side` is a layer's.
    pub fn corner(self, face: u32, side: u32) -> UVec3 {
        let maps_a_layer = 1 << (2 * self.halvings);
        let map = self.first + face;
        let code = map % maps_a_layer;
        let even_bits = |code: u32| code & 1 | code >> 1 & 2 | code >> 2 & 4;
        let [x, y] = [code, code >> 1].map(|code| even_bits(code) * (side >> self.halvings));
        UVec3::new(x, y, map / maps_a_layer)
    }
}
