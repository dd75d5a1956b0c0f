//! Draws what the cull kept: into a depth map, the G-buffer, or over the lit picture.

use std::mem::offset_of;

use ash::vk::{self, Format as F, VertexInputRate as Rate};
use glam::{Mat4, Vec3};

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{
        Access, Blend, BufferRef, Inputs, Program, Raster, Recorder, SetLayout, Variant,
        VertexStream, descriptor_set,
        shader::{self, Shader},
    },
    layout::{
        features::Features, material::SurfaceOptions, mesh::Attributes, object::InstanceData, twins,
    },
    mirror::{DrawState, MAP_PAGE, MaterialMaps, Run},
};

descriptor_set! {
    pub struct SurfaceInputs {
        materials: Read,
        drawables: Read,
        influences: Texels,
        joints: Texels,
        placings: Texels,
    }
}

descriptor_set! {
    pub struct PoseMotionInputs {
        motions: Read,
        previous_joints: Texels,
    }
}

twins! {
    struct Constants as "DrawConstants" {
        clip_from_offset: Mat4,
        padding: Vec3,
        mip_bias: f32,
    }
}

/// The second is there only with extras.
pub const GBUFFER_FORMATS: [F; 2] = [F::R32G32B32A32_UINT, F::R32G32_UINT];
pub const DEPTH_FORMAT: F = F::D32_SFLOAT;
pub const CASCADE_FORMAT: F = F::D16_UNORM;

const VEC4: F = F::R32G32B32A32_SFLOAT;
const INSTANCES: VertexStream = VertexStream {
    stride: size_of::<InstanceData>(),
    rate: Rate::INSTANCE,
    attributes: &[(VEC4, 0), (VEC4, 16), (VEC4, 32), (F::R32G32B32A32_UINT, 48)],
};
const TRANSFORMS: VertexStream =
    VertexStream { attributes: INSTANCES.attributes.split_at(3).0, ..INSTANCES };
const POSITIONS: VertexStream = VertexStream {
    stride: size_of::<Vec3>(),
    rate: Rate::VERTEX,
    attributes: &[(F::R32G32B32_SFLOAT, 0)],
};
const ATTRIBUTES: VertexStream = VertexStream {
    stride: size_of::<Attributes>(),
    rate: Rate::VERTEX,
    attributes: &[
        (VEC4, offset_of!(Attributes, uvs)),
        (F::R16G16B16A16_UNORM, offset_of!(Attributes, color)),
        (F::R16G16B16A16_SNORM, offset_of!(Attributes, normal)),
        (F::R8G8B8A8_SNORM, offset_of!(Attributes, tangent)),
    ],
};
const COLORS: VertexStream =
    VertexStream { attributes: ATTRIBUTES.attributes.split_at(2).0, ..ATTRIBUTES };
const NORMALS: VertexStream =
    VertexStream { attributes: &[ATTRIBUTES.attributes[2]], ..ATTRIBUTES };

const RICH_SETS: &[&SetLayout] =
    &[SharedInputs::LAYOUT, SurfaceInputs::LAYOUT, MaterialMaps::LAYOUT];
const PAGED_SETS: &[&SetLayout] = &[SharedInputs::LAYOUT, SurfaceInputs::LAYOUT, MAP_PAGE];
const PLAIN_RASTER: Raster = Raster { streams: &[POSITIONS, INSTANCES, NORMALS], ..Raster::OPAQUE };
const RICH_RASTER: Raster =
    Raster { streams: &[POSITIONS, INSTANCES, ATTRIBUTES], ..Raster::OPAQUE };

const fn program(
    name: &'static str,
    shaders: &'static [&'static Shader],
    sets: &'static [&'static SetLayout],
    raster: Raster,
) -> Program {
    Program { name, shaders, sets, features: 0, raster: Some(raster) }
}

static DEPTH: Program = program(
    "depth",
    &[&shader::DEPTH_VERT],
    &[],
    Raster { streams: &[POSITIONS, TRANSFORMS], depth_clamp: true, ..Raster::OPAQUE },
);
static OCCLUDER: Program = program(
    "occluder",
    &[&shader::DEPTH_VERT],
    &[],
    Raster { streams: &[POSITIONS, TRANSFORMS], ..Raster::OPAQUE },
);
static DEPTH_CUTOUT: Program = program(
    "depth cutout",
    &[&shader::DEPTH_CUTOUT_VERT, &shader::DEPTH_CUTOUT_FRAG],
    RICH_SETS,
    Raster { streams: &[POSITIONS, INSTANCES, COLORS], depth_clamp: true, ..Raster::OPAQUE },
);
static PLAIN: Program =
    program("plain", &[&shader::PLAIN_VERT, &shader::PLAIN_FRAG], &[], PLAIN_RASTER);
static PLAIN_EXTRAS: Program = program(
    "plain with extras",
    &[&shader::PLAIN_VERT, &shader::PLAIN_EXTRAS_FRAG],
    &[],
    PLAIN_RASTER,
);
static GBUFFER: Program =
    program("G-buffer", &[&shader::SURFACE_VERT, &shader::GBUFFER_FRAG], RICH_SETS, RICH_RASTER);
static GBUFFER_EXTRAS: Program = program(
    "G-buffer with extras",
    &[&shader::SURFACE_VERT, &shader::GBUFFER_EXTRAS_FRAG],
    RICH_SETS,
    RICH_RASTER,
);
static GBUFFER_PAGED: Program = program(
    "G-buffer from pages",
    &[&shader::SURFACE_VERT, &shader::GBUFFER_PAGED_FRAG],
    PAGED_SETS,
    RICH_RASTER,
);
static GBUFFER_PAGED_EXTRAS: Program = program(
    "G-buffer from pages, with extras",
    &[&shader::SURFACE_VERT, &shader::GBUFFER_PAGED_EXTRAS_FRAG],
    PAGED_SETS,
    RICH_RASTER,
);
static BLENDED: Program = Program {
    features: Features::IN_SHADERS.bits(),
    ..program(
        "blended",
        &[&shader::SURFACE_VERT, &shader::BLENDED_FRAG],
        RICH_SETS,
        Raster { blend: Blend::Premultiplied, depth_write: false, ..RICH_RASTER },
    )
};
pub static TINT: Program = Program {
    features: Features::IN_SHADERS.bits(),
    ..program(
        "tint",
        &[&shader::SURFACE_VERT, &shader::TINT_FRAG],
        RICH_SETS,
        Raster { blend: Blend::Multiply, depth_write: false, ..RICH_RASTER },
    )
};
pub static POSE_MOTION: Program = program(
    "pose motion",
    &[&shader::POSE_MOTION_VERT, &shader::POSE_MOTION_FRAG],
    &[SharedInputs::LAYOUT, SurfaceInputs::LAYOUT, PoseMotionInputs::LAYOUT],
    Raster { streams: &[POSITIONS, INSTANCES], depth_write: false, ..Raster::OPAQUE },
);

/// What is being drawn into.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Destination {
    /// A shadow map, or the ground.
    Depth,
    /// The eye's depth, clipped and culled as the G-buffer's will be.
    Occluders,
    GBuffer {
        extras: bool,
        /// Textures come from pages.
        paged: bool,
    },
    Light,
    /// How far poses have moved the G-buffer's surfaces. The set is of [`PoseMotionInputs`].
    PoseMotion(vk::DescriptorSet),
}

impl Destination {
    /// The program for plain materials and meshes, and the full one.
    pub fn programs(self) -> [&'static Program; 2] {
        match self {
            Self::Depth => [&DEPTH, &DEPTH_CUTOUT],
            Self::Occluders => [&OCCLUDER; 2],
            Self::GBuffer { extras: false, paged: false } => [&PLAIN, &GBUFFER],
            Self::GBuffer { extras: true, paged: false } => [&PLAIN_EXTRAS, &GBUFFER_EXTRAS],
            Self::GBuffer { extras: false, paged: true } => [&PLAIN, &GBUFFER_PAGED],
            Self::GBuffer { extras: true, paged: true } => [&PLAIN_EXTRAS, &GBUFFER_PAGED_EXTRAS],
            Self::Light => [&BLENDED; 2],
            Self::PoseMotion(_) => [&POSE_MOTION; 2],
        }
    }

    fn program(self, state: DrawState) -> &'static Program {
        let [plain, full] = self.programs();
        if state.rich { full } else { plain }
    }
}

/// All that one rendering of the scene's objects reads.
#[derive(Clone, Copy)]
pub struct Geometry<'a> {
    pub positions: BufferRef<'a>,
    pub attributes: BufferRef<'a>,
    pub indices: BufferRef<'a>,
    pub instances: BufferRef<'a>,
    /// From the viewpoint's first.
    pub draws: BufferRef<'a>,
    pub shared: Shared,
    /// A set of [`SurfaceInputs`].
    pub surfaces: vk::DescriptorSet,
    pub destination: Destination,
    pub clip_from_offset: Mat4,
    /// The winding of an unmirrored front face.
    pub front: vk::FrontFace,
    /// Levels.
    pub mip_bias: f32,
}

impl Geometry<'_> {
    /// Before the rendering opens.
    pub fn declare(&self, recorder: &mut Recorder) {
        for buffer in [self.positions, self.attributes, self.indices, self.instances, self.draws] {
            recorder.need_buffer(buffer, Access::DRAW_INPUT);
        }
    }

    /// `maps` finds the set of a run's textures.
    pub fn record<'run>(
        &self,
        recorder: &mut Recorder,
        runs: impl Iterator<Item = &'run Run>,
        maps: impl Fn(u32) -> vk::DescriptorSet,
    ) -> Result {
        recorder.bind_geometry([self.positions, self.instances, self.attributes], self.indices);
        let mut bound = None;
        for run in runs {
            let state = run.state;
            let program = self.destination.program(state);
            if bound.replace((program.name, state.options)) != Some((program.name, state.options)) {
                let sets = [self.shared.set, self.surfaces];
                recorder.bind(program, self.variant(state), &sets[..program.sets.len().min(2)])?;
                let Self { clip_from_offset, mip_bias, .. } = *self;
                recorder.push(&Constants { clip_from_offset, padding: Vec3::ZERO, mip_bias });
            }
            if !program.sets.is_empty() {
                recorder.bind_sets(2, &[maps(state.maps)]);
            }
            self.draw(recorder, run)?;
        }
        Ok(())
    }

    fn variant(&self, state: DrawState) -> Variant {
        let is_biased = self.mip_bias != 0.0 && state.rich;
        self.shared.variant().with(state.options | SurfaceOptions::MIP_BIAS.when(is_biased))
    }

    fn draw(&self, recorder: &mut Recorder, Run { state, draws }: &Run) -> Result {
        use vk::CullModeFlags as Cull;
        let front = vk::FrontFace::from_raw(self.front.as_raw() ^ i32::from(state.mirrored));
        // Either side of a surface blocks light.
        let is_one_sided = !state.double_sided && self.destination != Destination::Depth;
        let sides: &[Cull] = match state.backs_first {
            true => &[Cull::FRONT, Cull::BACK],
            false if is_one_sided => &[Cull::BACK],
            false => &[Cull::NONE],
        };
        if !state.backs_first && !state.tints {
            recorder.cull(sides[0], front);
            recorder.draw_run(self.draws, draws.clone());
            return Ok(());
        }
        for draw in draws.clone() {
            for &culled in sides {
                recorder.cull(culled, front);
                if state.tints {
                    // The two programs have one layout, so what is bound for one serves both.
                    let variant = self.variant(*state);
                    recorder.bind(&TINT, variant, &[])?;
                    recorder.draw_indirect(self.draws, draw..draw + 1);
                    recorder.bind(&BLENDED, variant, &[])?;
                }
                recorder.draw_indirect(self.draws, draw..draw + 1);
            }
        }
        Ok(())
    }
}
