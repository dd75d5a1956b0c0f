//! Hands a view's depth to a host's image. A draw, unlike a copy, suits any depth format.

use crate::{
    error::Result,
    gpu::{
        Attachment, Attachments, ImageRef, Inputs, Load, PooledImage, Program, Raster, Recorder,
        Sampled, Variant, descriptor_set, shader,
    },
    scene::Rect,
};

descriptor_set! {
    struct CopyDepthInputs {
        depth_buffer: Sampled,
    }
}

pub static PROGRAM: Program = Program {
    name: "copy depth",
    shaders: &[&shader::FULLSCREEN_VERT, &shader::COPY_DEPTH_FRAG],
    sets: &[CopyDepthInputs::LAYOUT],
    features: 0,
    raster: Some(Raster::OPAQUE),
};

pub fn record(
    recorder: &mut Recorder,
    depth: &PooledImage<'_>,
    target: ImageRef<'_>,
    rect: Rect,
) -> Result {
    recorder.pass("copy depth", |recorder| {
        let set =
            recorder.set(&CopyDepthInputs { depth_buffer: Sampled::texels(depth.image()) })?;
        let attachments =
            Attachments::new(rect).with_depth(Attachment { image: target, load: Load::Discard });
        recorder.fullscreen(
            &attachments,
            &PROGRAM,
            Variant::GENERAL,
            &[set],
            &rect.origin.as_ivec2(),
        )
    })
}
