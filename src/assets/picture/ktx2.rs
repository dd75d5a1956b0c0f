//! KTX 2.0.

use std::borrow::Cow;

use ::ktx2::Format;
use glam::UVec3;

use super::{
    channel::Channel,
    compressed::Compressed,
    decoded::{Picture, reserve},
    encoding::Encoding,
    ktx2_file::File,
};
use crate::{
    TextureKind,
    assets::{
        document::excerpt,
        error::{Fault, Result},
        loader::Loader,
    },
    scene::blocks::{Block, Swizzle},
};

/// Left, up and out: the reverse of how a texture's axes run.
const REVERSED: &[u8; 3] = b"luo";

pub fn decode(loader: &mut Loader, bytes: &[u8]) -> Result<Picture> {
    let file = File::open(bytes)?;
    let picture = match file.header.format.filter(|_| !file.is_basis()) {
        Some(format) => {
            assemble(loader, &file, encoding(format)?, |level, length| file.level(level, length))
        }
        None => transcode(loader, &file),
    };
    Ok(picture?.with_linear(!file.is_srgb()))
}

#[cfg(feature = "codecs")]
fn transcode(loader: &mut Loader, file: &File<'_>) -> Result<Picture> {
    use super::{basis::Basis, ktx2_file::check_length};

    let basis = Basis::open(file.bytes, file.is_basis_pair())?;
    let mut picture = assemble(loader, file, Encoding::Blocks(basis.block), |level, length| {
        // The transcoder takes as much memory as the file says that zstd will give.
        if file.header.supercompression_scheme == Some(::ktx2::SupercompressionScheme::Zstandard) {
            check_length(level, file.stored_level(level)?.1.max(length as u64), length)?;
        }
        let blocks = basis.level(level)?;
        check_length(level, blocks.len() as u64, length).map(|()| blocks.into())
    })?;
    if basis.block == Block::Bc7 && !basis.has_alpha() {
        picture.channels = 3;
    }
    Ok(picture)
}

#[cfg(not(feature = "codecs"))]
fn transcode(_: &mut Loader, _: &File<'_>) -> Result<Picture> {
    Err(Fault::needs_codecs("Basis Universal"))
}

/// `read_level` gives a level's bytes in `encoding`, from its number and the length that it must have.
fn assemble<'a>(
    loader: &mut Loader,
    file: &File<'_>,
    encoding: Encoding,
    read_level: impl Fn(u32, usize) -> Result<Cow<'a, [u8]>>,
) -> Result<Picture> {
    let (kind, size) = file.shape()?;
    let swizzle = swizzle(file, encoding.channels())?;
    let directions = file.metadata("KTXorientation").filter(|_| kind != TextureKind::Cube);
    let directions = directions.unwrap_or_default();
    // Blocks cannot be turned over.
    let is_upright =
        directions.iter().zip(REVERSED).all(|(direction, reversed)| direction != reversed);
    if is_upright
        && let Some(compressed) = Compressed::reserve(loader, kind, size, encoding, swizzle)?
    {
        let read = |level: u32| read_level(level, encoding.length((size >> level).max(UVec3::ONE)));
        let wanted = file.header.level_count.clamp(1, size.max_element().ilog2() + 1);
        let mut levels = vec![read(0)?.into()];
        levels.extend((1..wanted).map_while(|level| read(level).ok().map(Into::into)));
        let found = levels.len();
        let mut picture = compressed.with_levels(levels);
        if found < wanted as usize {
            picture
                .warnings
                .push(format!("its mipmaps from level {found} on are damaged, and left out"));
        }
        return Ok(picture);
    }

    let format = swizzle.format(encoding.format());
    reserve(loader, kind, size, format)?;
    let largest = read_level(0, encoding.length(size))?;
    let mut texels = swizzle.apply(encoding.format(), encoding.decode(size, &largest));
    orient(directions, &mut texels, size, format.bytes());
    Picture::new(kind, size, format, texels, swizzle.channels(encoding.channels()))
}

fn swizzle(file: &File<'_>, channels: usize) -> Result<Swizzle> {
    let letters = file.metadata("KTXswizzle").unwrap_or(b"rgba");
    Swizzle::parse(letters, channels).ok_or_else(|| {
        let letters = excerpt(&String::from_utf8_lossy(letters));
        Fault::malformed(format_args!("the swizzle `{letters}` is not four of r, g, b, a, 0 and 1"))
    })
}

/// Reverses each axis that runs left, up or out, so that all run right, down and in.
fn orient(directions: &[u8], texels: &mut Cow<'_, [u8]>, size: UVec3, texel_bytes: usize) {
    let mut step = texel_bytes;
    for ((direction, reversed), side) in directions.iter().zip(REVERSED).zip(size.to_array()) {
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

fn encoding(format: Format) -> Result<Encoding> {
    use Channel::{F16, F32, U8, U16};
    use Encoding::{Blocks, Plain};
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
