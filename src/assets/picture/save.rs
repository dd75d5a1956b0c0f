//! Writes a texture as PNG or OpenEXR, whole or not at all.

use std::{
    fs::{self, File},
    io::{self, Cursor, Write},
    path::{Path, PathBuf},
};

use exr::prelude::{Encoding, Image, IntoSample, SpecificChannels, Vec2, WritableImage};
use half::f16;
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};
use tempfile::NamedTempFile;

use crate::{
    TexelFormat, Texture, TextureKind,
    assets::{
        error::{AssetError, Fault, Result},
        loader::{check_regular, extension},
    },
};

/// Saves a flat texture: one of integers as `.png`, or one of floats as `.exr`, with its values
/// unchanged. The file appears only once it is whole, so a failure leaves an old one as it was.
pub fn save_picture(
    path: impl AsRef<Path>,
    texture: &Texture,
) -> std::result::Result<(), AssetError> {
    let path = path.as_ref();
    let saved = Draft::beside(path).and_then(|draft| {
        let bytes = encode(draft.container, texture)?;
        Ok(draft.commit(&bytes)?)
    });
    saved.map_err(|fault| fault.in_file(path))
}

/// Says, before any rendering, whether [`save_picture`] could write here: the extension is `.png`
/// or `.exr`, and the folder takes a new file. It leaves nothing behind.
pub fn check_picture_path(path: impl AsRef<Path>) -> std::result::Result<(), AssetError> {
    let path = path.as_ref();
    Draft::beside(path).map(drop).map_err(|fault| fault.in_file(path))
}

#[derive(Clone, Copy)]
enum Container {
    Png,
    Exr,
}

/// A hidden file that is deleted unless it replaces the target.
struct Draft {
    container: Container,
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    fn beside(path: &Path) -> Result<Self> {
        let container = match extension(path).as_str() {
            "png" => Container::Png,
            "exr" => Container::Exr,
            _ => return Err(Fault::unsupported("a picture is saved as .png or .exr")),
        };
        // A link is followed, not replaced.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let old = fs::metadata(&target).ok();
        if let Some(old) = &old {
            check_regular(old)?;
            File::options().write(true).open(&target)?;
        }
        let folder = target.parent().unwrap_or(&target);
        // Made as any new file is, since a temporary file would be readable by its owner alone.
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { container, file, target })
    }

    fn commit(self, bytes: &[u8]) -> io::Result<()> {
        self.file.as_file().write_all(bytes)?;
        self.file.as_file().sync_all()?;
        self.file.persist(self.target)?;
        Ok(())
    }
}

fn encode(container: Container, texture: &Texture) -> Result<Vec<u8>> {
    if texture.kind() != TextureKind::Flat {
        return Err(Fault::unsupported("only a flat texture can be saved"));
    }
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
