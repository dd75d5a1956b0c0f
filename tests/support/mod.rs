//! What the GPU tests share: a validated device, and the comparison of pictures.

// Each test crate uses only some of this.
#![allow(dead_code)]

use std::path::{Path, PathBuf};

use zonelight::{
    Camera, Scene, TexelFormat, Texture,
    assets::{load_texture, save_picture},
    standalone::{Device, DeviceOptions, Offscreen, Shot},
};

/// Under validation with synchronization checks: any warning fails the call that drew it.
pub fn validated() -> DeviceOptions {
    DeviceOptions::default().with_validation(true)
}

/// Runs `test` on a validated device, and then fails on anything that leaked.
pub fn with_device<T>(options: DeviceOptions, test: impl FnOnce(&Device) -> T) -> T {
    let device = Device::new(options).unwrap_or_else(|error| panic!("{error}"));
    let outcome = test(&device);
    device.close().unwrap_or_else(|error| panic!("{error}"));
    outcome
}

/// One sRGB picture from a fresh renderer.
pub fn render(scene: &Scene, camera: Camera, size: [u32; 2]) -> Texture {
    with_device(validated(), |device| {
        let picture = Offscreen::new(device).unwrap().render(scene, &Shot::new(camera), size);
        picture.unwrap_or_else(|error| panic!("{error}"))
    })
}

/// A path in the repository.
pub fn repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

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

    /// On failure, saves both pictures under `name` to be looked at.
    #[track_caller]
    pub fn assert(&self, name: &str, got: &Texture, want: &Texture) {
        let share = self.agreement(got, want);
        if share < self.share {
            let path =
                |side| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.{side}.png"));
            save_picture(path("got"), got).and_then(|()| save_picture(path("want"), want)).unwrap();
            panic!("{name}: {:.2}% of pixels agree; see {}", 100.0 * share, path("got").display());
        }
    }
}

pub fn load_picture(path: impl AsRef<Path>) -> Texture {
    load_texture(path).unwrap_or_else(|error| panic!("{error}"))
}
