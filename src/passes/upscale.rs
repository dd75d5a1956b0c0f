//! Stretches a picture over a larger target. A blit would blend in texels from beyond its edge.

use glam::Vec2;

use super::Output;
use crate::{
    error::Result,
    gpu::{
        Inputs, Load, PooledImage, Program, Raster, Recorder, Sampled, Variant, descriptor_set,
        shader,
    },
    layout::twins,
};

descriptor_set! {
    struct UpscaleInputs {
        picture: Sampled,
    }
}

twins! {
    struct Constants as "UpscaleConstants" {
        scale: Vec2,
        last: Vec2,
    }
}

pub static PROGRAM: Program = Program {
    name: "upscale",
    shaders: &[&shader::FULLSCREEN_VERT, &shader::UPSCALE_FRAG],
    sets: &[UpscaleInputs::LAYOUT],
    features: 0,
    raster: Some(Raster::OPAQUE),
};

pub fn record(recorder: &mut Recorder, picture: &PooledImage<'_>, output: &Output<'_>) -> Result {
    recorder.label(format_args!("upscale"), |recorder| {
        let set =
            recorder.set(&UpscaleInputs { picture: Sampled::linear_by_texel(picture.image()) })?;
        let size = picture.size.as_vec2();
        let constants = Constants { scale: size / output.size.as_vec2(), last: size - 1.0 };
        let attachments = output.attachments(Load::Discard);
        recorder.fullscreen(&attachments, &PROGRAM, Variant::GENERAL, &[set], &constants)
    })
}
