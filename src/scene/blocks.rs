//! Block-compressed texels, which a texture keeps as its file has them.

// Only the loaders make these.
#![cfg_attr(not(feature = "assets"), allow(dead_code))]

use std::sync::Arc;

use glam::UVec3;

/// A way to compress 4 by 4 texels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Block {
    Bc1 { alpha: bool },
    Bc2,
    Bc3,
    Bc4 { signed: bool },
    Bc5 { signed: bool },
    Bc6h { signed: bool },
    Bc7,
}

/// Where one channel of a texel comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Red,
    Green,
    Blue,
    Alpha,
    Zero,
    One,
}

/// The source of red, green, blue and alpha.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Swizzle(pub [Pick; 4]);

impl Swizzle {
    pub const IDENTITY: Self = Self([Pick::Red, Pick::Green, Pick::Blue, Pick::Alpha]);

    /// Whether it moves a colour into alpha, or alpha into a colour.
    pub fn mixes_color_and_alpha(self) -> bool {
        let [colors @ .., alpha] = self.0;
        colors.contains(&Pick::Alpha) || matches!(alpha, Pick::Red | Pick::Green | Pick::Blue)
    }
}

/// A flat texture's blocks.
#[derive(Clone)]
pub struct Blocks {
    pub format: Block,
    pub swizzle: Swizzle,
    /// Each mipmap's, largest first. Each is empty once the texture is released.
    pub levels: Vec<Arc<[u8]>>,
    /// Gives the swizzled texels of a level of some size. The loaders supply it, so that a build
    /// without them needs no decoder.
    pub decoder: fn(Block, Swizzle, UVec3, &[u8]) -> Vec<u8>,
}

impl Blocks {
    pub fn decode(&self, level: usize, size: UVec3) -> Vec<u8> {
        (self.decoder)(self.format, self.swizzle, size, &self.levels[level])
    }

    /// BC1's clear texels are black, and its others opaque. No other format can be premultiplied
    /// without decoding it.
    pub fn is_premultiplied(&self) -> bool {
        matches!(self.format, Block::Bc1 { .. }) && self.swizzle == Swizzle::IDENTITY
    }
}
