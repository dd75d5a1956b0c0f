//! Draws every zone's box as lines, over everything.

use ash::vk;

use super::{Output, Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{Inputs, Load, PooledImage, Program, Raster, Recorder, Variant, shader},
};

pub static PROGRAM: Program = Program {
    name: "zone boxes",
    shaders: &[&shader::ZONE_BOXES_VERT, &shader::ZONE_BOXES_FRAG],
    sets: &[SharedInputs::LAYOUT],
    features: 0,
    raster: Some(Raster { topology: vk::PrimitiveTopology::LINE_LIST, ..Raster::OPAQUE }),
};

pub fn record(
    recorder: &mut Recorder,
    shared: Shared,
    zone_slots: u32,
    picture: &PooledImage<'_>,
) -> Result {
    recorder.pass("zone boxes", |recorder| {
        recorder.render(&Output::linear(picture).attachments(Load::Keep), |recorder| {
            recorder.bind(&PROGRAM, Variant::GENERAL, &[shared.set])?;
            recorder.draw(24, zone_slots);
            Ok(())
        })
    })
}
