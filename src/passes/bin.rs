//! Lists the lights, and the zones of haze or shelter, that reach each tile of a view.

use glam::{UVec2, Vec2};

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{Access, BufferRef, Inputs, Program, Quirks, Recorder, Write, descriptor_set, shader},
    layout::{features::Features, flags, twins, view::Bins},
};

descriptor_set! {
    struct GroupInputs {
        groups: Write,
    }
}

descriptor_set! {
    pub struct TileInputs {
        groups: Read,
        depth_buffer: Sampled,
        tiles: Write,
    }
}

twins! {
    struct Constants as "BinConstants" {
        depth_origin: Vec2,
        tight: u32,
    }
}

flags! {
    pub struct Options(u32) as "OPTION_" {
        CROWD = 0,
    }
}

pub static GROUPS: Program = Program {
    name: "bin groups",
    shaders: &[&shader::BIN_GROUPS_COMP],
    sets: &[SharedInputs::LAYOUT, GroupInputs::LAYOUT],
    features: Features::SPOTS.bits()
        | Features::AIR_ZONES.bits()
        | Features::MORE.bits()
        | Features::HAZE_BLEND.bits(),
    raster: None,
};

static TILES: Program = Program {
    name: "bin tiles",
    shaders: &[&shader::BIN_TILES_COMP],
    sets: &[SharedInputs::LAYOUT, TileInputs::LAYOUT],
    ..GROUPS
};

static TILES_SERIAL: Program = Program { shaders: &[&shader::BIN_TILES_SERIAL_COMP], ..TILES };

pub fn tiles_program(quirks: Quirks) -> &'static Program {
    if quirks.slow_workgroups { &TILES_SERIAL } else { &TILES }
}

pub fn record_groups(
    recorder: &mut Recorder,
    shared: Shared,
    bins: &Bins,
    groups: BufferRef<'_>,
) -> Result {
    let set = recorder.set(&GroupInputs { groups: Write(groups) })?;
    recorder.bind(&GROUPS, shared.variant(), &[shared.set, set])?;
    recorder.dispatch_threads(bins.group_words());
    Ok(())
}

/// With the view's origin in the depth buffer, it writes the tight lists, which the resolve reads.
/// Without, it writes those that hold at any depth, which forward shading reads.
pub fn record_tiles(
    recorder: &mut Recorder,
    shared: Shared,
    bins: &Bins,
    inputs: &TileInputs<'_>,
    depth_origin: Option<UVec2>,
) -> Result {
    let set = recorder.set(inputs)?;
    let quirks = recorder.gpu.quirks;
    let options = Options::CROWD.when(quirks.slow_workgroups && bins.count() > 50_000);
    recorder.bind(tiles_program(quirks), shared.variant().with(options), &[shared.set, set])?;
    recorder.push(&Constants {
        depth_origin: depth_origin.unwrap_or_default().as_vec2(),
        tight: depth_origin.is_some().into(),
    });
    let workgroups = if quirks.slow_workgroups { bins.groups } else { bins.tiles };
    recorder.dispatch(workgroups.extend(1).to_array());
    recorder.need_buffer(inputs.tiles.0, Access::SHADER_READ);
    Ok(())
}
