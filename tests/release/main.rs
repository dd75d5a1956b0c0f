//! A program written against version 0.1.0, and files saved for it.
//!
//! **Never edit this folder.** If it stops compiling or passing, users' programs have broken too,
//! so mend the library. That is also why it shares no code with the other tests or the examples.

mod atmosphere;
mod engine;
mod files;
mod glsl;
mod renderer;
mod scene;
mod standalone;

use zonelight::{
    Settings, Tonemap,
    glam::Vec3,
    standalone::{Device, DeviceOptions},
};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Fails on any warning from validation, and on any leak.
fn with_device(test: impl FnOnce(&Device) -> Result) -> Result {
    let device = Device::new(DeviceOptions::default().with_validation(true))?;
    test(&device)?;
    Ok(device.close()?)
}

/// Under these, a pixel of a float picture is the model's own value.
fn linear_output() -> Settings {
    Settings::default().with_tonemap(Tonemap::None).with_antialias(false)
}

/// Allows for albedo that is stored in 8 bits.
#[track_caller]
fn assert_near(got: Vec3, want: impl Into<Vec3>) {
    let want = want.into();
    assert!(got.abs_diff_eq(want, 0.01), "got {got}, but want {want}");
}
