//! DirectDraw Surface, with or without the DX10 header.

use std::io::Read;

use ddsfile::{
    Caps2, D3D10ResourceDimension, D3DFormat, Dds, DxgiFormat, FourCC, MiscFlag, PixelFormat,
    PixelFormatFlags,
};
use glam::UVec3;

use super::{
    channel::Channel::{F16, F32, U8, U16},
    compressed::Compressed,
    decoded::{Picture, reserve},
    encoding::Encoding::{self, Blocks, Plain},
};
use crate::{
    TextureKind,
    assets::{
        error::{Fault, Result},
        loader::Loader,
    },
    scene::blocks::{Block, Swizzle},
};

/// The magic number and the older header, as 32-bit words.
type HeaderWords = [u32; 32];
const HEADER_SIZE_WORD: usize = 1;
const PIXEL_FORMAT_WORD: usize = 19;

pub fn decode(loader: &mut Loader, bytes: &[u8]) -> Result<Picture> {
    let (header, rest) = bytes
        .split_at_checked(size_of::<HeaderWords>())
        .ok_or_else(|| Fault::malformed("the DDS header is cut short"))?;
    let mut header: HeaderWords = bytemuck::pod_read_unaligned(header);
    let warning = mend_sizes(&mut header);
    let dds = Dds::read(bytemuck::bytes_of(&header).chain(rest)).map_err(|error| {
        Fault::malformed(format_args!("the DDS header is damaged or cut short: {error}"))
    })?;
    let (encoding, linear) = match &dds.header10 {
        Some(header) => (dxgi_encoding(header.dxgi_format)?, is_linear(header.dxgi_format)),
        None => match bump_encoding(&header) {
            Some(encoding) => (encoding, true),
            // The older header has no word on colour space, so that follows use.
            None => (legacy_encoding(&dds.header.spf)?, false),
        },
    };
    let (kind, size) = shape(&dds)?;
    let compressed = Compressed::reserve(loader, kind, size, encoding, Swizzle::IDENTITY)?;
    if compressed.is_none() {
        reserve(loader, kind, size, encoding.format())?;
    }

    // Each face of a cube is followed by its own mipmaps.
    let (faces, face) = if kind == TextureKind::Cube { (6, size.with_z(1)) } else { (1, size) };
    let levels = dds.get_num_mipmap_levels().max(1);
    if levels > face.max_element().ilog2() + 1 {
        return Err(Fault::malformed(format_args!("{levels} mipmaps are too many for its size")));
    }
    let level_length = |level: u32| encoding.length((face >> level).max(UVec3::ONE));
    let stride: usize = (0..levels).map(level_length).sum();
    let (found, needed) = (dds.data.len(), faces * stride);
    if found < needed {
        return Err(Fault::malformed(format_args!(
            "it is cut short: it has {found} bytes of texels, but its header needs {needed}"
        )));
    }
    let mut picture = match compressed {
        Some(compressed) => {
            let mut rest = &dds.data[..];
            let levels = (0..levels).map_while(|level| rest.split_off(..level_length(level)));
            compressed.with_levels(levels.map(Into::into).collect())
        }
        None => {
            let chains = dds.data.chunks_exact(stride).take(faces);
            let largest =
                chains.map(|chain| &chain[..level_length(0)]).collect::<Vec<_>>().concat();
            let texels = encoding.decode(size, &largest);
            Picture::new(kind, size, encoding.format(), texels, encoding.channels())?
        }
    };
    picture.warnings.extend(warning);
    Ok(picture.with_linear(linear))
}

/// The header and its pixel format each start with their own size, which never varies, and which
/// some tools leave at 0 or write as 24. Returns a warning if either was so.
fn mend_sizes(header: &mut HeaderWords) -> Option<String> {
    let sizes = [(HEADER_SIZE_WORD, 124), (PIXEL_FORMAT_WORD, 32)];
    let found = sizes.map(|(word, _)| header[word]);
    let mut mended = false;
    for (word, size) in sizes {
        if matches!(header[word], 0 | 24) {
            header[word] = size;
            mended = true;
        }
    }
    mended.then(|| format!("the DDS header's size fields are {found:?}, and are read as [124, 32]"))
}

fn shape(dds: &Dds) -> Result<(TextureKind, UVec3)> {
    let (size, caps) = (UVec3::new(dds.header.width, dds.header.height, 1), dds.header.caps2);
    let (cube, volume) = match &dds.header10 {
        Some(header) if header.array_size > 1 => {
            return Err(Fault::unsupported("an array of textures is not supported"));
        }
        Some(header) => (
            header.misc_flag.contains(MiscFlag::TEXTURECUBE),
            header.resource_dimension == D3D10ResourceDimension::Texture3D,
        ),
        None if caps.contains(Caps2::CUBEMAP) && !caps.contains(Caps2::CUBEMAP_ALLFACES) => {
            return Err(Fault::unsupported("a cube with faces left out is not supported"));
        }
        None => {
            (caps.contains(Caps2::CUBEMAP), caps.contains(Caps2::VOLUME) || dds.get_depth() > 1)
        }
    };
    match (cube, volume) {
        (false, false) => Ok((TextureKind::Flat, size)),
        (false, true) => Ok((TextureKind::Volume, size.with_z(dds.get_depth()))),
        (true, false) if size.x == size.y => Ok((TextureKind::Cube, size.with_z(6))),
        (true, _) => Err(Fault::malformed("it is a cube, but its faces are not flat squares")),
    }
}

/// Whether the format says that it is not sRGB. A typeless one leaves that to its use.
fn is_linear(format: DxgiFormat) -> bool {
    let name = format!("{format:?}");
    !name.ends_with("_sRGB") && !name.ends_with("_Typeless")
}

fn dxgi_encoding(format: DxgiFormat) -> Result<Encoding> {
    use DxgiFormat as Dxgi;
    Ok(match format {
        Dxgi::R8_UNorm => Plain(U8, "r"),
        Dxgi::R8G8_Typeless | Dxgi::R8G8_UNorm => Plain(U8, "rg"),
        Dxgi::R8G8_SNorm => Encoding::Rg8Signed,
        Dxgi::R8G8B8A8_Typeless | Dxgi::R8G8B8A8_UNorm | Dxgi::R8G8B8A8_UNorm_sRGB => {
            Plain(U8, "rgba")
        }
        Dxgi::B8G8R8A8_Typeless | Dxgi::B8G8R8A8_UNorm | Dxgi::B8G8R8A8_UNorm_sRGB => {
            Plain(U8, "bgra")
        }
        Dxgi::B8G8R8X8_Typeless | Dxgi::B8G8R8X8_UNorm | Dxgi::B8G8R8X8_UNorm_sRGB => {
            Plain(U8, "bgrx")
        }
        Dxgi::R16_UNorm => Plain(U16, "r"),
        Dxgi::R16G16_UNorm => Plain(U16, "rg"),
        Dxgi::R16G16_SNorm => Encoding::Rg16Signed,
        Dxgi::R16G16B16A16_UNorm => Plain(U16, "rgba"),
        Dxgi::R16_Float => Plain(F16, "r"),
        Dxgi::R16G16_Float => Plain(F16, "rg"),
        Dxgi::R16G16B16A16_Float => Plain(F16, "rgba"),
        Dxgi::R32_Float => Plain(F32, "r"),
        Dxgi::R32G32_Float => Plain(F32, "rg"),
        Dxgi::R32G32B32_Float => Plain(F32, "rgb"),
        Dxgi::R32G32B32A32_Float => Plain(F32, "rgba"),
        Dxgi::R9G9B9E5_SharedExp => Encoding::Rgb9e5,
        Dxgi::R11G11B10_Float => Encoding::Rg11b10,
        Dxgi::BC1_Typeless | Dxgi::BC1_UNorm | Dxgi::BC1_UNorm_sRGB => {
            Blocks(Block::Bc1 { alpha: true })
        }
        Dxgi::BC2_Typeless | Dxgi::BC2_UNorm | Dxgi::BC2_UNorm_sRGB => Blocks(Block::Bc2),
        Dxgi::BC3_Typeless | Dxgi::BC3_UNorm | Dxgi::BC3_UNorm_sRGB => Blocks(Block::Bc3),
        Dxgi::BC4_Typeless | Dxgi::BC4_UNorm => Blocks(Block::Bc4 { signed: false }),
        Dxgi::BC4_SNorm => Blocks(Block::Bc4 { signed: true }),
        Dxgi::BC5_Typeless | Dxgi::BC5_UNorm => Blocks(Block::Bc5 { signed: false }),
        Dxgi::BC5_SNorm => Blocks(Block::Bc5 { signed: true }),
        Dxgi::BC6H_UF16 => Blocks(Block::Bc6h { signed: false }),
        Dxgi::BC6H_SF16 => Blocks(Block::Bc6h { signed: true }),
        Dxgi::BC7_Typeless | Dxgi::BC7_UNorm | Dxgi::BC7_UNorm_sRGB => Blocks(Block::Bc7),
        other => return Err(Fault::unsupported(format_args!("{other:?} is not supported"))),
    })
}

/// V8U8 and V16U16, whose flag `ddsfile` drops.
fn bump_encoding(header: &HeaderWords) -> Option<Encoding> {
    const BUMP_DU_DV: u32 = 0x8_0000;
    // Flags, a four-character code, bits a texel, and the masks of red and green.
    match header[PIXEL_FORMAT_WORD + 1..] {
        [BUMP_DU_DV, _, 16, 0xFF, 0xFF00, ..] => Some(Encoding::Rg8Signed),
        [BUMP_DU_DV, _, 32, 0xFFFF, 0xFFFF_0000, ..] => Some(Encoding::Rg16Signed),
        _ => None,
    }
}

fn legacy_encoding(pixels: &PixelFormat) -> Result<Encoding> {
    let grey = pixels.flags.contains(PixelFormatFlags::LUMINANCE);
    let alpha = pixels.flags.contains(PixelFormatFlags::ALPHA_PIXELS);
    let red_and_green = [pixels.r_bit_mask, pixels.g_bit_mask];
    let encoding = match (&pixels.fourcc, pixels.rgb_bit_count) {
        (Some(FourCC(code)), _) => coded_encoding(*code),
        (None, Some(8)) if grey && !alpha => Some(Plain(U8, "l")),
        (None, Some(16)) if grey => Some(if alpha { Plain(U8, "la") } else { Plain(U16, "l") }),
        (None, Some(16)) if red_and_green == [Some(0xFF), Some(0xFF00)] => Some(Plain(U8, "rg")),
        (None, Some(32)) if red_and_green == [Some(0xFFFF), Some(0xFFFF_0000)] => {
            Some(Plain(U16, "rg"))
        }
        (None, Some(24)) if pixels.r_bit_mask == Some(0xFF) => Some(Plain(U8, "rgb")),
        (None, _) => match D3DFormat::try_from_pixel_format(pixels) {
            Some(D3DFormat::R8G8B8) => Some(Plain(U8, "bgr")),
            Some(D3DFormat::A8B8G8R8) => Some(Plain(U8, "rgba")),
            Some(D3DFormat::X8B8G8R8) => Some(Plain(U8, "rgbx")),
            Some(D3DFormat::A8R8G8B8) => Some(Plain(U8, "bgra")),
            Some(D3DFormat::X8R8G8B8) => Some(Plain(U8, "bgrx")),
            _ => None,
        },
    };
    encoding.ok_or_else(|| {
        let name = match (D3DFormat::try_from_pixel_format(pixels), &pixels.fourcc) {
            (Some(format), _) => format!("{format:?}"),
            (None, Some(FourCC(code))) => format!("`{}`", code.to_le_bytes().escape_ascii()),
            (None, None) => format!("of {} bits", pixels.rgb_bit_count.unwrap_or_default()),
        };
        Fault::unsupported(format_args!("its pixel format {name} is not supported"))
    })
}

fn coded_encoding(code: u32) -> Option<Encoding> {
    Some(match code {
        FourCC::DXT1 => Blocks(Block::Bc1 { alpha: true }),
        FourCC::DXT3 => Blocks(Block::Bc2),
        FourCC::DXT5 => Blocks(Block::Bc3),
        FourCC::ATI1 | FourCC::BC4_UNORM => Blocks(Block::Bc4 { signed: false }),
        FourCC::BC4_SNORM => Blocks(Block::Bc4 { signed: true }),
        _ if matches!(&code.to_le_bytes(), b"ATI2" | b"BC5U") => {
            Blocks(Block::Bc5 { signed: false })
        }
        FourCC::BC5_SNORM => Blocks(Block::Bc5 { signed: true }),
        FourCC::A16B16G16R16 => Plain(U16, "rgba"),
        FourCC::R16F => Plain(F16, "r"),
        FourCC::G16R16F => Plain(F16, "rg"),
        FourCC::A16B16G16R16F => Plain(F16, "rgba"),
        FourCC::R32F => Plain(F32, "r"),
        FourCC::G32R32F => Plain(F32, "rg"),
        FourCC::A32B32G32R32F => Plain(F32, "rgba"),
        _ => return None,
    })
}
