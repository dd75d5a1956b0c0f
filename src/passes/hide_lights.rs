//! Puts out the lights that hide in the dark, for one view.

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{Access, Inputs, Program, Recorder, descriptor_set, shader},
    layout::{features::Features, twins},
};

descriptor_set! {
    pub struct HideInputs {
        hiders: Read,
        groups: Read,
        lights: Write,
    }
}

twins! {
    struct Constants as "HideConstants" {
        count: u32,
    }
}

pub static PROGRAM: Program = Program {
    name: "hide lights",
    shaders: &[&shader::HIDE_LIGHTS_COMP],
    sets: &[SharedInputs::LAYOUT, HideInputs::LAYOUT],
    features: Features::OF_HIDING.bits(),
    raster: None,
};

/// Looks at the first `count` slots.
pub fn record(
    recorder: &mut Recorder,
    shared: Shared,
    inputs: &HideInputs<'_>,
    count: u32,
) -> Result {
    let set = recorder.set(inputs)?;
    recorder.bind(&PROGRAM, shared.variant(), &[shared.set, set])?;
    recorder.push(&Constants { count });
    recorder.dispatch_threads(count);
    recorder.need_buffer(inputs.lights.0, Access::SHADER_READ);
    Ok(())
}
