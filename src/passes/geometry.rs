//! Draws what the cull kept: into a depth map, the G-buffer, or over the lit picture.

use std::mem::offset_of;

use ash::vk::{self, Format as F, VertexInputRate as Rate};
use glam::{Mat4, Vec3};

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{
        Access, Blend, BufferRef, Inputs, Program, Raster, Recorder, SetLayout, VertexStream,
        descriptor_set,
        shader::{self, Shader},
    },
    layout::{
        features::Features, material::SurfaceOptions, mesh::Attributes, object::InstanceData,
    },
    mirror::{DrawState, MaterialMaps, Run},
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
static BLENDED: Program = Program {
    features: Features::IN_SHADERS.bits(),
    ..program(
        "blended",
        &[&shader::SURFACE_VERT, &shader::BLENDED_FRAG],
        RICH_SETS,
        Raster { blend: Blend::Premultiplied, depth_write: false, ..RICH_RASTER },
    )
};

/// What is being drawn into.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Destination {
    Depth,
    GBuffer { extras: bool },
    Light,
}

impl Destination {
    /// The program for plain materials and meshes, and the full one.
    pub fn programs(self) -> [&'static Program; 2] {
        match self {
            Self::Depth => [&DEPTH, &DEPTH_CUTOUT],
            Self::GBuffer { extras: false } => [&PLAIN, &GBUFFER],
            Self::GBuffer { extras: true } => [&PLAIN_EXTRAS, &GBUFFER_EXTRAS],
            Self::Light => [&BLENDED; 2],
        }
    }

    /// Those of the state's options that matter here.
    fn options(self, state: DrawState) -> SurfaceOptions {
        use SurfaceOptions as O;
        match self {
            Self::Depth if state.options.contains(O::ALPHA_MASK) => {
                state.options & (O::COLOR_MAP | O::MAPS_APART | O::ALPHA_MASK | O::SKIN)
            }
            Self::Depth => state.options & O::SKIN,
            _ => state.options,
        }
    }

    fn program(self, state: DrawState) -> &'static Program {
        let [plain, full] = self.programs();
        let is_plain =
            if self == Self::Depth { self.options(state).is_empty() } else { !state.rich };
        if is_plain { plain } else { full }
    }
}

#[derive(Clone, Copy)]
pub struct Geometry<'a> {
    pub positions: BufferRef<'a>,
    pub attributes: BufferRef<'a>,
    pub indices: BufferRef<'a>,
    pub instances: BufferRef<'a>,
    pub draws: BufferRef<'a>,
    pub surfaces: SurfaceInputs<'a>,
}

/// Geometry whose uses are declared, which is ready to draw inside a rendering.
pub struct Declared<'a> {
    geometry: Geometry<'a>,
    shared: Shared,
    surfaces: vk::DescriptorSet,
}

impl<'a> Geometry<'a> {
    pub fn declare(self, recorder: &mut Recorder, shared: Shared) -> Result<Declared<'a>> {
        for buffer in [self.positions, self.attributes, self.indices, self.instances, self.draws] {
            recorder.need_buffer(buffer, Access::DRAW_INPUT);
        }
        Ok(Declared { geometry: self, shared, surfaces: recorder.set(&self.surfaces)? })
    }
}

impl Declared<'_> {
    /// `front` is the winding of an unmirrored front face, and `maps` finds a combination's set.
    pub fn record(
        &self,
        recorder: &mut Recorder,
        destination: Destination,
        clip_from_offset: Mat4,
        front: vk::FrontFace,
        runs: &[Run],
        maps: impl Fn(u32) -> vk::DescriptorSet,
    ) -> Result {
        let Geometry { positions, attributes, indices, instances, draws, .. } = self.geometry;
        recorder.bind_geometry([positions, instances, attributes], indices);
        let is_bare_depth = |run: &Run| *destination.program(run.state) == DEPTH;
        let mut bound = None;
        // Bare depth ignores all that tells runs apart, so neighbours share a call.
        for alike in runs.chunk_by(|a, b| is_bare_depth(a) && is_bare_depth(b)) {
            let state = alike[0].state;
            let program = destination.program(state);
            let options = destination.options(state);
            if bound.replace((program.name, options)) != Some((program.name, options)) {
                let sets = [self.shared.set, self.surfaces];
                recorder.bind(
                    program,
                    self.shared.variant().with(options),
                    &sets[..program.sets.len().min(2)],
                )?;
                recorder.push(&clip_from_offset);
            }
            if !program.sets.is_empty() {
                recorder.bind_sets(2, &[maps(state.maps)]);
            }
            let front = vk::FrontFace::from_raw(front.as_raw() ^ i32::from(state.mirrored));
            let range = alike[0].draws.start..alike[alike.len() - 1].draws.end;
            if state.backs_first {
                for draw in range {
                    for culled in [vk::CullModeFlags::FRONT, vk::CullModeFlags::BACK] {
                        recorder.cull(culled, front);
                        recorder.draw_indirect(draws, draw..draw + 1);
                    }
                }
                continue;
            }
            // Either side of a surface blocks light.
            let one_sided = !state.double_sided && destination != Destination::Depth;
            let mode = if one_sided { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
            recorder.cull(mode, front);
            recorder.draw_indirect(draws, range);
        }
        Ok(())
    }
}
