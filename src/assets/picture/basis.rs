//! Basis Universal, transcoded to BC.

use basisu::{DecodeFlags, Error, SourceFormat, TargetFormat, Transcoder};

use crate::{
    assets::error::{Fault, Result},
    scene::blocks::Block,
};

pub struct Basis<'a> {
    transcoder: Transcoder<'a>,
    target: TargetFormat,
    /// What it is transcoded to.
    pub block: Block,
}

impl<'a> Basis<'a> {
    /// `is_pair` says that it has two channels, which Basis holds as grey and alpha.
    pub fn open(file: &'a [u8], is_pair: bool) -> Result<Self> {
        let transcoder = Transcoder::new(file).map_err(fault)?;
        // BC1 holds nearly all that ETC1S does, in half the bytes of BC7.
        let fits_bc1 = transcoder.source_format() == SourceFormat::Etc1s && !transcoder.has_alpha();
        let (target, block) = if transcoder.supports(TargetFormat::Bc6h) {
            (TargetFormat::Bc6h, Block::Bc6h { signed: false })
        } else if is_pair {
            (TargetFormat::Bc5Rg, Block::Bc5 { signed: false })
        } else if fits_bc1 {
            (TargetFormat::Bc1Rgb, Block::Bc1 { alpha: false })
        } else {
            (TargetFormat::Bc7Rgba, Block::Bc7)
        };
        Ok(Self { transcoder, target, block })
    }

    pub fn has_alpha(&self) -> bool {
        self.transcoder.has_alpha()
    }

    /// The blocks of every face of one mipmap.
    pub fn level(&self, level: u32) -> Result<Vec<u8>> {
        let face =
            |face| self.transcoder.transcode_image(level, 0, face, self.target, DecodeFlags::NONE);
        let faces = (0..self.transcoder.face_count()).map(|number| face(number).map_err(fault));
        Ok(faces.collect::<Result<Vec<_>>>()?.concat())
    }
}

fn fault(error: Error) -> Fault {
    match error {
        Error::InvalidData | Error::Truncated => {
            Fault::malformed("its Basis Universal data is damaged or cut short")
        }
        _ => Fault::unsupported(format_args!("this Basis Universal is not supported: {error:?}")),
    }
}
