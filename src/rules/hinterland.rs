//! Gives the greatest code to explored texels that have no unexplored one near them.
//!
//! A texel beside a wall is never far inside anyone's sight, even once both sides of the wall are
//! explored. Left so, it would show as a dim seam, and every passing unit would test it again.

use glam::UVec2;

use crate::scene::Rect;

/// The least code of a texel that has been seen.
pub const SEEN: u8 = 128;

/// Fills what may have come to lie `radius` texels clear of unexplored land, now that some of
/// `newly_seen` has been seen. Gives a rectangle round all that it changed.
pub fn fill(map: &mut [u8], resolution: UVec2, newly_seen: Rect, radius: u32) -> Option<Rect> {
    let grown = |rect: Rect| {
        let first = rect.origin.saturating_sub(UVec2::splat(radius));
        [first, (rect.end() + radius).min(resolution)].map(|corner| corner.as_usizevec2())
    };
    let width = resolution.x as usize;
    let [first, end] = grown(newly_seen);
    let mut filled: Option<Rect> = None;
    for y in first.y..end.y {
        if is_full(&map[y * width..][first.x..end.x]) {
            continue;
        }
        for x in first.x..end.x {
            if !(SEEN..u8::MAX).contains(&map[y * width + x]) {
                continue;
            }
            let texel = Rect::new([x as u32, y as u32], UVec2::ONE);
            let [from, to] = grown(texel);
            let is_seen = |y| map[y * width..][from.x..to.x].iter().all(|&code| code >= SEEN);
            if (from.y..to.y).all(is_seen) {
                map[y * width + x] = u8::MAX;
                filled = Some(filled.map_or(texel, |rect| rect.union(texel)));
            }
        }
    }
    filled
}

/// Whether every code is the greatest.
#[inline]
pub fn is_full(codes: &[u8]) -> bool {
    let Some(last) = codes.last_chunk() else { return codes.iter().all(|&code| code == u8::MAX) };
    let words = codes.as_chunks().0.iter().map(|&word| u128::from_ne_bytes(word));
    words.fold(u128::from_ne_bytes(*last), |all, word| all & word) == u128::MAX
}
