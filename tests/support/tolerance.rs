//! The comparison of pictures.

use zonelight::{TexelFormat, Texture};

/// How closely two sRGB pictures must agree.
///
/// A pixel agrees when each channel lies within 3/255 of the range that the expected picture spans
/// within `radius` pixels of it, or in linear light within `linear` plus a `relative` share of it.
#[derive(Debug, Clone, Copy)]
pub struct Tolerance {
    pub radius: u32,
    /// Of the pixels, the least that must agree.
    pub share: f64,
    pub linear: f64,
    pub relative: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { radius: 1, share: 0.995, linear: 0.0, relative: 0.0 }
    }
}

fn to_linear(code: u8) -> f64 {
    let code = f64::from(code) / 255.0;
    if code <= 0.04045 { code / 12.92 } else { ((code + 0.055) / 1.055).powf(2.4) }
}

fn codes(picture: &Texture) -> Vec<[u8; 3]> {
    if picture.format() == TexelFormat::Rgba8 {
        return picture.bytes().as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    }
    let size = picture.size();
    let texels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| picture.texel([x, y, 0])));
    texels.map(|texel| (texel.truncate() * 255.0).round().as_u8vec3().to_array()).collect()
}

impl Tolerance {
    /// The share of pixels that agree.
    pub fn agreement(&self, got: &Texture, want: &Texture) -> f64 {
        if got.size() != want.size() {
            return 0.0;
        }
        let ([width, height, _], got, want) = (want.size().to_array(), codes(got), codes(want));
        let around =
            |at: u32, end: u32| at.saturating_sub(self.radius)..end.min(at + self.radius + 1);
        let agrees = |&pixel: &u32| {
            // The range holds the pixel itself, which settles most of them quickly.
            let ([r, g, b], own) = (got[pixel as usize], want[pixel as usize]);
            if r.abs_diff(own[0]) <= 3 && g.abs_diff(own[1]) <= 3 && b.abs_diff(own[2]) <= 3 {
                return true;
            }
            let (x, y) = (pixel % width, pixel / width);
            let near = around(y, height).flat_map(|y| around(x, width).map(move |x| y * width + x));
            (0..3).all(|channel| {
                let near = near.clone().map(|pixel| want[pixel as usize][channel]);
                let got = got[pixel as usize][channel];
                let closest = got.clamp(near.clone().min().unwrap(), near.max().unwrap());
                let room = self.linear + self.relative * to_linear(closest);
                got.abs_diff(closest) <= 3 || (to_linear(got) - to_linear(closest)).abs() <= room
            })
        };
        (0..width * height).filter(agrees).count() as f64 / f64::from(width * height)
    }
}
