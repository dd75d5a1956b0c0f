//! Copies a host's shadow maps, whatever their layout and depth convention, into one of ours.

use ash::vk;
use glam::{Mat4, Vec2};

use crate::{
    error::Result,
    gpu::{
        Attachments, DepthTest, ImageRef, Inputs, Program, Raster, Recorder, Sampled, Variant,
        descriptor_set, shader,
    },
    layout::twins,
};

descriptor_set! {
    struct ImportInputs {
        host_map: Sampled,
    }
}

twins! {
    pub struct Constants as "ImportShadowConstants" {
        pub ours_from_hosts: Mat4,
        pub corner: Vec2,
        pub size: Vec2,
        pub cleared_depth: f32,
        pub outline_depth: f32,
        pub depth_steps: f32,
        pub padding: f32,
    }
}

pub static PROGRAM: Program = Program {
    name: "import shadow",
    shaders: &[&shader::IMPORT_SHADOW_VERT, &shader::IMPORT_SHADOW_FRAG],
    sets: &[ImportInputs::LAYOUT],
    features: 0,
    raster: Some(Raster { topology: vk::PrimitiveTopology::TRIANGLE_STRIP, ..Raster::OPAQUE }),
};

/// One of the host's maps.
#[derive(Clone, Copy)]
pub struct Source {
    /// From [`bind_source`].
    pub set: vk::DescriptorSet,
    pub constants: Constants,
}

pub fn bind_source(recorder: &mut Recorder, image: ImageRef<'_>) -> Result<vk::DescriptorSet> {
    recorder.set(&ImportInputs { host_map: Sampled::texels(image) })
}

/// Where sources overlap, the caster nearest the light is kept.
pub fn record(
    recorder: &mut Recorder,
    map: &Attachments<'_>,
    sources: impl IntoIterator<Item = Source>,
) -> Result {
    recorder.render(map, |recorder| {
        let compare = vk::CompareOp::GREATER_OR_EQUAL;
        recorder.depth_test(DepthTest { compare, slope_bias: 0.0 });
        for Source { set, constants } in sources {
            recorder.bind(&PROGRAM, Variant::GENERAL, &[set])?;
            recorder.push(&constants);
            recorder.draw(4, 1);
        }
        Ok(())
    })
}
