//! The one full-screen pass: zones, lights, the mask, fog, haze and ground fog.

use glam::{IVec2, UVec2, UVec4, Vec2, Vec3, Vec4};

use super::{Output, Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{
        Inputs, Load, Program, Quirks, Raster, Recorder, SetLayout, Storage, descriptor_set,
        shader::{self, Shader},
    },
    layout::{features::Features, flags, output::OutputEncoding, twins},
};

descriptor_set! {
    pub struct OwnGBuffer {
        counters: Write,
        depth_buffer: Sampled,
        lit_air: Texture,
        occlusion: Texture,
        gbuffer: Sampled,
        extras: Sampled,
    }
}

descriptor_set! {
    /// A host's decoder has its packed images in the four bindings from `normal` on.
    pub struct HostGBuffer {
        counters: Write,
        depth_buffer: Sampled,
        lit_air: Texture,
        occlusion: Texture,
        color: Texture,
        normal: Texture,
        roughness: Texture,
        metallic: Texture,
        specular: Texture,
        emissive: Texture,
        object: Texture,
        sun_visibility: Texture,
        host_occlusion: Texture,
        host_sky: Texture,
        air_transmittance: Storage,
    }
}

descriptor_set! {
    struct ComputeOutput {
        target: Storage,
    }
}

twins! {
    #[derive(Default)]
    pub struct ResolveConstants as "ResolveConstants" {
        pub encoding: OutputEncoding,
        pub source_origin: IVec2,
        pub debug_view: u32,
        pub normal_encoding: NormalFlags,
        pub channels: UVec4,
        pub constants: Vec3,
        pub emissive_scale: f32,
        pub normal_rotation: Vec4,
        pub options: Options,
        pub occlusion_spacing: f32,
        pub shadowing_channels: UVec2,
        pub shadowing_constants: Vec2,
        pub padding: [u32; 2],
    }
}

flags! {
    pub struct Options(u32) as "OPTION_" {
        DEBUG_VIEW = 5,
        EXTRAS = 6,
        HOST_LIT = 7,
        LIT_AIR = 8,
        OCCLUSION = 9,
        HOST_SKY = 10,
        HOST_SHADOWING = 11,
        AIR_ALONE = 12,
        TRANSMITTANCE = 13,
    }
}

flags! {
    pub struct NormalFlags(u32) as "NORMAL_" {
        UNSIGNED = 0,
        OCTAHEDRAL = 1,
        MISSING = 2,
        NEGATED = 3,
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
        features: Features::IN_SHADERS.difference(Features::LIT_AIR).bits(),
        raster: if shaders.len() > 1 { Some(Raster::OPAQUE) } else { None },
    }
}

const OWN_SETS: &[&SetLayout] = &[SharedInputs::LAYOUT, OwnGBuffer::LAYOUT, ComputeOutput::LAYOUT];
const HOST_SETS: &[&SetLayout] =
    &[SharedInputs::LAYOUT, HostGBuffer::LAYOUT, ComputeOutput::LAYOUT];

static OWN_COMPUTE: Program = program("resolve", &[&shader::RESOLVE_COMP], OWN_SETS);
static OWN_FRAGMENT: Program =
    program("resolve", &[&shader::FULLSCREEN_VERT, &shader::RESOLVE_FRAG], OWN_SETS.split_at(2).0);
static OWN_CARRIED: Program = Program {
    shaders: &[&shader::RESOLVE_CARRIED_VERT, &shader::RESOLVE_CARRIED_FRAG],
    ..OWN_FRAGMENT
};
static HOST_COMPUTE: Program = program("host resolve", &[&shader::RESOLVE_HOST_COMP], HOST_SETS);
static HOST_FRAGMENT: Program = program(
    "host resolve",
    &[&shader::FULLSCREEN_VERT, &shader::RESOLVE_HOST_FRAG],
    HOST_SETS.split_at(2).0,
);

/// The program that reads our own G-buffer.
pub fn own_program(in_compute: bool, quirks: Quirks) -> &'static Program {
    match in_compute {
        true => &OWN_COMPUTE,
        false if quirks.slow_uniform_reads && quirks.slow_storage_reads => &OWN_CARRIED,
        false => &OWN_FRAGMENT,
    }
}

/// The program that reads a host's.
pub fn host_program(in_compute: bool) -> &'static Program {
    if in_compute { &HOST_COMPUTE } else { &HOST_FRAGMENT }
}

/// The program for a host's own build of that shader. It is never freed.
pub fn decoding_program(spirv: &'static [u8], in_compute: bool) -> &'static Program {
    let name = if in_compute { "decode.comp" } else { "decode.frag" };
    let ours = host_program(in_compute);
    let mut shaders = ours.shaders.to_vec();
    shaders.pop();
    shaders.push(Box::leak(Box::new(Shader::of_host(name, spirv))));
    Box::leak(Box::new(Program { name: "decoding resolve", shaders: shaders.leak(), ..*ours }))
}

/// `gbuffer` is of the kind that `program` reads. A compute program needs an output of ours.
pub fn record(
    recorder: &mut Recorder,
    shared: Shared,
    program: &'static Program,
    gbuffer: &impl Inputs,
    mut constants: ResolveConstants,
    output: &Output<'_>,
) -> Result {
    constants.encoding = output.encoding;
    constants.options |= Options::DEBUG_VIEW.when(constants.debug_view != 0);
    let variant = shared.variant().with(output.encoding.options).with(constants.options);
    recorder.pass("resolve", |recorder| {
        let gbuffer = recorder.set(gbuffer)?;
        if program.raster.is_some() {
            let attachments = output.attachments(Load::Discard);
            return recorder.fullscreen(
                &attachments,
                program,
                variant,
                &[shared.set, gbuffer],
                &constants,
            );
        }
        let target = recorder.set(&ComputeOutput { target: Storage(output.image) })?;
        recorder.bind(program, variant, &[shared.set, gbuffer, target])?;
        recorder.push(&constants);
        recorder.dispatch(((output.size + 7) / 8).extend(1).to_array());
        Ok(())
    })
}
