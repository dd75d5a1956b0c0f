//! Files to load, and ways to judge the result.

pub mod containers;
pub mod gltf;
mod memory;

use std::{
    fmt::Debug,
    fs,
    io::Cursor,
    path::{Path, PathBuf},
};

use image::{DynamicImage, ImageFormat, RgbaImage};
use tempfile::TempDir;
use zonelight::{
    Item, Scene,
    assets::{AssetError, SceneFile},
    glam::Vec3,
};

pub use self::memory::within_memory;

/// A folder that is deleted with its files.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Loads `text` as this folder's `scene.toml`.
    pub fn scene(&self, text: &str) -> Result<SceneFile, AssetError> {
        SceneFile::load(self.write("scene.toml", text))
    }
}

pub fn parse(text: &str) -> SceneFile {
    SceneFile::parse(text, ".").unwrap_or_else(|error| panic!("{error}"))
}

pub fn all<T: Item>(scene: &Scene) -> Vec<&T> {
    scene.iter().map(|(_, item)| item).collect()
}

#[track_caller]
pub fn only<T: Item>(scene: &Scene) -> &T {
    assert_eq!(scene.count::<T>(), 1);
    all(scene)[0]
}

pub fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn solid_png(width: u32, height: u32, color: [u8; 4]) -> Vec<u8> {
    encode(RgbaImage::from_pixel(width, height, color.into()), ImageFormat::Png)
}

#[track_caller]
pub fn assert_near(found: impl Into<Vec3>, expected: impl Into<Vec3>) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.abs_diff_eq(expected, 1e-3), "{found} is not {expected}");
}

/// The error, whose message must hold each of `parts`.
#[track_caller]
pub fn refused<T: Debug>(result: Result<T, AssetError>, parts: &[&str]) -> AssetError {
    let Err(error) = result else { panic!("it loaded, but should have failed with {parts:?}") };
    let message = error.to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} is not in: {message}");
    error
}

/// Asserts one warning for each of `parts`, in any order, and no other.
#[track_caller]
pub fn assert_warnings(warnings: &[String], parts: &[&str]) {
    let said_once = |part| warnings.iter().filter(|warning| warning.contains(part)).count() == 1;
    assert!(warnings.len() == parts.len() && parts.iter().all(said_once), "{warnings:#?}");
}
