//! Mixes in the bloom, maps the tones, and encodes for the target.

use glam::Vec2;

use super::Output;
use crate::{
    error::Result,
    gpu::{Inputs, Load, PooledImage, Program, Raster, Recorder, Sampled, descriptor_set, shader},
    layout::{flags, output::OutputEncoding, twins},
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
        bloom_scale: Vec2,
        bloom_last: Vec2,
        bloom_share: f32,
        keeps_alpha: u32,
    }
}

flags! {
    pub struct Options(u32) as "OPTION_" {
        BLOOM = 5,
        KEEP_ALPHA = 6,
    }
}

pub static PROGRAM: Program = Program {
    name: "tone map",
    shaders: &[&shader::FULLSCREEN_VERT, &shader::TONEMAP_FRAG],
    sets: &[TonemapInputs::LAYOUT],
    features: 0,
    raster: Some(Raster::OPAQUE),
};

/// `glow` takes `bloom_share` of the picture.
pub fn record(
    recorder: &mut Recorder,
    light: &PooledImage<'_>,
    glow: Option<&PooledImage<'_>>,
    bloom_share: f32,
    output: &Output<'_>,
) -> Result {
    let options =
        Options::BLOOM.when(glow.is_some()) | Options::KEEP_ALPHA.when(output.keeps_alpha);
    let variant = output.variant().with(options);
    let bloom_share = glow.map_or(0.0, |_| bloom_share);
    let glow = glow.unwrap_or(light);
    let constants = Constants {
        encoding: output.encoding,
        bloom_scale: glow.size.as_vec2() / light.size.as_vec2(),
        bloom_last: glow.size.as_vec2() - 1.0,
        bloom_share,
        keeps_alpha: output.keeps_alpha.into(),
    };
    recorder.pass("tone map", |recorder| {
        let set = recorder.set(&TonemapInputs {
            light: Sampled::texels(light.image()),
            bloom: Sampled::linear_by_texel(glow.image()),
        })?;
        recorder.fullscreen(
            &output.attachments(Load::Discard),
            &PROGRAM,
            variant,
            &[set],
            &constants,
        )
    })
}
