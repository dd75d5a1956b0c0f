//! Smooths the edges of a tone-mapped picture, and encodes it for the target.

use super::Output;
use crate::{
    error::Result,
    gpu::{Image, Inputs, Program, Raster, Recorder, Sampled, Variant, descriptor_set, shader},
};

descriptor_set! {
    struct AntialiasInputs {
        picture: Sampled,
    }
}

pub static PROGRAM: Program = Program {
    name: "antialias",
    shaders: &[&shader::FULLSCREEN_VERT, &shader::ANTIALIAS_FRAG],
    sets: &[AntialiasInputs::LAYOUT],
    features: 0,
    raster: Some(Raster::OPAQUE),
};

pub fn record(recorder: &mut Recorder, picture: &Image, output: &Output<'_>) -> Result {
    let set = recorder.set(&AntialiasInputs { picture: Sampled::linear(picture.whole()) })?;
    recorder.fullscreen(
        &output.attachments(),
        (&PROGRAM, Variant::new(0, output.encoding.options)),
        &[set],
        &output.encoding,
    )
}
