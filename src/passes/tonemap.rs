//! Mixes in the bloom, maps the tones, and encodes for the target.

use glam::Vec2;

use super::Output;
use crate::{
    error::Result,
    gpu::{Image, Inputs, Program, Raster, Recorder, Sampled, Variant, descriptor_set, shader},
    layout::{bit_if, bits, output::OutputEncoding, twins},
};

descriptor_set! {
    struct TonemapInputs {
        light: Sampled,
        bloom: Sampled,
    }
}

twins! {
    struct Constants as "TonemapConstants" {
        encoding: OutputEncoding,
        texel: Vec2,
        bloom: f32,
    }
}

bits! {
    pub mod option as "OPTION_" {
        BLOOM = 4,
    }
}

pub static PROGRAM: Program = Program {
    name: "tone map",
    shaders: &[&shader::FULLSCREEN_VERT, &shader::TONEMAP_FRAG],
    sets: &[TonemapInputs::LAYOUT],
    features: 0,
    raster: Some(Raster::OPAQUE),
};

pub fn variant(encoding: OutputEncoding, bloom: bool) -> Variant {
    Variant::new(0, encoding.options | bit_if(bloom, option::BLOOM))
}

/// `bloom` is the glow, and its share of the picture.
pub fn record(
    recorder: &mut Recorder,
    light: &Image,
    bloom: Option<(&Image, f32)>,
    output: &Output<'_>,
) -> Result {
    let (glow, share) = bloom.unwrap_or((light, 0.0));
    let set = recorder.set(&TonemapInputs {
        light: Sampled::texels(light.whole()),
        bloom: Sampled::linear(glow.whole()),
    })?;
    let constants = Constants {
        encoding: output.encoding,
        texel: light.size().as_vec2().recip(),
        bloom: share,
    };
    recorder.fullscreen(
        &output.attachments(),
        (&PROGRAM, variant(output.encoding, bloom.is_some())),
        &[set],
        &constants,
    )
}
