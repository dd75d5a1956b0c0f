//! Draws every zone's box as lines, over everything.

use ash::vk;

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{Attachments, Image, Inputs, Load, Program, Raster, Recorder, Variant, shader},
    scene::Rect,
};

pub static PROGRAM: Program = Program {
    name: "zone boxes",
    shaders: &[&shader::ZONE_BOXES_VERT, &shader::ZONE_BOXES_FRAG],
    sets: &[SharedInputs::LAYOUT],
    features: 0,
    raster: Some(Raster { topology: vk::PrimitiveTopology::LINE_LIST, ..Raster::OPAQUE }),
};

pub fn record(recorder: &mut Recorder, shared: Shared, zone_slots: u32, picture: &Image) -> Result {
    recorder.render(
        &Attachments::color(picture.whole(), Load::Keep, Rect::sized(picture.size())),
        |recorder| {
            recorder.bind(&PROGRAM, Variant::GENERAL, &[shared.set])?;
            recorder.draw(24, zone_slots);
            Ok(())
        },
    )
}
