//! The types of a file's channels, and their widening to RGBA.

use half::f16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    U8,
    U16,
    F16,
    F32,
}

impl Channel {
    /// Its 1.0, which is as long as any of its values.
    pub fn one(self) -> &'static [u8] {
        match self {
            Self::U8 => &[0xFF],
            Self::U16 => &[0xFF; 2],
            Self::F16 => const { &f16::ONE.to_le_bytes() },
            Self::F32 => const { &1f32.to_le_bytes() },
        }
    }
}

/// RGBA, with 0 for a missing colour and 1 for a missing alpha.
pub fn widen(bytes: &[u8], channel: Channel, order: &str) -> Vec<u8> {
    let (one, width) = (channel.one(), channel.one().len());
    let [red, green, blue] = ['r', 'g', 'b'].map(|letter| order.find([letter, 'l']));
    let zero = &[0; 4][..width];
    let sources = [(red, zero), (green, zero), (blue, zero), (order.find('a'), one)];
    let mut texels = Vec::with_capacity(bytes.len() / order.len() * 4);
    for texel in bytes.chunks_exact(width * order.len()) {
        for (index, missing) in sources {
            texels.extend_from_slice(index.map_or(missing, |at| &texel[at * width..][..width]));
        }
    }
    texels
}

/// 16-bit RGBA from pairs of values from -1 to 1. They become 0 to 1, which is how every other
/// normal map holds its x and y.
pub fn widen_signed_pairs(values: impl Iterator<Item = f32>) -> Vec<u8> {
    // The most negative integer stands for -1 too, and the cast holds it to 0.
    let levels = values.map(|value| ((value * 0.5 + 0.5) * f32::from(u16::MAX)).round() as u16);
    widen(&levels.flat_map(u16::to_le_bytes).collect::<Vec<_>>(), Channel::U16, "rg")
}
