//! Pictures that keep their blocks.

use std::sync::Arc;

use glam::UVec3;

use super::{decoded::Picture, encoding::Encoding};
use crate::{
    Texture, TextureKind,
    assets::{
        error::{Fault, Result},
        loader::Loader,
    },
    scene::blocks::{Block, Blocks, Swizzle},
};

/// A picture whose size is checked, and whose blocks are still to be read.
pub struct Compressed {
    size: UVec3,
    format: Block,
    swizzle: Swizzle,
}

impl Compressed {
    /// `None` for one that is decoded at once: zones filter and pack their cubes and 3D textures,
    /// and signed BC6H may hold infinities.
    pub fn reserve(
        loader: &mut Loader,
        kind: TextureKind,
        size: UVec3,
        encoding: Encoding,
        swizzle: Swizzle,
    ) -> Result<Option<Self>> {
        let Encoding::Blocks(format) = encoding else { return Ok(None) };
        if kind != TextureKind::Flat || format == (Block::Bc6h { signed: true }) {
            return Ok(None);
        }
        Texture::checked_length(kind, size, swizzle.format(format.format()))
            .map_err(|error| Fault::from(error).with_key("size"))?;
        // Mipmaps add about a third.
        loader.spend(encoding.length(size) as u64 * 4 / 3)?;
        Ok(Some(Self { size, format, swizzle }))
    }

    /// `levels` are its mipmaps, largest first, each of the length that its size needs.
    pub fn with_levels(self, levels: Vec<Arc<[u8]>>) -> Picture {
        let Self { size, format, swizzle } = self;
        let blocks = Blocks { format, swizzle, levels, decoder };
        Picture {
            texture: Texture::compressed(size.truncate(), swizzle.format(format.format()), blocks),
            channels: swizzle.channels(format.channels()),
            warnings: Vec::new(),
        }
    }
}

fn decoder(format: Block, swizzle: Swizzle, size: UVec3, blocks: &[u8]) -> Vec<u8> {
    swizzle.apply(format.format(), format.decode(size, blocks).into()).into_owned()
}
