//! Textures from picture files, and pictures from textures.

mod blocks;
mod channel;
mod cube;
mod dds;
mod encoding;
mod jpeg;
mod ktx2;
mod mend;
mod openexr;
mod panorama;
mod raster;
mod save;

use std::{borrow::Cow, path::Path};

use glam::UVec3;
use image::ImageFormat;

pub(super) use self::cube::{cube_from_panorama, load_faces};
pub use self::save::{check_picture_path, save_picture};
use super::{
    error::{AssetError, Fault, Result},
    limits,
    loader::Loader,
};
use crate::{TexelFormat, Texture, TextureKind};

/// Loads a PNG, JPEG, Radiance HDR, OpenEXR, KTX2 or DDS file as the flat, cube or 3D texture that
/// it holds. The format is told from the content, not from the name.
///
/// Values are kept as they are written, with no change of colour space and no premultiplying:
/// see [`Texture`] for how they are then read. Only the largest mipmap is loaded. NaN and infinite
/// texels are filled in from their neighbours, with a warning to the `log` crate.
pub fn load_texture(path: impl AsRef<Path>) -> std::result::Result<Texture, AssetError> {
    logging_warnings(|loader| Ok(load(loader, path.as_ref())?.texture))
}

/// Loads a cube from a KTX2 or DDS file, or from one equirectangular picture that is twice as
/// wide as it is high. As in Blender, the middle of such a picture lies along +x.
///
/// Most KTX2 and DDS cubes also need [`Texture::to_right_handed`]. A panorama does not.
pub fn load_cube(path: impl AsRef<Path>) -> std::result::Result<Texture, AssetError> {
    let path = path.as_ref();
    logging_warnings(|loader| {
        let texture = load(loader, path)?.texture;
        let cube = match texture.kind() {
            TextureKind::Cube => Ok(texture),
            TextureKind::Flat => cube_from_panorama(loader, &texture),
            TextureKind::Volume => Err(Fault::unsupported("this is a 3D texture, not a cube")),
        };
        cube.map_err(|fault| fault.in_file(path))
    })
}

/// Loads a cube from six square pictures of one size: +x, -x, +y, -y, +z and -z, each turned as
/// Vulkan has it. A skybox also needs [`Texture::to_right_handed`].
pub fn load_cube_faces(paths: [impl AsRef<Path>; 6]) -> std::result::Result<Texture, AssetError> {
    logging_warnings(|loader| load_faces(loader, paths.each_ref().map(AsRef::as_ref)))
}

/// For loads that return a bare texture, which has no place for warnings.
fn logging_warnings<T>(load: impl FnOnce(&mut Loader) -> T) -> T {
    let mut loader = Loader::default();
    let loaded = load(&mut loader);
    loader.warnings.iter().for_each(|warning| log::warn!("{warning}"));
    loaded
}

/// A decoded file.
pub(super) struct Picture {
    pub texture: Texture,
    /// How many the file has. A texture stores two or three as four.
    pub channels: usize,
    /// What was mended, for whoever knows the picture's name to pass on.
    pub warnings: Vec<String>,
}

impl Picture {
    fn new(
        kind: TextureKind,
        size: UVec3,
        format: TexelFormat,
        mut texels: Cow<'_, [u8]>,
        channels: usize,
    ) -> Result<Self> {
        let warnings = Vec::from_iter(mend::mend(&mut texels, size, format));
        Ok(Self { texture: texture(kind, size, format, &texels)?, channels, warnings })
    }

    fn with_linear(self, linear: bool) -> Self {
        Self { texture: self.texture.with_linear(linear), ..self }
    }
}

pub(super) fn load(loader: &mut Loader, path: &Path) -> std::result::Result<Picture, AssetError> {
    let mut picture =
        loader.load(path, limits::FILE_BYTES, |loader, bytes| decode(loader, &bytes))?;
    picture.warnings.drain(..).for_each(|warning| loader.warn(path, warning));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Picture { texture: picture.texture.with_name(name), ..picture })
}

pub(super) fn decode(loader: &mut Loader, bytes: &[u8]) -> Result<Picture> {
    use ImageFormat::{Dds, Hdr, Jpeg, OpenExr, Png};
    match image::guess_format(bytes) {
        Ok(format @ (Png | Hdr)) => raster::decode(loader, bytes, format),
        Ok(Jpeg) => jpeg::decode(loader, bytes),
        Ok(OpenExr) => openexr::decode(loader, bytes),
        Ok(Dds) => dds::decode(loader, bytes),
        _ if bytes.starts_with(&::ktx2::MAGIC) => ktx2::decode(loader, bytes),
        _ => Err(Fault::unsupported("this is not a PNG, JPEG, HDR, EXR, KTX2 or DDS picture")),
    }
}

/// Checks a size that a header claims, before any memory is taken for it.
fn reserve(loader: &mut Loader, kind: TextureKind, size: UVec3, format: TexelFormat) -> Result {
    let bytes = Texture::checked_length(kind, size, format);
    loader.spend(bytes.map_err(|error| Fault::from(error).with_key("size"))? as u64)
}

/// A texture of any kind. A cube's `size` has a depth of 6.
pub(super) fn texture(
    kind: TextureKind,
    size: UVec3,
    format: TexelFormat,
    bytes: &[u8],
) -> Result<Texture> {
    Ok(match kind {
        TextureKind::Flat => Texture::flat(size.truncate(), format, bytes),
        TextureKind::Cube => Texture::cube(size.x, format, bytes),
        TextureKind::Volume => Texture::volume(size, format, bytes),
    }?)
}

/// Every texel's place, in the order in which texels are stored.
pub(super) fn places(size: UVec3) -> impl Iterator<Item = UVec3> {
    let rows = (0..size.z).flat_map(move |z| (0..size.y).map(move |y| (y, z)));
    rows.flat_map(move |(y, z)| (0..size.x).map(move |x| UVec3::new(x, y, z)))
}

pub(super) fn linear_from_srgb(level: f32) -> f32 {
    if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
}
