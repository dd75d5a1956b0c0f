//! Rewrites the depth of a view with an oblique near plane as if that were square to it.

use ash::vk::Format;

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{
        Attachments, ImagePool, ImageRef, ImageRole, Inputs, Load, PooledImage, Program, Raster,
        Recorder, Sampled, Variant, descriptor_set, shader,
    },
    scene::Rect,
};

const RECTIFIED: ImageRole = ImageRole::color("rectified depth", Format::R32_SFLOAT);

descriptor_set! {
    struct RectifyInputs {
        depth_buffer: Sampled,
    }
}

pub static PROGRAM: Program = Program {
    name: "rectify depth",
    shaders: &[&shader::FULLSCREEN_VERT, &shader::RECTIFY_DEPTH_FRAG],
    sets: &[SharedInputs::LAYOUT, RectifyInputs::LAYOUT],
    features: 0,
    raster: Some(Raster::OPAQUE),
};

/// The view has the same `rect` in the result as in `depth`.
pub fn record<'p>(
    recorder: &mut Recorder,
    pool: &'p ImagePool,
    shared: Shared,
    depth: ImageRef<'_>,
    rect: Rect,
) -> Result<PooledImage<'p>> {
    let rectified = pool.take(RECTIFIED, rect.end())?;
    recorder.pass("rectify depth", |recorder| {
        let set = recorder.set(&RectifyInputs { depth_buffer: Sampled::texels(depth) })?;
        let attachments = Attachments::new(rect).with_color(rectified.attachment(Load::Discard));
        let origin = rect.origin.as_ivec2();
        recorder.fullscreen(&attachments, &PROGRAM, Variant::GENERAL, &[shared.set, set], &origin)
    })?;
    Ok(rectified)
}
