//! What the GPU tests share: a validated device, and the comparison of pictures.

// Each test crate uses only some of this.
#![allow(dead_code)]

mod tolerance;

use std::path::{Path, PathBuf};

use zonelight::{
    Camera, Scene, Texture,
    assets::{load_texture, save_picture},
    standalone::{Device, DeviceOptions, Offscreen, Shot},
};

pub use self::tolerance::Tolerance;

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

impl Tolerance {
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
