//! Paints the changed tiles of a canvas.

use crate::{
    error::Result,
    gpu::{
        ImageRef, Inputs, Program, Read, Recorder, Sampled, Storage, Variant, descriptor_set,
        shader,
    },
    mirror::PaintJob,
};

descriptor_set! {
    struct PaintInputs {
        tiles: Read,
        lists: Read,
        shapes: Read,
        points: Read,
        underlay: Sampled,
        canvas: Storage,
    }
}

pub static PROGRAM: Program = Program {
    name: "paint",
    shaders: &[&shader::PAINT_COMP],
    sets: &[PaintInputs::LAYOUT],
    features: 0,
    raster: None,
};

pub fn record(
    recorder: &mut Recorder,
    job: &PaintJob,
    underlay: ImageRef<'_>,
    canvas: ImageRef<'_>,
) -> Result {
    let set = recorder.set(&PaintInputs {
        tiles: Read(job.tiles),
        lists: Read(job.lists),
        shapes: Read(job.shapes),
        points: Read(job.points),
        underlay: Sampled::texels(underlay),
        canvas: Storage(canvas),
    })?;
    recorder.bind(&PROGRAM, Variant::default().with(job.options), &[set])?;
    recorder.push(&job.constants);
    recorder.dispatch_groups(job.constants.tile_count);
    Ok(())
}
