//! Writes a texture as PNG or OpenEXR, whole or not at all.

use std::{
    io::{self, Cursor},
    path::Path,
};

use exr::prelude::{Encoding, Image, IntoSample, SpecificChannels, Vec2, WritableImage};
use half::f16;
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

use crate::{
    TexelFormat, Texture, TextureKind,
    assets::{
        draft::Draft,
        error::{AssetError, Fault, Result},
        loader::extension,
    },
};

/// Saves a flat texture: one of integers as `.png`, or one of floats as `.exr`, with its values
/// unchanged. The file appears only once it is whole, so a failure leaves an old one as it was.
pub fn save_picture(
    path: impl AsRef<Path>,
    texture: &Texture,
) -> std::result::Result<(), AssetError> {
    let path = path.as_ref();
    let container = Container::of(path).map_err(|fault| fault.in_file(path))?;
    let draft = Draft::beside(path)?;
    draft.commit(&encode(container, texture).map_err(|fault| fault.in_file(path))?)
}

/// Says, before any rendering, whether [`save_picture`] could write here: the extension is `.png`
/// or `.exr`, and the folder takes a new file. It leaves nothing behind.
pub fn check_picture_path(path: impl AsRef<Path>) -> std::result::Result<(), AssetError> {
    let path = path.as_ref();
    Container::of(path).map_err(|fault| fault.in_file(path))?;
    Draft::beside(path).map(drop)
}

#[derive(Clone, Copy)]
enum Container {
    Png,
    Exr,
}

impl Container {
    fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "png" => Ok(Self::Png),
            "exr" => Ok(Self::Exr),
            _ => Err(Fault::unsupported("a picture is saved as .png or .exr")),
        }
    }
}

fn encode(container: Container, texture: &Texture) -> Result<Vec<u8>> {
    if texture.kind() != TextureKind::Flat {
        return Err(Fault::unsupported("only a flat texture can be saved"));
    }
    texture.check_held("texture")?;
    let bytes = match (container, texture.format()) {
        (Container::Png, TexelFormat::R8) => png(texture, ExtendedColorType::L8),
        (Container::Png, TexelFormat::R16) => png(texture, ExtendedColorType::L16),
        (Container::Png, TexelFormat::Rgba8) => png(texture, ExtendedColorType::Rgba8),
        (Container::Png, TexelFormat::Rgba16) => png(texture, ExtendedColorType::Rgba16),
        (Container::Exr, TexelFormat::R16Float | TexelFormat::Rgba16Float) => {
            exr(texture, f16::from_f32)
        }
        (Container::Exr, TexelFormat::R32Float | TexelFormat::Rgba32Float) => {
            exr(texture, std::convert::identity)
        }
        (_, format) => {
            let fitting = if format.is_integer() { ".png" } else { ".exr" };
            let message = format_args!("a texture of {format:?} is saved as {fitting}");
            return Err(Fault::unsupported(message));
        }
    };
    Ok(bytes?)
}

fn png(texture: &Texture, color: ExtendedColorType) -> io::Result<Vec<u8>> {
    let (mut bytes, size) = (Vec::new(), texture.size());
    let written = PngEncoder::new(&mut bytes).write_image(texture.bytes(), size.x, size.y, color);
    written.map_err(io::Error::other)?;
    Ok(bytes)
}

fn exr<T: IntoSample>(texture: &Texture, sample: fn(f32) -> T) -> io::Result<Vec<u8>> {
    let channels = SpecificChannels::rgba(|Vec2(x, y)| {
        let [r, g, b, a] = texture.texel([x as u32, y as u32, 0]).to_array().map(sample);
        (r, g, b, a)
    });
    let size = (texture.size().x as usize, texture.size().y as usize);
    let image = Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, channels);
    let mut bytes = Cursor::new(Vec::new());
    image.write().to_buffered(&mut bytes).map_err(io::Error::other)?;
    Ok(bytes.into_inner())
}
