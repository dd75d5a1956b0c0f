//! Tells a picture's format from its content, and decodes it.

use std::path::Path;

use image::ImageFormat;

use super::{dds, decoded::Picture, jpeg, ktx2, openexr, raster};
use crate::assets::{
    error::{AssetError, Fault, Result},
    limits,
    loader::Loader,
};

pub fn load(loader: &mut Loader, path: &Path) -> std::result::Result<Picture, AssetError> {
    let mut picture =
        loader.load(path, limits::FILE_BYTES, |loader, bytes| decode(loader, &bytes))?;
    picture.warnings.drain(..).for_each(|warning| loader.warn(path, warning));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Picture { texture: picture.texture.with_name(name), ..picture })
}

pub fn decode(loader: &mut Loader, bytes: &[u8]) -> Result<Picture> {
    use ImageFormat::{Dds, Hdr, Jpeg, OpenExr, Png, WebP};
    match image::guess_format(bytes) {
        Ok(format @ (Png | Hdr)) => raster::decode(loader, bytes, format),
        Ok(WebP) if cfg!(feature = "codecs") => raster::decode(loader, bytes, WebP),
        Ok(WebP) => Err(Fault::needs_codecs("WebP")),
        Ok(Jpeg) => jpeg::decode(loader, bytes),
        Ok(OpenExr) => openexr::decode(loader, bytes),
        Ok(Dds) => dds::decode(loader, bytes),
        _ if bytes.starts_with(&::ktx2::MAGIC) => ktx2::decode(loader, bytes),
        _ => {
            Err(Fault::unsupported("this is not a PNG, JPEG, WebP, HDR, EXR, KTX2 or DDS picture"))
        }
    }
}
