//! Bounds the depths in each block of the suns' cascades, so that rays through lit air can skip
//! ahead.

use crate::{
    error::Result,
    gpu::{Access, Inputs, Program, Recorder, Variant, descriptor_set, shader},
    layout::twins,
};

/// Cells along a side of each level, as in `depth_bounds.glsl`.
const SIDES: [u32; 3] = [128, 32, 8];

descriptor_set! {
    pub struct BoundsInputs {
        cascades: Sampled,
        tiles: Write,
    }
}

twins! {
    struct Constants as "DepthBoundsConstants" {
        first_word: u32,
        level: i32,
    }
}

pub static PROGRAM: Program = Program {
    name: "depth bounds",
    shaders: &[&shader::DEPTH_BOUNDS_COMP],
    sets: &[BoundsInputs::LAYOUT],
    features: 0,
    raster: None,
};

/// What the bounds of so many cascades take.
pub fn words(cascades: u32) -> u32 {
    cascades * SIDES.iter().map(|side| side * side).sum::<u32>()
}

pub fn record(
    recorder: &mut Recorder,
    inputs: &BoundsInputs<'_>,
    cascades: u32,
    first_word: u32,
) -> Result {
    let set = recorder.set(inputs)?;
    recorder.bind(&PROGRAM, Variant::GENERAL, &[set])?;
    for (level, side) in (0..).zip(SIDES) {
        recorder.push(&Constants { first_word, level });
        recorder.dispatch([side / 8, side / 8, cascades]);
        let next_use = if side == SIDES[2] { Access::SHADER_READ } else { Access::SHADER_WRITE };
        recorder.need_buffer(inputs.tiles.0, next_use);
    }
    Ok(())
}
