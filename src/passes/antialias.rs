//! Smooths the edges of a tone-mapped picture, and encodes it for the target.

use glam::IVec2;

use super::Output;
use crate::{
    error::Result,
    gpu::{Inputs, Load, PooledImage, Program, Raster, Recorder, Sampled, descriptor_set, shader},
    layout::{output::OutputEncoding, twins},
};

descriptor_set! {
    struct AntialiasInputs {
        picture: Sampled,
    }
}

twins! {
    struct Constants as "AntialiasConstants" {
        encoding: OutputEncoding,
        last_pixel: IVec2,
    }
}

pub static PROGRAM: Program = Program {
    name: "antialias",
    shaders: &[&shader::FULLSCREEN_VERT, &shader::ANTIALIAS_FRAG],
    sets: &[AntialiasInputs::LAYOUT],
    features: 0,
    raster: Some(Raster::OPAQUE),
};

pub fn record(recorder: &mut Recorder, picture: &PooledImage<'_>, output: &Output<'_>) -> Result {
    recorder.pass("antialias", |recorder| {
        let set = recorder
            .set(&AntialiasInputs { picture: Sampled::linear_by_texel(picture.image()) })?;
        let constants =
            Constants { encoding: output.encoding, last_pixel: picture.size.as_ivec2() - 1 };
        let attachments = output.attachments(Load::Discard);
        recorder.fullscreen(&attachments, &PROGRAM, output.variant(), &[set], &constants)
    })
}
