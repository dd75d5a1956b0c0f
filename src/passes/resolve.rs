//! The one full-screen pass: zones, lights, the mask, fog, haze and ground fog.

use ash::vk;
use glam::{IVec2, UVec4, Vec3, Vec4};

use super::{Output, Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{
        Context, Inputs, Program, Raster, Recorder, SetLayout, Storage, descriptor_set,
        shader::{self, Shader},
    },
    layout::{bit_if, bits, features::SHADER_FEATURES, output::OutputEncoding, twins},
};

descriptor_set! {
    pub struct OwnGBuffer {
        counters: Write,
        depth_buffer: Sampled,
        gbuffer: Sampled,
        extras: Sampled,
    }
}

descriptor_set! {
    pub struct HostGBuffer {
        counters: Write,
        depth_buffer: Sampled,
        color: Sampled,
        normal: Sampled,
        roughness: Sampled,
        metallic: Sampled,
        specular: Sampled,
        emissive: Sampled,
        object: Sampled,
    }
}

descriptor_set! {
    struct ComputeOutput {
        target: Storage,
    }
}

twins! {
    /// The options in its `encoding` say how to read the G-buffer; the output's are added to them.
    #[derive(Default)]
    pub struct ResolveConstants as "ResolveConstants" {
        pub encoding: OutputEncoding,
        pub source_origin: IVec2,
        pub debug_view: u32,
        pub normal_encoding: u32,
        pub channels: UVec4,
        pub constants: Vec3,
        pub emissive_scale: f32,
        pub normal_rotation: Vec4,
    }
}

bits! {
    pub mod option as "OPTION_" {
        DEBUG_VIEW = 4,
        EXTRAS = 5,
        HOST_LIT = 6,
    }
}

bits! {
    pub mod normal as "NORMAL_" {
        UNSIGNED = 0,
        OCTAHEDRAL = 1,
        MISSING = 2,
    }
}

/// Stands in `channels` for one that the host does not have.
pub const NO_CHANNEL: u32 = 4;

const fn program(
    name: &'static str,
    shaders: &'static [&'static Shader],
    sets: &'static [&'static SetLayout],
) -> Program {
    Program {
        name,
        shaders,
        sets,
        features: SHADER_FEATURES,
        raster: if shaders.len() > 1 { Some(Raster::OPAQUE) } else { None },
    }
}

/// Over our own G-buffer: as a fragment shader, as a compute shader, and with `carried_view.glsl`.
pub static OWN: [Program; 3] = [
    program(
        "resolve",
        &[&shader::FULLSCREEN_VERT, &shader::RESOLVE_FRAG],
        &[SharedInputs::LAYOUT, OwnGBuffer::LAYOUT],
    ),
    program(
        "resolve",
        &[&shader::RESOLVE_COMP],
        &[SharedInputs::LAYOUT, OwnGBuffer::LAYOUT, ComputeOutput::LAYOUT],
    ),
    program(
        "resolve",
        &[&shader::RESOLVE_CARRIED_VERT, &shader::RESOLVE_CARRIED_FRAG],
        &[SharedInputs::LAYOUT, OwnGBuffer::LAYOUT],
    ),
];

/// The one of [`OWN`] that suits a device.
pub fn own(gpu: &Context, in_compute: bool) -> &'static Program {
    &OWN[if in_compute { 1 } else { 2 * usize::from(gpu.is_old_lavapipe) }]
}

/// The same over a host's.
pub static HOST: [Program; 2] = [
    program(
        "host resolve",
        &[&shader::FULLSCREEN_VERT, &shader::RESOLVE_HOST_FRAG],
        &[SharedInputs::LAYOUT, HostGBuffer::LAYOUT],
    ),
    program(
        "host resolve",
        &[&shader::RESOLVE_HOST_COMP],
        &[SharedInputs::LAYOUT, HostGBuffer::LAYOUT, ComputeOutput::LAYOUT],
    ),
];

impl ResolveConstants {
    pub fn finished(self, encoding: OutputEncoding) -> Self {
        let options = self.encoding.options
            | encoding.options
            | bit_if(self.debug_view != 0, option::DEBUG_VIEW);
        Self { encoding: OutputEncoding { options, ..encoding }, ..self }
    }
}

/// A compute program needs an output of ours.
pub fn record(
    recorder: &mut Recorder,
    shared: Shared,
    (program, gbuffer): (&'static Program, vk::DescriptorSet),
    constants: ResolveConstants,
    output: &Output<'_>,
) -> Result {
    let constants = constants.finished(output.encoding);
    let variant = shared.variant(constants.encoding.options);
    if program.raster.is_some() {
        return recorder.fullscreen(
            &output.attachments(),
            (program, variant),
            &[shared.set, gbuffer],
            &constants,
        );
    }
    let target = recorder.set(&ComputeOutput { target: Storage(output.image) })?;
    recorder.bind(program, variant, &[shared.set, gbuffer, target])?;
    recorder.push(&constants);
    recorder.dispatch(((output.size + 7) / 8).extend(1).to_array());
    Ok(())
}
