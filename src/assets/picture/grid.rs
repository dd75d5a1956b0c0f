//! The order in which texels are stored.

use glam::UVec3;

/// Every texel's coordinates, with x varying fastest.
pub fn coordinates(size: UVec3) -> impl Iterator<Item = UVec3> {
    let rows = (0..size.z).flat_map(move |z| (0..size.y).map(move |y| (y, z)));
    rows.flat_map(move |(y, z)| (0..size.x).map(move |x| UVec3::new(x, y, z)))
}
