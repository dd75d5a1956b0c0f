//! What every decoder makes.

use std::borrow::Cow;

use glam::UVec3;

use super::mend;
use crate::{
    TexelFormat, Texture, TextureKind,
    assets::{
        error::{Fault, Result},
        loader::Loader,
    },
};

/// A decoded file.
pub struct Picture {
    pub texture: Texture,
    /// How many the file has. A texture stores two or three as four.
    pub channels: usize,
    /// What was mended, for whoever knows the picture's name to pass on.
    pub warnings: Vec<String>,
}

impl Picture {
    pub(super) fn new(
        kind: TextureKind,
        size: UVec3,
        format: TexelFormat,
        mut texels: Cow<'_, [u8]>,
        channels: usize,
    ) -> Result<Self> {
        let warnings = Vec::from_iter(mend::mend(&mut texels, size, format));
        Ok(Self { texture: texture(kind, size, format, &texels)?, channels, warnings })
    }

    pub(super) fn with_linear(self, linear: bool) -> Self {
        Self { texture: self.texture.with_linear(linear), ..self }
    }
}

/// Checks a size that a header claims, before any memory is taken for it.
pub fn reserve(loader: &mut Loader, kind: TextureKind, size: UVec3, format: TexelFormat) -> Result {
    let bytes = Texture::checked_length(kind, size, format);
    loader.spend(bytes.map_err(|error| Fault::from(error).with_key("size"))? as u64)
}

/// A texture of any kind. A cube's `size` has a depth of 6.
pub fn texture(
    kind: TextureKind,
    size: UVec3,
    format: TexelFormat,
    bytes: &[u8],
) -> Result<Texture> {
    Ok(match kind {
        TextureKind::Flat => Texture::flat(size.truncate(), format, bytes),
        TextureKind::Cube => Texture::cube(size.x, format, bytes),
        TextureKind::Volume => Texture::volume(size, format, bytes),
    }?)
}
