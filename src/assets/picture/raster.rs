//! PNG, WebP and Radiance HDR.

use std::io::Cursor;

use glam::UVec2;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::decoded::{Picture, reserve};
use crate::{
    TexelFormat, TextureKind,
    assets::{
        error::{Cause, Fault, Result},
        loader::Loader,
    },
};

pub fn decode(loader: &mut Loader, bytes: &[u8], container: ImageFormat) -> Result<Picture> {
    let fault = |error| match error {
        ImageError::Unsupported(_) => Fault::unsupported(error),
        ImageError::Limits(_) => {
            Cause::TooLarge(format!("the picture is too large: {error}")).into()
        }
        _ => Fault::malformed(format_args!("the picture is damaged or cut short: {error}")),
    };
    let reader = ImageReader::with_format(Cursor::new(bytes), container);
    let decoder = reader.into_decoder().map_err(fault)?;
    let (size, color) = (UVec2::from(decoder.dimensions()), decoder.color_type());
    let format = match color {
        ColorType::L8 => TexelFormat::R8,
        ColorType::L16 => TexelFormat::R16,
        ColorType::La8 | ColorType::Rgb8 | ColorType::Rgba8 => TexelFormat::Rgba8,
        ColorType::La16 | ColorType::Rgb16 | ColorType::Rgba16 => TexelFormat::Rgba16,
        _ => TexelFormat::Rgba32Float,
    };
    reserve(loader, TextureKind::Flat, size.extend(1), format)?;
    let image = DynamicImage::from_decoder(decoder).map_err(fault)?;
    let image = match format {
        TexelFormat::Rgba8 => image.into_rgba8().into(),
        TexelFormat::Rgba16 => image.into_rgba16().into(),
        TexelFormat::Rgba32Float => image.into_rgba32f().into(),
        _ => image,
    };
    let channels = color.channel_count().into();
    Picture::new(TextureKind::Flat, size.extend(1), format, image.as_bytes().into(), channels)
}
