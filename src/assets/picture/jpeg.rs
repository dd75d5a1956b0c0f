//! JPEG. The `image` crate is passed by, since it fills a damaged file's gaps with grey.

use glam::UVec3;
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use super::{
    channel::Channel,
    decoded::{Picture, reserve},
    encoding::Encoding,
};
use crate::{
    TextureKind,
    assets::{
        error::{Fault, Result},
        loader::Loader,
    },
};

pub fn decode(loader: &mut Loader, bytes: &[u8]) -> Result<Picture> {
    let options = DecoderOptions::default().set_strict_mode(true);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let size = UVec3::new(width as u32, height as u32, 1);
    let (space, order) = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => (ColorSpace::Luma, "l"),
        _ => (ColorSpace::RGB, "rgb"),
    };
    let encoding = Encoding::Plain(Channel::U8, order);
    reserve(loader, TextureKind::Flat, size, encoding.format())?;

    decoder.set_options(options.jpeg_set_out_colorspace(space));
    let samples = decoder.decode().map_err(damaged)?;
    let texels = encoding.decode(size, &samples);
    Picture::new(TextureKind::Flat, size, encoding.format(), texels, encoding.channels())
}

fn damaged(error: impl ToString) -> Fault {
    let reason = error.to_string();
    Fault::malformed(format_args!("the JPEG is damaged or cut short: {}", reason.trim()))
}
