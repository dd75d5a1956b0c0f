//! Compressed textures as a device takes them.

use ash::vk::{ComponentSwizzle, Format};

use crate::{
    error::Result,
    gpu::{BufferRef, Context, Recorder},
    scene::blocks::{Block, Blocks, Pick, Swizzle},
};

/// `None` if the device cannot read them as they are, so that they must be decoded.
pub fn format(gpu: &Context, blocks: &Blocks, srgb: bool) -> Option<Format> {
    // A device decodes sRGB before it swizzles, and so would decode the wrong channels.
    if !gpu.bc_textures || srgb && blocks.swizzle.mixes_color_and_alpha() {
        return None;
    }
    Some(match (blocks.format, srgb) {
        (Block::Bc1 { alpha: false }, false) => Format::BC1_RGB_UNORM_BLOCK,
        (Block::Bc1 { alpha: false }, true) => Format::BC1_RGB_SRGB_BLOCK,
        (Block::Bc1 { alpha: true }, false) => Format::BC1_RGBA_UNORM_BLOCK,
        (Block::Bc1 { alpha: true }, true) => Format::BC1_RGBA_SRGB_BLOCK,
        (Block::Bc2, false) => Format::BC2_UNORM_BLOCK,
        (Block::Bc2, true) => Format::BC2_SRGB_BLOCK,
        (Block::Bc3, false) => Format::BC3_UNORM_BLOCK,
        (Block::Bc3, true) => Format::BC3_SRGB_BLOCK,
        (Block::Bc4 { .. } | Block::Bc5 { .. }, true) => return None,
        (Block::Bc4 { signed: false }, false) => Format::BC4_UNORM_BLOCK,
        (Block::Bc4 { signed: true }, false) => Format::BC4_SNORM_BLOCK,
        (Block::Bc5 { .. }, false) => Format::BC5_UNORM_BLOCK,
        (Block::Bc6h { signed: false }, _) => Format::BC6H_UFLOAT_BLOCK,
        (Block::Bc6h { signed: true }, _) => Format::BC6H_SFLOAT_BLOCK,
        (Block::Bc7, false) => Format::BC7_UNORM_BLOCK,
        (Block::Bc7, true) => Format::BC7_SRGB_BLOCK,
    })
}

pub fn swizzle(blocks: &Blocks) -> [ComponentSwizzle; 4] {
    let is_red_alone = matches!(blocks.format, Block::Bc4 { .. });
    if is_red_alone && blocks.swizzle == Swizzle::IDENTITY {
        // Which is grey.
        let [red, one] = [ComponentSwizzle::R, ComponentSwizzle::ONE];
        return [red, red, red, one];
    }
    blocks.swizzle.0.map(|pick| match pick {
        Pick::Red => ComponentSwizzle::R,
        Pick::Green => ComponentSwizzle::G,
        Pick::Blue => ComponentSwizzle::B,
        Pick::Alpha => ComponentSwizzle::A,
        Pick::Zero => ComponentSwizzle::ZERO,
        Pick::One => ComponentSwizzle::ONE,
    })
}

/// One level, in [`format`].
pub fn stage(recorder: &mut Recorder, blocks: &Blocks, level: usize) -> Result<BufferRef<'static>> {
    let bytes = &blocks.levels[level];
    if blocks.format == (Block::Bc5 { signed: true }) {
        // Normal maps run from 0 to 1. Each half of a block starts with its two ends.
        let unsigned = |&half: &[u8; 8]| (u64::from_le_bytes(half) ^ 0x8080).to_le_bytes();
        return recorder.load_each(bytes.len() / 8, bytes.as_chunks().0.iter().map(unsigned));
    }
    let (span, room) = recorder.map_staging::<u8>(bytes.len())?;
    room.copy_from_slice(bytes);
    Ok(span)
}
