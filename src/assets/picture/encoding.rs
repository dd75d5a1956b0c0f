//! The ways in which KTX2 and DDS store texels, and their decoding to a [`TexelFormat`].

use std::borrow::Cow;

use glam::UVec3;
use half::f16;

use super::channel::{Channel, widen, widen_signed_pairs};
use crate::{TexelFormat, scene::blocks::Block};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// Channels of one type, in the order of these letters: r, g, b, a, l for grey, x for unused.
    Plain(Channel, &'static str),
    /// Two signed bytes.
    Rg8Signed,
    /// Two signed 16-bit integers.
    Rg16Signed,
    /// Three 9-bit mantissas that share a 5-bit exponent.
    Rgb9e5,
    /// Unsigned floats of 11, 11 and 10 bits.
    Rg11b10,
    Blocks(Block),
}

impl Encoding {
    pub fn channels(self) -> usize {
        match self {
            Self::Plain(_, order) => order.chars().filter(|&letter| letter != 'x').count(),
            Self::Rg8Signed | Self::Rg16Signed => 2,
            Self::Rgb9e5 | Self::Rg11b10 => 3,
            Self::Blocks(block) => block.channels(),
        }
    }

    /// What it decodes to.
    pub fn format(self) -> TexelFormat {
        match (self, self.channels()) {
            (Self::Plain(Channel::U8, _), 1) => TexelFormat::R8,
            (Self::Plain(Channel::U16, _), 1) => TexelFormat::R16,
            (Self::Plain(Channel::F16, _), 1) => TexelFormat::R16Float,
            (Self::Plain(Channel::F32, _), 1) => TexelFormat::R32Float,
            (Self::Plain(Channel::U8, _), _) => TexelFormat::Rgba8,
            (Self::Plain(Channel::U16, _) | Self::Rg8Signed | Self::Rg16Signed, _) => {
                TexelFormat::Rgba16
            }
            (Self::Plain(Channel::F32, _), _) => TexelFormat::Rgba32Float,
            // Half floats hold every value of the two packed encodings exactly.
            (Self::Plain(Channel::F16, _) | Self::Rgb9e5 | Self::Rg11b10, _) => {
                TexelFormat::Rgba16Float
            }
            (Self::Blocks(block), _) => block.format(),
        }
    }

    /// The bytes that `size` texels take in a file. The size must be within a texture's limits.
    pub fn length(self, size: UVec3) -> usize {
        let [width, height, depth] = size.to_array().map(|side| side as usize);
        let slice = match self {
            Self::Plain(channel, order) => width * height * channel.one().len() * order.len(),
            Self::Rg8Signed => width * height * size_of::<[i8; 2]>(),
            Self::Rg16Signed | Self::Rgb9e5 | Self::Rg11b10 => width * height * size_of::<u32>(),
            Self::Blocks(block) => width.div_ceil(4) * height.div_ceil(4) * block.bytes(),
        };
        slice * depth
    }

    /// Texels in [`Self::format`], from [`Self::length`] bytes.
    pub fn decode(self, size: UVec3, bytes: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Self::Plain(_, "r" | "l" | "rgba") => bytes.into(),
            Self::Plain(channel, order) => widen(bytes, channel, order).into(),
            Self::Rg8Signed => {
                let values = bytes.iter().map(|byte| f32::from(byte.cast_signed()));
                widen_signed_pairs(values.map(|value| value / f32::from(i8::MAX))).into()
            }
            Self::Rg16Signed => {
                let values =
                    bytes.as_chunks().0.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)));
                widen_signed_pairs(values.map(|value| value / f32::from(i16::MAX))).into()
            }
            Self::Rgb9e5 => unpack(bytes, rgb9e5).into(),
            Self::Rg11b10 => unpack(bytes, rg11b10).into(),
            Self::Blocks(block) => block.decode(size, bytes).into(),
        }
    }
}

fn unpack(bytes: &[u8], color: fn(u32) -> [f16; 3]) -> Vec<u8> {
    let texels = bytes.as_chunks().0.iter().map(|&word| color(u32::from_le_bytes(word)));
    texels.flat_map(|[r, g, b]| bytemuck::cast::<_, [u8; 8]>([r, g, b, f16::ONE])).collect()
}

fn rgb9e5(word: u32) -> [f16; 3] {
    const EXPONENT_BIAS: i32 = 15;
    const MANTISSA_BITS: i32 = 9;
    let unit = 2f32.powi((word >> 27) as i32 - EXPONENT_BIAS - MANTISSA_BITS);
    [0, 9, 18].map(|shift| f16::from_f32((word >> shift & 0x1FF) as f32 * unit))
}

/// Each is a half float without its sign and the low bits of its mantissa.
fn rg11b10(word: u32) -> [f16; 3] {
    [(word & 0x7FF) << 4, (word >> 11 & 0x7FF) << 4, (word >> 22) << 5]
        .map(|bits| f16::from_bits(bits as u16))
}
