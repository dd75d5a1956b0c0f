//! Reduces the occluders' depth buffer to the farthest depth in each cell, at four sizes of cell.

use glam::UVec2;

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{Access, Inputs, Program, Recorder, Variant, descriptor_set, shader},
    layout::{flags, twins},
};

/// Pixels along a side of each level's cells, as in `depth_pyramid.glsl`.
const CELL_SIDES: [u32; 4] = [4, 16, 64, 256];
/// Cells along a side of a workgroup.
const GROUP_SIDE: u32 = 8;

descriptor_set! {
    pub struct PyramidInputs {
        depth_buffer: Sampled,
        pyramid: Write,
    }
}

twins! {
    struct Constants as "PyramidConstants" {
        level: i32,
        fog_wall: f32,
    }
}

flags! {
    pub struct Options(u32) as "OPTION_" {
        FIRST_LEVEL = 0,
        LATER_LEVEL = 1,
    }
}

pub static PROGRAM: Program = Program {
    name: "depth pyramid",
    shaders: &[&shader::DEPTH_PYRAMID_COMP],
    sets: &[SharedInputs::LAYOUT, PyramidInputs::LAYOUT],
    features: 0,
    raster: None,
};

fn cells(size: UVec2, side: u32) -> UVec2 {
    (size + (side - 1)) / side
}

/// In all the levels of a view of `size` pixels.
pub fn cell_count(size: UVec2) -> usize {
    CELL_SIDES.iter().map(|&side| cells(size, side).element_product() as usize).sum()
}

/// No cell is left deeper than `fog_wall`, in metres.
pub fn record(
    recorder: &mut Recorder,
    shared: Shared,
    inputs: &PyramidInputs<'_>,
    size: UVec2,
    fog_wall: f32,
) -> Result {
    let sets = [shared.set, recorder.set(inputs)?];
    for (level, side) in (0..).zip(CELL_SIDES) {
        let options = if level == 0 { Options::FIRST_LEVEL } else { Options::LATER_LEVEL };
        recorder.need_buffer(inputs.pyramid.0, Access::SHADER_WRITE);
        recorder.bind(&PROGRAM, Variant::default().with(options), &sets)?;
        recorder.push(&Constants { level, fog_wall });
        recorder.dispatch(cells(size, side * GROUP_SIDE).extend(1).to_array());
    }
    Ok(())
}
