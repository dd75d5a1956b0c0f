//! The parts of a KTX 2.0 file.

use std::borrow::Cow;

use ::ktx2::{Header, KeyValueDataIterator, LevelIndex, SupercompressionScheme, TransferFunction};
use glam::UVec3;
use ruzstd::decoding::FrameDecoder;

use crate::{
    TextureKind,
    assets::error::{Fault, Result},
};

/// Where the descriptor's basic block, which comes first, has these bytes.
const MODEL_OFFSET: usize = 12;
const TRANSFER_OFFSET: usize = 14;

/// What is used of a file. `ktx2::Reader` also parses the whole format descriptor, and overflows
/// on a damaged one.
pub struct File<'a> {
    pub header: Header,
    pub bytes: &'a [u8],
    descriptor: &'a [u8],
    metadata: &'a [u8],
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let header = bytes.first_chunk().ok_or_else(cut_short)?;
        let header = Header::from_bytes(header).map_err(|error| {
            Fault::malformed(format_args!("its KTX2 header is damaged: {error}"))
        })?;
        let index = header.index;
        let descriptor = part(bytes, index.dfd_byte_offset.into(), index.dfd_byte_length.into())?;
        let metadata = part(bytes, index.kvd_byte_offset.into(), index.kvd_byte_length.into())?;
        let file = Self { header, bytes, descriptor, metadata };
        // The first level lies last in the file, so any truncation shows here.
        file.stored_level(0)?;
        Ok(file)
    }

    pub fn is_srgb(&self) -> bool {
        self.descriptor.get(TRANSFER_OFFSET) == Some(&TransferFunction::SRGB.value())
    }

    pub fn is_basis(&self) -> bool {
        // It passes for ASTC.
        const UASTC_HDR: u8 = 167;
        self.header.format.is_none() || self.descriptor.get(MODEL_OFFSET) == Some(&UASTC_HDR)
    }

    /// Whether it is Basis Universal with red held as grey, and green as alpha.
    #[cfg(feature = "codecs")]
    pub fn is_basis_pair(&self) -> bool {
        const ETC1S: u8 = 163;
        const ETC1S_GGG: u8 = 4;
        const UASTC: u8 = 166;
        const UASTC_RRRG: u8 = 5;
        let channel = |sample: usize| self.descriptor.get(31 + 16 * sample).map(|byte| byte & 0xF);
        matches!(
            (self.descriptor.get(MODEL_OFFSET), channel(0), channel(1)),
            (Some(&ETC1S), _, Some(ETC1S_GGG)) | (Some(&UASTC), Some(UASTC_RRRG), _)
        )
    }

    /// A metadata value, without its closing zero.
    pub fn metadata(&self, key: &str) -> Option<&'a [u8]> {
        let (_, value) = KeyValueDataIterator::new(self.metadata).find(|&(name, _)| name == key)?;
        Some(value.strip_suffix(&[0]).unwrap_or(value))
    }

    pub fn shape(&self) -> Result<(TextureKind, UVec3)> {
        let header = &self.header;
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

    /// A level's bytes as they lie in the file, and how many they unpack to.
    pub fn stored_level(&self, level: u32) -> Result<(&'a [u8], u64)> {
        let start = Header::LENGTH + level as usize * LevelIndex::LENGTH;
        let index = self.bytes.get(start..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?;
        let index = LevelIndex::from_bytes(index);
        Ok((
            part(self.bytes, index.byte_offset, index.byte_length)?,
            index.uncompressed_byte_length,
        ))
    }

    /// The `length` bytes of a level, with any supercompression undone.
    pub fn level(&self, level: u32, length: usize) -> Result<Cow<'a, [u8]>> {
        let (stored, unpacked_length) = self.stored_level(level)?;
        match self.header.supercompression_scheme {
            None => check_length(level, stored.len() as u64, length).map(|()| stored.into()),
            Some(SupercompressionScheme::Zstandard) => {
                check_length(level, unpacked_length, length)?;
                let mut bytes = vec![0; length];
                let written =
                    FrameDecoder::new().decode_all(stored, &mut bytes).map_err(|error| {
                        Fault::malformed(format_args!("its zstd data is damaged: {error}"))
                    })?;
                check_length(level, written as u64, length).map(|()| bytes.into())
            }
            Some(scheme) => Err(Fault::unsupported(format_args!(
                "{scheme:?} supercompression is not supported; use zstd or none"
            ))),
        }
    }
}

pub fn check_length(level: u32, found: u64, length: usize) -> Result {
    if found == length as u64 {
        return Ok(());
    }
    Err(Fault::malformed(format_args!(
        "its level {level} has {found} bytes, but its size and format need {length}"
    )))
}

fn cut_short() -> Fault {
    Fault::malformed("the KTX2 file is cut short")
}

fn part(bytes: &[u8], start: u64, length: u64) -> Result<&[u8]> {
    let end = start.checked_add(length).filter(|&end| end <= bytes.len() as u64);
    end.map(|end| &bytes[start as usize..end as usize]).ok_or_else(cut_short)
}
