//! Copies part of a map into the atlas of a view that has several masks.

use ash::vk::Format;
use glam::{IVec2, UVec2};

use crate::{
    error::Result,
    gpu::{
        Attachment, Attachments, Image, ImageRef, Inputs, Load, Program, Raster, Recorder, Sampled,
        Variant, descriptor_set, shader,
    },
    layout::{mask::GpuPlanar, twins},
    mirror::HALF_FORMAT,
    scene::Rect,
};

/// Those of atlases, narrowest first. Every device can draw to them.
pub const FORMATS: [Format; 4] =
    [Format::R8_UNORM, Format::R32_SFLOAT, HALF_FORMAT, Format::R32G32B32A32_SFLOAT];

descriptor_set! {
    struct CopyMapInputs {
        map: Sampled,
    }
}

twins! {
    struct Constants as "CopyMapConstants" {
        shift: IVec2,
        extent: IVec2,
    }
}

pub static PROGRAM: Program = Program {
    name: "copy map",
    shaders: &[&shader::FULLSCREEN_VERT, &shader::COPY_MAP_FRAG],
    sets: &[CopyMapInputs::LAYOUT],
    features: 0,
    raster: Some(Raster::OPAQUE),
};

/// `planar` says where the map lies in its image, and `origin` where it lies in the atlas.
pub fn record(
    recorder: &mut Recorder,
    map: ImageRef<'_>,
    planar: &GpuPlanar,
    texels: Rect,
    atlas: &Image,
    origin: UVec2,
) -> Result {
    let set = recorder.set(&CopyMapInputs { map: Sampled::texels(map) })?;
    let attachments = Attachments::new(Rect::new(origin + texels.origin, texels.size))
        .with_color(Attachment { image: atlas.whole(), load: Load::Discard });
    let constants = Constants {
        shift: planar.shift.as_ivec2() - origin.as_ivec2(),
        extent: planar.extent.as_ivec2(),
    };
    recorder.fullscreen(&attachments, &PROGRAM, Variant::GENERAL, &[set], &constants)
}
