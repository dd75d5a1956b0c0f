//! Spreads light by halving the picture again and again, and blending back up the chain.

use glam::{UVec2, Vec2};

use super::Output;
use crate::{
    error::Result,
    gpu::{
        Blend, ImagePool, ImageRole, Inputs, Load, PooledImage, Program, Raster, Recorder, Sampled,
        Variant, descriptor_set, shader,
    },
    layout::twins,
    mirror::HALF_FORMAT,
};

/// Halving stops at about this many texels along the short side, so that the glow reaches over the
/// same share of the picture at any size.
const SMALLEST_LEVEL: u32 = 8;
const LEVEL_NAMES: [&str; 12] = [
    "bloom 1", "bloom 2", "bloom 3", "bloom 4", "bloom 5", "bloom 6", "bloom 7", "bloom 8",
    "bloom 9", "bloom 10", "bloom 11", "bloom 12",
];

/// One direction along the chain.
struct Step {
    program: &'static Program,
    load: Load,
    /// Texels to an outer tap. A square going down and a diamond going up make the glow round.
    reach: Vec2,
    /// Of the level that it replaces. More on the way up spreads the glow wider.
    share: f32,
}

static STEP_DOWN: Step =
    Step { program: &DOWN, load: Load::Discard, reach: Vec2::splat(0.5), share: 1.0 };
static STEP_UP: Step =
    Step { program: &UP, load: Load::Keep, reach: Vec2::new(1.75, 0.0), share: 0.7 };

descriptor_set! {
    struct BloomInputs {
        source: Sampled,
    }
}

twins! {
    struct Constants as "BloomConstants" {
        scale: Vec2,
        last: Vec2,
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

/// Returns the glow, at half the size of `light`.
pub fn record<'a>(
    recorder: &mut Recorder,
    images: &'a ImagePool,
    light: &PooledImage<'_>,
) -> Result<PooledImage<'a>> {
    let levels = (light.size.min_element() / SMALLEST_LEVEL).max(2).ilog2() as usize;
    let names = &LEVEL_NAMES[..levels.min(LEVEL_NAMES.len())];
    recorder.pass("bloom", |recorder| blur(recorder, images, light, names))
}

/// Halves `source` into the first of the named levels, and blends the others back into that.
fn blur<'a>(
    recorder: &mut Recorder,
    images: &'a ImagePool,
    source: &PooledImage<'_>,
    names: &[&'static str],
) -> Result<PooledImage<'a>> {
    let size = (source.size / 2).max(UVec2::ONE);
    let level = images.take(ImageRole::color(names[0], HALF_FORMAT), size)?;
    STEP_DOWN.record(recorder, source, &level)?;
    if names.len() > 1 {
        let blurrier = blur(recorder, images, &level, &names[1..])?;
        STEP_UP.record(recorder, &blurrier, &level)?;
    }
    Ok(level)
}

impl Step {
    fn record(
        &self,
        recorder: &mut Recorder,
        from: &PooledImage<'_>,
        to: &PooledImage<'_>,
    ) -> Result {
        let set = recorder.set(&BloomInputs { source: Sampled::linear_by_texel(from.image()) })?;
        let constants = Constants {
            scale: from.size.as_vec2() / to.size.as_vec2(),
            last: from.size.as_vec2() - 1.0,
            reach: self.reach,
            share: self.share,
        };
        let attachments = Output::linear(to).attachments(self.load);
        recorder.fullscreen(&attachments, self.program, Variant::GENERAL, &[set], &constants)
    }
}
