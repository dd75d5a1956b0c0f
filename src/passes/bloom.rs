//! Spreads light by halving the picture again and again, and blending back up the chain.

use glam::Vec2;

use crate::{
    error::Result,
    gpu::{
        Attachments, Blend, Image, Inputs, Load, Program, Raster, Recorder, Sampled, Variant,
        descriptor_set, shader,
    },
    layout::twins,
    scene::Rect,
};

/// The share of each level that the blurrier ones replace. More spreads the glow wider.
const SPREAD: f32 = 0.7;
/// Texels to an outer tap. A square going down and a diamond going up make the glow round.
const DOWN_REACH: Vec2 = Vec2::splat(0.5);
const UP_REACH: Vec2 = Vec2::new(1.75, 0.0);

descriptor_set! {
    struct BloomInputs {
        source: Sampled,
    }
}

twins! {
    struct Constants as "BloomConstants" {
        texel: Vec2,
        reach: Vec2,
        share: f32,
    }
}

pub static DOWN: Program = Program {
    name: "bloom down",
    shaders: &[&shader::FULLSCREEN_VERT, &shader::BLOOM_FRAG],
    sets: &[BloomInputs::LAYOUT],
    features: 0,
    raster: Some(Raster::OPAQUE),
};

pub static UP: Program = Program {
    name: "bloom up",
    raster: Some(Raster { blend: Blend::Premultiplied, ..Raster::OPAQUE }),
    ..DOWN
};

/// Leaves the glow in the first of `chain`, each of which is half the size of the one before.
pub fn record(recorder: &mut Recorder, light: &Image, chain: &[Image]) -> Result {
    let mut step = |program, from: &Image, to: &Image, (load, reach, share)| {
        let set = recorder.set(&BloomInputs { source: Sampled::linear(from.whole()) })?;
        let attachments = Attachments::color(to.whole(), load, Rect::sized(to.size()));
        let constants = Constants { texel: to.size().as_vec2().recip(), reach, share };
        recorder.fullscreen(&attachments, (program, Variant::GENERAL), &[set], &constants)
    };
    for (from, to) in [light].into_iter().chain(chain).zip(chain) {
        step(&DOWN, from, to, (Load::Discard, DOWN_REACH, 1.0))?;
    }
    chain
        .windows(2)
        .rev()
        .try_for_each(|pair| step(&UP, &pair[1], &pair[0], (Load::Keep, UP_REACH, SPREAD)))
}
