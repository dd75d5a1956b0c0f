//! How texels are stored, and rectangles of them.

use bytemuck::pod_read_unaligned;
use glam::{IVec2, UVec2, Vec4};
use half::f16;

use super::{check, error::Result};

/// The channels of a texel and their type. Integers stand for 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TexelFormat {
    /// One `u8`.
    R8,
    /// One `u16`.
    R16,
    /// One half float.
    R16Float,
    /// One `f32`.
    R32Float,
    /// Four `u8`.
    Rgba8,
    /// Four `u16`.
    Rgba16,
    /// Four half floats.
    Rgba16Float,
    /// Four `f32`.
    Rgba32Float,
}

impl TexelFormat {
    /// Bytes in one texel.
    pub fn bytes(self) -> usize {
        self.channels() * self.channel_bytes()
    }

    pub(crate) fn channels(self) -> usize {
        if matches!(self, Self::R8 | Self::R16 | Self::R16Float | Self::R32Float) { 1 } else { 4 }
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::R8 | Self::R16 | Self::Rgba8 | Self::Rgba16)
    }

    pub(crate) fn channel_bytes(self) -> usize {
        match self {
            Self::R8 | Self::Rgba8 => 1,
            Self::R32Float | Self::Rgba32Float => 4,
            _ => 2,
        }
    }

    /// The texel at the start of `bytes`. Red alone is opaque grey.
    pub(crate) fn decode(self, bytes: &[u8]) -> Vec4 {
        let channel = |index: usize| self.decode_channel(&bytes[index * self.channel_bytes()..]);
        match self.channels() {
            1 => glam::Vec3::splat(channel(0)).extend(1.0),
            _ => Vec4::from_array([0, 1, 2, 3].map(channel)),
        }
    }

    /// The reds of the texels at four offsets in `bytes`, for one test of the format.
    #[inline(always)]
    pub(crate) fn decode_reds(self, bytes: &[u8], [a, b, c, d]: [usize; 4]) -> [f32; 4] {
        macro_rules! reds {
            ($format:ident) => {{
                let red = |offset: usize| Self::$format.decode_channel(&bytes[offset..]);
                [red(a), red(b), red(c), red(d)]
            }};
        }
        match self {
            Self::R8 | Self::Rgba8 => reds!(R8),
            Self::R16 | Self::Rgba16 => reds!(R16),
            Self::R16Float | Self::Rgba16Float => reds!(R16Float),
            Self::R32Float | Self::Rgba32Float => reds!(R32Float),
        }
    }

    #[inline]
    pub(super) fn decode_channel(self, bytes: &[u8]) -> f32 {
        match self {
            Self::R8 | Self::Rgba8 => f32::from(bytes[0]) / 255.0,
            Self::R16 | Self::Rgba16 => f32::from(pod_read_unaligned::<u16>(&bytes[..2])) / 65535.0,
            Self::R16Float | Self::Rgba16Float => pod_read_unaligned::<f16>(&bytes[..2]).to_f32(),
            Self::R32Float | Self::Rgba32Float => pod_read_unaligned(&bytes[..4]),
        }
    }

    pub(crate) fn check_texels(self, bytes: &[u8], length: usize) -> Result {
        let allowed = format_args!("{length} bytes, for that size and {self:?}");
        check::that(
            bytes.len() == length,
            "texels",
            format_args!("{} bytes", bytes.len()),
            allowed,
        )?;
        if self.is_integer() {
            return Ok(());
        }
        let most = super::limits::FACTOR;
        let values = bytes.chunks_exact(self.channel_bytes());
        let mut values = values.map(|channel| self.decode_channel(channel));
        values.try_for_each(|value| check::within("texels", value, -most, most))
    }
}

pub(crate) fn linear_from_srgb(code: f32) -> f32 {
    if code <= 0.04045 { code / 12.92 } else { ((code + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn srgb_from_linear(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// A rectangle of texels or pixels, counted from the top left.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rect {
    /// Its first column and row.
    pub origin: UVec2,
    /// Its width and height.
    pub size: UVec2,
}

impl Rect {
    /// The rectangle of `size` at `origin`.
    pub fn new(origin: impl Into<UVec2>, size: impl Into<UVec2>) -> Self {
        Self { origin: origin.into(), size: size.into() }
    }

    pub(crate) fn sized(size: UVec2) -> Self {
        Self { origin: UVec2::ZERO, size }
    }

    /// The columns and the rows that are new in a picture of `size` once it has moved `by` texels.
    pub(crate) fn entering(size: UVec2, by: IVec2) -> impl Iterator<Item = Self> {
        (0..2).filter(move |&axis| by[axis] != 0).map(move |axis| {
            let mut strip = Self::sized(size);
            strip.size[axis] = by[axis].unsigned_abs().min(size[axis]);
            strip.origin[axis] = if by[axis] > 0 { size[axis] - strip.size[axis] } else { 0 };
            strip
        })
    }

    /// The parts that it falls into when cut along a column and a row.
    pub(crate) fn cut_at(self, cut: UVec2) -> impl Iterator<Item = Self> {
        let lines = [self.origin, cut.clamp(self.origin, self.end()), self.end()];
        let corner = move |x: usize, y: usize| UVec2::new(lines[x].x, lines[y].y);
        let parts = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(x, y)| Self::new(corner(x, y), corner(x + 1, y + 1) - corner(x, y)));
        parts.into_iter().filter(|part| part.area() > 0)
    }

    /// For a change here to a mipmap level of `size`: what must be read of that level, and written
    /// of the next. Along a side of odd length that is all of it, since texels do not line up.
    pub(crate) fn halved(self, size: UVec2) -> [Self; 2] {
        let even = (size % 2).cmpeq(UVec2::ZERO);
        let half = (size / 2).max(UVec2::ONE);
        let first = UVec2::select(even, self.origin / 2, UVec2::ZERO);
        let count = UVec2::select(even, (self.end() + 1) / 2, half) - first;
        [Self::new(2 * first, UVec2::select(even, 2 * count, size)), Self::new(first, count)]
    }

    pub(crate) fn end(&self) -> UVec2 {
        self.origin.saturating_add(self.size)
    }

    pub(crate) fn area(&self) -> usize {
        self.size.x as usize * self.size.y as usize
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let origin = self.origin.min(other.origin);
        Self { origin, size: self.end().max(other.end()) - origin }
    }
}
