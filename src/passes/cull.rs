//! Keeps the objects that one view sees, as instances of indirect draws.
//!
//! Threads finish in no fixed order. Where the order of instances can show, the cull only marks
//! each kept object's seat; a prefix sum over the marks then gives each its instance.

use glam::{Vec3, Vec4};

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{Access, Inputs, Program, Recorder, Variant, Write, descriptor_set, shader},
    layout::{
        features::Features,
        flags,
        object::{DrawableFlags, SeatBlock},
        twins,
    },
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
        seats: Write,
    }
}

twins! {
    pub struct Cull as "Cull" {
        pub padding: u32,
        pub view_mask: u32,
        pub light_mask: u32,
        pub options: Options,
        pub planes: [Vec4; 7],
        pub origin: Vec3,
        pub count: u32,
        pub sweep: Vec3,
        pub kind: DrawableFlags,
    }
}

flags! {
    pub struct Options(u32) as "OPTION_" {
        LISTED = 0,
        CASTERS = 1,
        HIDE_IN_DARK = 2,
        SWEPT = 3,
        INSTANCES = 4,
        SEATS = 5,
    }
}

pub static PROGRAM: Program = Program {
    name: "cull",
    shaders: &[&shader::CULL_COMP],
    sets: &[SharedInputs::LAYOUT, CullInputs::LAYOUT],
    features: Features::EYE_ZONES.bits() | Features::OF_HIDING.bits(),
    raster: None,
};

pub static COUNT_SEATS: Program =
    Program { name: "count seats", shaders: &[&shader::COUNT_SEATS_COMP], features: 0, ..PROGRAM };

pub static FILL_SEATS: Program =
    Program { name: "fill seats", shaders: &[&shader::FILL_SEATS_COMP], features: 0, ..PROGRAM };

/// `cull` is what the inputs' `constants` hold.
pub fn record(
    recorder: &mut Recorder,
    shared: Shared,
    inputs: &CullInputs<'_>,
    cull: &Cull,
) -> Result {
    let Write(seats) = inputs.seats;
    let in_order = cull.options.contains(Options::SEATS);
    if in_order {
        recorder.zero_buffer(seats);
    }
    let sets = [shared.set, recorder.set(inputs)?];
    recorder.bind(&PROGRAM, shared.variant().with(cull.options), &sets)?;
    recorder.dispatch_threads(cull.count);
    if !in_order {
        return Ok(());
    }
    let blocks = (seats.size / size_of::<SeatBlock>() as u64) as u32;
    for (program, threads) in [(&COUNT_SEATS, blocks), (&FILL_SEATS, cull.count)] {
        recorder.need_buffer(seats, Access::SHADER_WRITE);
        recorder.bind(program, Variant::GENERAL, &sets)?;
        recorder.dispatch_threads(threads);
    }
    Ok(())
}
