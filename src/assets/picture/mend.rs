//! Replaces the float texels that no texture may hold, as renderers and bakers leave a few of.

use std::borrow::Cow;

use bytemuck::pod_read_unaligned;
use glam::{IVec3, UVec3};
use half::f16;

use super::grid::coordinates;
use crate::{TexelFormat, limits::FACTOR};

/// Gives each value that is NaN the mean of its neighbours in the slice. One that is infinite, or
/// past [`FACTOR`], takes their extreme on its side, so that a sun which overflowed stays bright.
///
/// Returns a warning if there were any.
pub fn mend(bytes: &mut Cow<'_, [u8]>, size: UVec3, format: TexelFormat) -> Option<String> {
    if format.is_integer() || bytes.chunks_exact(format.channel_bytes()).map(read).all(is_sound) {
        return None;
    }
    let mut texels = Texels { bytes: bytes.to_mut(), size, format };
    let mut first = None;
    let mut count = 0u64;
    for coords in coordinates(size) {
        if texels.mend(coords) {
            first.get_or_insert(coords);
            count += 1;
        }
    }
    let axes = if size.z > 1 { 3 } else { 2 };
    let first = &first?.to_array()[..axes];
    Some(format!(
        "{count} texel(s), the first at {first:?}, are NaN, infinite or past {FACTOR:e}; \
         they are filled in from their neighbours"
    ))
}

struct Texels<'a> {
    bytes: &'a mut [u8],
    size: UVec3,
    format: TexelFormat,
}

impl Texels<'_> {
    /// Says whether the texel needed it.
    fn mend(&mut self, coords: UVec3) -> bool {
        let mut mended = false;
        for channel in 0..self.format.channels() {
            let range = self.range(coords, channel);
            let value = read(&self.bytes[range.clone()]);
            if !is_sound(value) {
                let replacement = self.replacement(value, coords, channel).unwrap_or(0.0);
                write(&mut self.bytes[range], replacement);
                mended = true;
            }
        }
        mended
    }

    /// Neighbours that are already mended count, so a patch fills in from its edge.
    fn replacement(&self, value: f32, coords: UVec3, channel: usize) -> Option<f32> {
        let neighbours = [IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y]
            .into_iter()
            .map(|step| coords.wrapping_add_signed(step))
            .filter(|neighbour| neighbour.cmplt(self.size).all())
            .map(|neighbour| read(&self.bytes[self.range(neighbour, channel)]))
            .filter(|&value| is_sound(value));
        if value.is_nan() {
            let count = neighbours.clone().count();
            let sum = neighbours.map(f64::from).reduce(|a, b| a + b)?;
            Some((sum / count as f64) as f32)
        } else if value > 0.0 {
            neighbours.reduce(f32::max)
        } else {
            neighbours.reduce(f32::min)
        }
    }

    fn range(&self, coords: UVec3, channel: usize) -> std::ops::Range<usize> {
        let texel = (coords.z * self.size.y + coords.y) * self.size.x + coords.x;
        let length = self.format.channel_bytes();
        let start = texel as usize * self.format.bytes() + channel * length;
        start..start + length
    }
}

fn is_sound(value: f32) -> bool {
    value.abs() <= FACTOR
}

/// A half or whole float, by the length of `bytes`.
fn read(bytes: &[u8]) -> f32 {
    match bytes.len() {
        2 => pod_read_unaligned::<f16>(bytes).to_f32(),
        _ => pod_read_unaligned(bytes),
    }
}

fn write(bytes: &mut [u8], value: f32) {
    match bytes.len() {
        2 => bytes.copy_from_slice(&f16::from_f32(value).to_ne_bytes()),
        _ => bytes.copy_from_slice(&value.to_ne_bytes()),
    }
}
