//! Keeps the objects that one view sees, as instances of indirect draws.

use glam::{Vec3, Vec4};

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{Inputs, Program, Recorder, descriptor_set, shader},
    layout::{bits, features::feature, twins},
};

descriptor_set! {
    pub struct CullInputs {
        transforms: Read,
        objects: Read,
        drawables: Read,
        materials: Read,
        batches: Read,
        list: Read,
        draws: Write,
        instances: Write,
        constants: Uniform,
        groups: Read,
    }
}

twins! {
    pub struct Cull as "Cull" {
        pub padding: u32,
        pub view_mask: u32,
        pub light_mask: u32,
        pub options: u32,
        pub planes: [Vec4; 7],
        pub origin: Vec3,
        pub count: u32,
        pub sweep: Vec3,
        pub kind: u32,
    }
}

bits! {
    pub mod option as "OPTION_" {
        LISTED = 0,
        CASTERS = 1,
        HIDE_IN_DARK = 2,
        SWEPT = 3,
    }
}

pub static PROGRAM: Program = Program {
    name: "cull",
    shaders: &[&shader::CULL_COMP],
    sets: &[SharedInputs::LAYOUT, CullInputs::LAYOUT],
    features: feature::EYE_ZONES | feature::MASK,
    raster: None,
};

/// `cull` is what the inputs' `constants` hold.
pub fn record(
    recorder: &mut Recorder,
    shared: Shared,
    inputs: &CullInputs<'_>,
    cull: &Cull,
) -> Result {
    let set = recorder.set(inputs)?;
    recorder.bind(&PROGRAM, shared.variant(cull.options), &[shared.set, set])?;
    recorder.dispatch_threads(cull.count);
    Ok(())
}
