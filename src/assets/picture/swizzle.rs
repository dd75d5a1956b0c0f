//! Rearranges a picture's channels, as a KTX2 file may ask.

use std::borrow::Cow;

use super::channel::{Channel, widen};
use crate::{
    TexelFormat,
    scene::blocks::{Pick, Swizzle},
};

impl Swizzle {
    /// From four of `rgba01`, for a picture of so many channels.
    pub(super) fn parse(letters: &[u8], channels: usize) -> Option<Self> {
        // These only restate how such channels are read.
        if matches!((letters, channels), (b"rrr1" | b"r001", 1) | (b"rg01", 2) | (b"rgb1", 3)) {
            return Some(Self::IDENTITY);
        }
        let pick = |letter: &u8| match letter {
            b'r' => Some(Pick::Red),
            b'g' => Some(Pick::Green),
            b'b' => Some(Pick::Blue),
            b'a' => Some(Pick::Alpha),
            b'0' => Some(Pick::Zero),
            b'1' => Some(Pick::One),
            _ => None,
        };
        let picks: Vec<_> = letters.iter().map(pick).collect::<Option<_>>()?;
        picks.try_into().ok().map(Self)
    }

    /// How many channels it leaves a picture that had `channels`.
    pub(super) fn channels(self, channels: usize) -> usize {
        match self {
            Self::IDENTITY => channels,
            Self([.., Pick::One]) => 3,
            _ => 4,
        }
    }

    /// What it makes of texels of `format`.
    pub(super) fn format(self, format: TexelFormat) -> TexelFormat {
        if self == Self::IDENTITY { format } else { widened(format).1 }
    }

    /// Texels in [`Self::format`].
    pub(super) fn apply(self, format: TexelFormat, mut texels: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
        if self == Self::IDENTITY {
            return texels;
        }
        let (channel, wide) = widened(format);
        if wide != format {
            texels = widen(&texels, channel, "r").into();
        }
        let width = format.channel_bytes();
        let mut swizzled = Vec::with_capacity(texels.len());
        for texel in texels.chunks_exact(wide.bytes()) {
            for pick in self.0 {
                swizzled.extend_from_slice(match pick {
                    Pick::Zero => &[0; 4][..width],
                    Pick::One => channel.one(),
                    _ => &texel[pick as usize * width..][..width],
                });
            }
        }
        swizzled.into()
    }
}

/// The type of a format's channels, and the format with four of them.
fn widened(format: TexelFormat) -> (Channel, TexelFormat) {
    use TexelFormat as F;
    match format {
        F::R8 | F::Rgba8 => (Channel::U8, F::Rgba8),
        F::R16 | F::Rgba16 => (Channel::U16, F::Rgba16),
        F::R16Float | F::Rgba16Float => (Channel::F16, F::Rgba16Float),
        F::R32Float | F::Rgba32Float => (Channel::F32, F::Rgba32Float),
    }
}
