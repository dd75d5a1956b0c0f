//! Draws flat triangles over a finished picture.

use std::{mem::offset_of, ops::Range};

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::Output;
use crate::{
    error::Result,
    gpu::{
        Blend, BufferRef, Image, Inputs, Load, Program, Raster, Recorder, Sampled, Variant,
        VertexStream, descriptor_set, shader,
    },
    layout::{output::OutputOptions, twins},
    scene::Rect,
};

/// A corner of an [`Overlay`](crate::standalone::Overlay)'s triangle.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct OverlayVertex {
    /// Pixels from the top left.
    pub position: Vec2,
    /// In the overlay's atlas.
    pub uv: Vec2,
    /// sRGB and alpha, premultiplied. It multiplies the atlas.
    pub color: [u8; 4],
}

descriptor_set! {
    struct OverlayInputs {
        atlas: Sampled,
    }
}

twins! {
    struct Constants as "OverlayConstants" {
        size: Vec2,
        linear: u32,
    }
}

const VERTICES: VertexStream = VertexStream {
    stride: size_of::<OverlayVertex>(),
    rate: vk::VertexInputRate::VERTEX,
    attributes: &[
        (vk::Format::R32G32_SFLOAT, offset_of!(OverlayVertex, position)),
        (vk::Format::R32G32_SFLOAT, offset_of!(OverlayVertex, uv)),
        (vk::Format::R8G8B8A8_UNORM, offset_of!(OverlayVertex, color)),
    ],
};

pub static PROGRAM: Program = Program {
    name: "overlay",
    shaders: &[&shader::OVERLAY_VERT, &shader::OVERLAY_FRAG],
    sets: &[OverlayInputs::LAYOUT],
    features: 0,
    raster: Some(Raster { streams: &[VERTICES], blend: Blend::Premultiplied, ..Raster::OPAQUE }),
};

/// Each part is a range of the indices, with the rectangle that clips it.
pub fn record(
    recorder: &mut Recorder,
    vertices: BufferRef<'_>,
    indices: BufferRef<'_>,
    parts: &[(Range<u32>, Rect)],
    atlas: &Image,
    output: &Output<'_>,
) -> Result {
    let set = recorder.set(&OverlayInputs { atlas: Sampled::linear(atlas.whole()) })?;
    let linear = !output.encoding.options.contains(OutputOptions::ENCODE_UNORM);
    recorder.render(&output.attachments(Load::Keep), |recorder| {
        recorder.bind(&PROGRAM, Variant::GENERAL, &[set])?;
        recorder.push(&Constants { size: output.size.as_vec2(), linear: linear.into() });
        recorder.bind_geometry([vertices], indices);
        for (range, clip) in parts {
            let origin = clip.origin.min(output.size);
            recorder.scissor(Rect::new(origin, clip.end().min(output.size) - origin));
            recorder.draw_indexed(range.clone());
        }
        Ok(())
    })
}
