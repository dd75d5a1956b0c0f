//! Measures the maps: their bounds in each cell for ground fog, and the mask's mean for the sky.

use glam::UVec2;

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{
        Access, BufferRef, Inputs, Program, Recorder, Sampled, Variant, Write, descriptor_set,
        shader,
    },
    layout::{features::Features, mask::GpuPlanar, twins},
    scene::Rect,
};

descriptor_set! {
    struct SurveyInputs {
        map: Sampled,
        cells: Write,
    }
}

descriptor_set! {
    struct HorizonInputs {
        horizon: Write,
    }
}

twins! {
    struct Constants as "SurveyConstants" {
        planar: GpuPlanar,
        first_cell: UVec2,
    }
}

pub static CELLS: Program = Program {
    name: "survey",
    shaders: &[&shader::SURVEY_COMP],
    sets: &[SurveyInputs::LAYOUT],
    features: 0,
    raster: None,
};

pub static HORIZON: Program = Program {
    name: "horizon",
    shaders: &[&shader::HORIZON_COMP],
    sets: &[SharedInputs::LAYOUT, HorizonInputs::LAYOUT],
    features: Features::OF_HIDING.bits() | Features::SUN_MAP.bits(),
    raster: None,
};

/// Surveys the cells that `texels` lie in.
pub fn record_cells(
    recorder: &mut Recorder,
    map: Sampled<'_>,
    planar: GpuPlanar,
    texels: Rect,
    survey: BufferRef<'_>,
) -> Result {
    // A texel on a cell's first edge is also on the last edge of the cell before.
    let cell = |texel: UVec2| (texel / planar.cell_texels as u32).min(planar.cells() - 1);
    let first_cell = cell(texels.origin.saturating_sub(UVec2::ONE));
    let last = cell(texels.end() - 1);
    let set = recorder.set(&SurveyInputs { map, cells: Write(survey) })?;
    recorder.bind(&CELLS, Variant::GENERAL, &[set])?;
    recorder.push(&Constants { planar, first_cell });
    recorder.dispatch((last - first_cell + 1).extend(1).to_array());
    recorder.need_buffer(survey, Access::SHADER_READ);
    Ok(())
}

pub fn record_horizon(recorder: &mut Recorder, shared: Shared, survey: BufferRef<'_>) -> Result {
    let set = recorder.set(&HorizonInputs { horizon: Write(survey) })?;
    recorder.bind(&HORIZON, shared.variant(), &[shared.set, set])?;
    recorder.dispatch([1; 3]);
    recorder.need_buffer(survey, Access::SHADER_READ);
    Ok(())
}
