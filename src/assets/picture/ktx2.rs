//! KTX 2.0.

use std::borrow::Cow;

use ::ktx2::{
    Format, Header, KeyValueDataIterator, LevelIndex, SupercompressionScheme, TransferFunction,
};
use glam::UVec3;
use ruzstd::decoding::FrameDecoder;

use super::{
    blocks::Block,
    channel::Channel,
    decoded::{Picture, reserve},
    encoding::Encoding,
};
use crate::{
    TextureKind,
    assets::{
        document::excerpt,
        error::{Fault, Result},
        loader::Loader,
    },
};

pub fn decode(loader: &mut Loader, bytes: &[u8]) -> Result<Picture> {
    let file = Parts::of(bytes)?;
    let header = file.header;
    let (encoding, (kind, size)) = (encoding(header.format)?, shape(&header)?);
    let (format, channels) = (encoding.format(), encoding.channels());
    check_swizzle(&file, channels)?;
    reserve(loader, kind, size, format)?;

    let level = largest_level(&file, encoding.length(size))?;
    let mut texels = encoding.decode(size, &level);
    if kind != TextureKind::Cube {
        orient(&file, &mut texels, size, format.bytes());
    }
    Ok(Picture::new(kind, size, format, texels, channels)?.with_linear(!file.srgb))
}

/// What is used of a file. `ktx2::Reader` also parses the whole format descriptor, and overflows
/// on a damaged one.
struct Parts<'a> {
    header: Header,
    srgb: bool,
    metadata: &'a [u8],
    /// The first level, which is the largest.
    level: &'a [u8],
    unpacked_length: u64,
}

impl<'a> Parts<'a> {
    fn of(bytes: &'a [u8]) -> Result<Self> {
        /// Where the descriptor's basic block, which comes first, has its transfer function.
        const TRANSFER_OFFSET: usize = 14;
        let cut_short = || Fault::malformed("the KTX2 file is cut short");
        let part = |start: u64, length: u64| {
            let end = start.checked_add(length).filter(|&end| end <= bytes.len() as u64);
            end.map(|end| &bytes[start as usize..end as usize]).ok_or_else(cut_short)
        };
        let (header, rest) = bytes.split_first_chunk().ok_or_else(cut_short)?;
        let header = Header::from_bytes(header).map_err(|error| {
            Fault::malformed(format_args!("its KTX2 header is damaged: {error}"))
        })?;
        let level = LevelIndex::from_bytes(rest.first_chunk().ok_or_else(cut_short)?);
        let index = header.index;
        let descriptor = part(index.dfd_byte_offset.into(), index.dfd_byte_length.into())?;
        Ok(Self {
            header,
            srgb: descriptor.get(TRANSFER_OFFSET) == Some(&TransferFunction::SRGB.value()),
            metadata: part(index.kvd_byte_offset.into(), index.kvd_byte_length.into())?,
            // It lies last in the file, so any truncation shows here.
            level: part(level.byte_offset, level.byte_length)?,
            unpacked_length: level.uncompressed_byte_length,
        })
    }
}

fn shape(header: &Header) -> Result<(TextureKind, UVec3)> {
    if header.layer_count > 1 {
        return Err(Fault::unsupported("an array of textures is not supported"));
    }
    let (width, height) = (header.pixel_width, header.pixel_height.max(1));
    match (header.face_count, header.pixel_depth) {
        (1, 0) => Ok((TextureKind::Flat, UVec3::new(width, height, 1))),
        (1, depth) => Ok((TextureKind::Volume, UVec3::new(width, height, depth))),
        (6, 0) if width == height => Ok((TextureKind::Cube, UVec3::new(width, height, 6))),
        (faces, depth) => Err(Fault::malformed(format_args!(
            "it has {faces} faces of {width} x {height} x {depth}, but a cube has 6 flat squares"
        ))),
    }
}

/// The `length` bytes of the first level, with any supercompression undone.
fn largest_level<'a>(file: &Parts<'a>, length: usize) -> Result<Cow<'a, [u8]>> {
    let check_length = |found: u64| match found == length as u64 {
        true => Ok(()),
        false => Err(Fault::malformed(format_args!(
            "its first level has {found} bytes, but its size and format need {length}"
        ))),
    };
    match file.header.supercompression_scheme {
        None => check_length(file.level.len() as u64).map(|()| file.level.into()),
        Some(SupercompressionScheme::Zstandard) => {
            check_length(file.unpacked_length)?;
            let mut bytes = vec![0; length];
            let written =
                FrameDecoder::new().decode_all(file.level, &mut bytes).map_err(|error| {
                    Fault::malformed(format_args!("its zstd data is damaged: {error}"))
                })?;
            check_length(written as u64).map(|()| bytes.into())
        }
        Some(scheme) => Err(Fault::unsupported(format_args!(
            "{scheme:?} supercompression is not supported; use zstd or none"
        ))),
    }
}

/// A metadata value, without its closing zero.
fn metadata<'a>(file: &Parts<'a>, key: &str) -> Option<&'a [u8]> {
    let (_, value) = KeyValueDataIterator::new(file.metadata).find(|&(name, _)| name == key)?;
    Some(value.strip_suffix(&[0]).unwrap_or(value))
}

/// Accepts the swizzles that only restate how such channels are read.
fn check_swizzle(file: &Parts<'_>, channels: usize) -> Result {
    match (metadata(file, "KTXswizzle"), channels) {
        (None | Some(b"rgba"), _)
        | (Some(b"rrr1" | b"r001"), 1)
        | (Some(b"rg01"), 2)
        | (Some(b"rgb1"), 3) => Ok(()),
        (Some(swizzle), _) => {
            let swizzle = excerpt(&String::from_utf8_lossy(swizzle));
            Err(Fault::unsupported(format_args!("the swizzle `{swizzle}` is not supported")))
        }
    }
}

/// Reverses each axis that runs left, up or out, so that all run right, down and in.
fn orient(file: &Parts<'_>, texels: &mut Cow<'_, [u8]>, size: UVec3, texel_bytes: usize) {
    let directions = metadata(file, "KTXorientation").unwrap_or_default();
    let mut step = texel_bytes;
    for ((direction, reversed), side) in directions.iter().zip(b"luo").zip(size.to_array()) {
        let run = step * side as usize;
        if direction == reversed {
            for run in texels.to_mut().chunks_exact_mut(run) {
                run.reverse();
                run.chunks_exact_mut(step).for_each(<[u8]>::reverse);
            }
        }
        step = run;
    }
}

fn encoding(format: Option<Format>) -> Result<Encoding> {
    use Channel::{F16, F32, U8, U16};
    use Encoding::{Blocks, Plain};
    let format = format.ok_or_else(|| {
        Fault::unsupported("Basis Universal is not supported; transcode it to BC7 or RGBA8")
    })?;
    Ok(match format {
        Format::R8_UNORM | Format::R8_SRGB => Plain(U8, "r"),
        Format::R8G8_UNORM | Format::R8G8_SRGB => Plain(U8, "rg"),
        Format::R8G8_SNORM => Encoding::Rg8Signed,
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => Plain(U8, "rgb"),
        Format::B8G8R8_UNORM | Format::B8G8R8_SRGB => Plain(U8, "bgr"),
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => Plain(U8, "rgba"),
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => Plain(U8, "bgra"),
        Format::R16_UNORM => Plain(U16, "r"),
        Format::R16G16_UNORM => Plain(U16, "rg"),
        Format::R16G16_SNORM => Encoding::Rg16Signed,
        Format::R16G16B16_UNORM => Plain(U16, "rgb"),
        Format::R16G16B16A16_UNORM => Plain(U16, "rgba"),
        Format::R16_SFLOAT => Plain(F16, "r"),
        Format::R16G16_SFLOAT => Plain(F16, "rg"),
        Format::R16G16B16_SFLOAT => Plain(F16, "rgb"),
        Format::R16G16B16A16_SFLOAT => Plain(F16, "rgba"),
        Format::R32_SFLOAT => Plain(F32, "r"),
        Format::R32G32_SFLOAT => Plain(F32, "rg"),
        Format::R32G32B32_SFLOAT => Plain(F32, "rgb"),
        Format::R32G32B32A32_SFLOAT => Plain(F32, "rgba"),
        Format::E5B9G9R9_UFLOAT_PACK32 => Encoding::Rgb9e5,
        Format::B10G11R11_UFLOAT_PACK32 => Encoding::Rg11b10,
        Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGB_SRGB_BLOCK => {
            Blocks(Block::Bc1 { alpha: false })
        }
        Format::BC1_RGBA_UNORM_BLOCK | Format::BC1_RGBA_SRGB_BLOCK => {
            Blocks(Block::Bc1 { alpha: true })
        }
        Format::BC2_UNORM_BLOCK | Format::BC2_SRGB_BLOCK => Blocks(Block::Bc2),
        Format::BC3_UNORM_BLOCK | Format::BC3_SRGB_BLOCK => Blocks(Block::Bc3),
        Format::BC4_UNORM_BLOCK => Blocks(Block::Bc4 { signed: false }),
        Format::BC4_SNORM_BLOCK => Blocks(Block::Bc4 { signed: true }),
        Format::BC5_UNORM_BLOCK => Blocks(Block::Bc5 { signed: false }),
        Format::BC5_SNORM_BLOCK => Blocks(Block::Bc5 { signed: true }),
        Format::BC6H_UFLOAT_BLOCK => Blocks(Block::Bc6h { signed: false }),
        Format::BC6H_SFLOAT_BLOCK => Blocks(Block::Bc6h { signed: true }),
        Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK => Blocks(Block::Bc7),
        other => return Err(Fault::unsupported(format_args!("{other:?} is not supported"))),
    })
}
