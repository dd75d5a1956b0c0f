//! BC1 to BC7, decoded on the CPU: for queries, bakes, and devices that cannot read them.

use bytemuck::Pod;
use glam::UVec3;

use super::{
    channel::{Channel, widen, widen_signed_pairs},
    grid::coordinates,
};
use crate::{TexelFormat, scene::blocks::Block};

impl Block {
    pub(super) fn bytes(self) -> usize {
        if matches!(self, Self::Bc1 { .. } | Self::Bc4 { .. }) { 8 } else { 16 }
    }

    pub(super) fn channels(self) -> usize {
        match self {
            Self::Bc4 { .. } => 1,
            Self::Bc5 { .. } => 2,
            Self::Bc1 { alpha: false } | Self::Bc6h { .. } => 3,
            _ => 4,
        }
    }

    /// What it decodes to.
    pub(super) fn format(self) -> TexelFormat {
        match self {
            Self::Bc4 { signed: false } => TexelFormat::R8,
            Self::Bc4 { signed: true } => TexelFormat::R32Float,
            Self::Bc5 { signed: true } => TexelFormat::Rgba16,
            Self::Bc6h { .. } => TexelFormat::Rgba16Float,
            _ => TexelFormat::Rgba8,
        }
    }

    /// Texels in [`Self::format`], from every slice's blocks.
    pub(super) fn decode(self, size: UVec3, bytes: &[u8]) -> Vec<u8> {
        use bcdec_rs::{bc1, bc2, bc3, bc4, bc4_float, bc5, bc5_float, bc6h_half, bc7};
        let tiles = Tiles { size, blocks: bytes.chunks_exact(self.bytes()) };
        match self {
            Self::Bc1 { alpha: true } => tiles.decode(4, bc1),
            Self::Bc1 { alpha: false } => widen(&tiles.decode(4, bc1), Channel::U8, "rgbx"),
            Self::Bc2 => tiles.decode(4, bc2),
            Self::Bc3 => tiles.decode(4, bc3),
            Self::Bc4 { signed: false } => tiles.decode(1, with_sign(bc4, false)),
            Self::Bc4 { signed: true } => tiles.decode(1, with_sign(bc4_float, true)),
            Self::Bc5 { signed: false } => {
                widen(&tiles.decode(2, with_sign(bc5, false)), Channel::U8, "rg")
            }
            Self::Bc5 { signed: true } => {
                let floats = tiles.decode(2, with_sign(bc5_float, true));
                widen_signed_pairs(
                    floats.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)),
                )
            }
            Self::Bc6h { signed } => {
                widen(&tiles.decode(3, with_sign(bc6h_half, signed)), Channel::F16, "rgb")
            }
            Self::Bc7 => tiles.decode(4, bc7),
        }
    }
}

fn with_sign<T>(
    decode: fn(&[u8], &mut [T], usize, bool),
    signed: bool,
) -> impl Fn(&[u8], &mut [T], usize) {
    move |block, tile, pitch| decode(block, tile, pitch, signed)
}

struct Tiles<'a> {
    size: UVec3,
    blocks: std::slice::ChunksExact<'a, u8>,
}

impl Tiles<'_> {
    /// Copies each decoded block into the picture, less whatever overhangs its edge.
    fn decode<T: Pod>(self, channels: usize, decode: impl Fn(&[u8], &mut [T], usize)) -> Vec<u8> {
        let [width, height, depth] = self.size.to_array().map(|side| side as usize);
        let texel_bytes = channels * size_of::<T>();
        let mut texels = vec![0; width * height * depth * texel_bytes];
        let mut tile = vec![T::zeroed(); 16 * channels];
        let grid = (self.size.truncate() + 3) / 4;
        for (cell, block) in coordinates(grid.extend(self.size.z)).zip(self.blocks) {
            decode(block, &mut tile, 4 * channels);
            let (left, top, slice) = (cell.x as usize * 4, cell.y as usize * 4, cell.z as usize);
            let length = (width - left).min(4) * texel_bytes;
            for (y, row) in (top..height).zip(tile.chunks_exact(4 * channels)) {
                let start = ((slice * height + y) * width + left) * texel_bytes;
                texels[start..][..length].copy_from_slice(&bytemuck::cast_slice(row)[..length]);
            }
        }
        texels
    }
}
