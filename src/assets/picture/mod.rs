//! Textures from picture files, and pictures from textures.

#[cfg(feature = "codecs")]
mod basis;
mod blocks;
mod channel;
mod compressed;
mod cube;
mod dds;
mod decoded;
mod encoding;
mod grid;
mod jpeg;
mod ktx2;
mod ktx2_file;
mod load;
mod mend;
mod openexr;
mod panorama;
mod raster;
mod save;
mod swizzle;

use std::path::Path;

pub use self::save::{check_picture_path, save_picture};
pub(super) use self::{
    cube::{cube_from_panorama, load_faces},
    decoded::{Picture, texture},
    grid::coordinates,
    load::{decode, load},
};
use super::{
    error::{AssetError, Fault},
    loader::Loader,
};
use crate::{Texture, TextureKind};

/// Loads a PNG, JPEG, WebP, Radiance HDR, OpenEXR, KTX2 or DDS file as the flat, cube or 3D texture that
/// it holds. The format is told from the content, not from the name.
///
/// Values are kept as they are written, with no change of colour space and no premultiplying:
/// see [`Texture`] for how they are then read. A flat picture in BC or Basis blocks stays
/// compressed, with its mipmaps; of any other, only the largest mipmap is loaded. NaN and infinite
/// texels are filled in from their neighbours, with a warning to the `log` crate.
///
/// WebP and Basis Universal need the `codecs` feature.
pub fn load_texture(path: impl AsRef<Path>) -> Result<Texture, AssetError> {
    logging_warnings(|loader| Ok(load(loader, path.as_ref())?.texture))
}

/// Loads a cube from a KTX2 or DDS file, or from one equirectangular picture that is twice as
/// wide as it is high. As in Blender, the middle of such a picture lies along +x.
///
/// Most KTX2 and DDS cubes also need [`Texture::to_right_handed`]. A panorama does not.
pub fn load_cube(path: impl AsRef<Path>) -> Result<Texture, AssetError> {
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
pub fn load_cube_faces(paths: [impl AsRef<Path>; 6]) -> Result<Texture, AssetError> {
    logging_warnings(|loader| load_faces(loader, paths.each_ref().map(AsRef::as_ref)))
}

/// For loads that return a bare texture, which cannot carry warnings.
fn logging_warnings<T>(load: impl FnOnce(&mut Loader) -> T) -> T {
    let mut loader = Loader::default();
    let loaded = load(&mut loader);
    loader.warnings.iter().for_each(|warning| log::warn!("{warning}"));
    loaded
}
