//! One-texel images for the bindings that a scene leaves unused. Some drivers crash on an empty
//! binding even if nothing reads it.

use ash::vk::{self, Format, ImageViewType as Kind};
use glam::UVec2;

use super::HALF_FORMAT;
use crate::{
    error::Result,
    gpu::{Image, ImageDesc, MemoryUse, Recorder},
};

pub struct Placeholders {
    pub white: Image,
    pub integer: Image,
    pub cube: Image,
    pub cubes: Image,
    pub volume: Image,
    pub shadows: Image,
    /// For a binding that is written.
    pub storage: Image,
}

impl Placeholders {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        let usage = vk::ImageUsageFlags::STORAGE;
        let desc = ImageDesc::flat(UVec2::ONE, HALF_FORMAT, usage, MemoryUse::Textures);
        let storage = Image::new(&recorder.gpu, "no target", desc)?;
        let mut filled = |name, format, kind, depth, value| {
            let desc = ImageDesc::flat(
                UVec2::ONE,
                format,
                vk::ImageUsageFlags::TRANSFER_DST,
                MemoryUse::Textures,
            );
            let image = Image::new(&recorder.gpu, name, desc.shaped(kind, depth));
            image.inspect(|image| recorder.clear_image(image, value))
        };
        Ok(Self {
            white: filled("no texture", Format::R8G8B8A8_UNORM, Kind::TYPE_2D, 1, 1.0)?,
            integer: filled("no integers", Format::R8G8B8A8_UINT, Kind::TYPE_2D, 1, 0.0)?,
            cube: filled("no sky", Format::R8G8B8A8_UNORM, Kind::CUBE, 6, 0.0)?,
            cubes: filled("no zone cubes", Format::R8G8B8A8_UNORM, Kind::CUBE_ARRAY, 6, 0.0)?,
            volume: filled("no zone volumes", Format::R8G8B8A8_UNORM, Kind::TYPE_3D, 1, 1.0)?,
            shadows: filled("no shadow maps", Format::D16_UNORM, Kind::TYPE_2D_ARRAY, 1, 0.0)?,
            storage,
        })
    }
}
