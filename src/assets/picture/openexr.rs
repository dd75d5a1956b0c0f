//! OpenEXR. It is read block by block, since the `exr` crate's own image reader trusts each block
//! to be the one that it asked for.

use std::{collections::HashSet, io::Cursor};

use exr::{
    block::{UncompressedBlock, chunk::CompressedBlock, lines::LineRef, reader::ChunksReader},
    compression::Compression,
    error::Error,
    math::Vec2,
    meta::{
        attribute::{ChannelDescription, SampleType},
        header::Header,
    },
};
use glam::{I64Vec2, UVec3};
use half::f16;

use super::decoded::{Picture, reserve};
use crate::{
    TexelFormat, Texture, TextureKind,
    assets::{
        error::{Fault, Result},
        loader::Loader,
    },
};

const LARGEST_LEVEL: Vec2<usize> = Vec2(0, 0);

pub fn decode(loader: &mut Loader, bytes: &[u8]) -> Result<Picture> {
    let reader = exr::block::read(Cursor::new(bytes), false)?;
    let header = match reader.headers() {
        [header] if !header.deep => header.clone(),
        _ => return Err(Fault::unsupported("a deep or multi-part EXR is not supported")),
    };
    let list = &header.channels.list;
    let sources = sources(list)?;
    let halves =
        sources.iter().flatten().all(|&source| list[source].sample_type == SampleType::F16);
    let format = match (sources.len(), halves) {
        (1, true) => TexelFormat::R16Float,
        (1, false) => TexelFormat::R32Float,
        (_, true) => TexelFormat::Rgba16Float,
        (_, false) => TexelFormat::Rgba32Float,
    };
    // The picture is the display window. The data may cover more of the plane than that, or less.
    let display = header.shared_attributes.display_window;
    let size = texture_size(display.size);
    let data_origin = position(header.own_attributes.layer_position) - position(display.position);
    reserve(loader, TextureKind::Flat, size, format)?;
    Texture::checked_length(TextureKind::Flat, texture_size(header.layer_size), format)
        .map_err(|error| Fault::from(error).with_key("size"))?;
    // Every channel is decompressed, used or not.
    loader.spend(header.layer_size.area() as u64 * header.channels.bytes_per_pixel as u64)?;

    let chunks = reader.filter_chunks(true, |_, _, block| block.level == LARGEST_LEVEL)?;
    let metadata = chunks.meta_data().clone();
    let mut values = vec![0.0; display.size.area() * sources.len()];
    let mut filled = HashSet::new();
    for chunk in chunks {
        let chunk = chunk?;
        check_dwa_counts(&header, &chunk.compressed_block)?;
        let block = UncompressedBlock::decompress_chunk(chunk, &metadata, false)?;
        if block.index.level != LARGEST_LEVEL || !filled.insert(block.index.pixel_position) {
            return Err(Error::Invalid("a block is out of place".into()).into());
        }
        for line in block.lines(&header.channels) {
            let (source, Vec2(x, y)) = (line.location.channel, line.location.position);
            let start = data_origin + I64Vec2::new(x as i64, y as i64);
            if !(0..size.y.into()).contains(&start.y) {
                continue;
            }
            let row_length = size.x as usize * sources.len();
            let row = &mut values[start.y as usize * row_length..][..row_length];
            for channel in (0..sources.len()).filter(|&channel| sources[channel] == Some(source)) {
                let texels = row.chunks_exact_mut(sources.len()).skip(start.x.max(0) as usize);
                let shown =
                    samples(line, list[source].sample_type).skip((-start.x).max(0) as usize);
                texels.zip(shown).for_each(|(texel, sample)| texel[channel] = sample);
            }
        }
    }
    if sources.get(3) == Some(&None) {
        values.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 1.0);
    }
    let texels = match halves {
        true => values.iter().flat_map(|&value| f16::from_f32(value).to_ne_bytes()).collect(),
        false => bytemuck::cast_slice(&values).into(),
    };
    let channels = HashSet::<_>::from_iter(sources.into_iter().flatten()).len();
    Picture::new(TextureKind::Flat, size, format, texels, channels)
}

fn texture_size(size: Vec2<usize>) -> UVec3 {
    let side = |texels: usize| u32::try_from(texels).unwrap_or(u32::MAX);
    UVec3::new(side(size.width()), side(size.height()), 1)
}

fn position(Vec2(x, y): Vec2<i32>) -> I64Vec2 {
    I64Vec2::new(x.into(), y.into())
}

/// The indices in `list` of a lone channel, or of red, green, blue and alpha.
fn sources(list: &[ChannelDescription]) -> Result<Vec<Option<usize>>> {
    let find = |name: &str| list.iter().position(|channel| channel.name.eq(name));
    match [find("R"), find("G"), find("B"), find("Y")] {
        _ if list.len() == 1 => Ok(vec![Some(0)]),
        [None, None, None, None] => Err(Fault::unsupported("the EXR has no R, G, B or Y channel")),
        [None, None, None, grey] => Ok(vec![grey, grey, grey, find("A")]),
        [red, green, blue, _] => Ok(vec![red, green, blue, find("A")]),
    }
}

/// A DWA block starts with eleven counts, for which the `exr` crate takes memory unchecked.
fn check_dwa_counts(header: &Header, block: &CompressedBlock) -> Result {
    let bytes = match block {
        _ if !matches!(header.compression, Compression::DWAA(_) | Compression::DWAB(_)) => {
            return Ok(());
        }
        CompressedBlock::ScanLine(lines) => &lines.compressed_pixels_le,
        CompressedBlock::Tile(tile) => &tile.compressed_pixels_le,
        _ => return Ok(()),
    };
    let size =
        header.get_absolute_block_pixel_coordinates(header.get_block_data_indices(block)?)?.size;
    let texel_bytes = header.channels.bytes_per_pixel;
    // A block that would not shrink is stored as it is.
    if bytes.len() == size.area() * texel_bytes {
        return Ok(());
    }
    // Texels are coded 8 by 8, and run lengths can make them half as long again.
    let most = 2 * (size.width() + 8) * (size.height() + 8) * texel_bytes;
    let mut counts = bytes.as_chunks().0.iter().take(11).map(|&count| u64::from_le_bytes(count));
    match counts.all(|count| count <= most as u64) {
        true => Ok(()),
        false => Err(Error::Invalid("a block claims more than its texels can hold".into()).into()),
    }
}

fn samples(line: LineRef<'_>, kind: SampleType) -> impl Iterator<Item = f32> {
    use bytemuck::pod_read_unaligned as read;
    line.value.chunks_exact(kind.bytes_per_sample()).map(move |bytes| match kind {
        SampleType::F16 => read::<f16>(bytes).to_f32(),
        SampleType::F32 => read(bytes),
        SampleType::U32 => read::<u32>(bytes) as f32,
    })
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::NotSupported(_) => Self::unsupported(format_args!("EXR: {error}")),
            _ => Self::malformed(format_args!("the EXR is damaged or cut short: {error}")),
        }
    }
}
