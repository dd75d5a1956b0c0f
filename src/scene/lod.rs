//! Levels of detail.

use super::{check, error::Result, limits};

/// A coarser set of triangles over a [`Mesh`](crate::Mesh)'s own vertices.
///
/// Each view, and each shadow map, draws the coarsest level whose error it cannot show: see
/// [`Settings::lod_error`](crate::Settings::lod_error).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Lod {
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// The farthest that its surface lies from the whole mesh's, in the mesh's own units.
    pub error: f32,
}

impl Lod {
    /// Triangles that stray from the mesh by at most `error`.
    pub fn new(indices: Vec<u32>, error: f32) -> Self {
        Self { indices, error }
    }
}

/// For a mesh of so many `vertices` and `indices`.
pub(super) fn check(lods: &[Lod], vertices: usize, indices: usize) -> Result {
    let allowed = format_args!("at most {}", limits::LODS);
    check::that(lods.len() <= limits::LODS, "lods.len()", lods.len(), allowed)?;
    let mut finer_error = 0.0;
    for lod in lods {
        let count = lod.indices.len();
        let is_whole = count.is_multiple_of(3) && (3..=indices).contains(&count);
        let allowed = format_args!("a multiple of 3, from 3 to the mesh's own {indices}");
        check::that(is_whole, "lods.indices.len()", count, allowed)?;
        if let Some(index) = lod.indices.iter().find(|&&index| index as usize >= vertices) {
            let allowed = format_args!("below the number of vertices, {vertices}");
            return Err(check::invalid("lods.indices", index, allowed));
        }
        let rises = lod.error.is_finite() && lod.error >= finer_error;
        let allowed = format_args!("finite, and at least the finer level's {finer_error}");
        check::that(rises, "lods.error", lod.error, allowed)?;
        finer_error = lod.error;
    }
    Ok(())
}
