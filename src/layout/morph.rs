//! Morph targets and their weights, as `morph.glsl` reads them. They share the buffers of the skin.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use half::f16;

use super::{mesh::GpuInfluence, object::GpuTransform};
use crate::scene::{Mesh, MorphTarget};

/// For each vertex of a target: the offset of its position, and those of its normal and tangent.
const TEXELS_PER_OFFSET: usize = 2;

/// How many texels a mesh takes in the buffer of influences.
pub fn deformation_len(mesh: &Mesh) -> usize {
    mesh.influences.len() + TEXELS_PER_OFFSET * mesh.morph_targets.len() * mesh.positions.len()
}

/// Its influences, and then two runs for each target. Every run has a texel for each vertex.
pub fn deformation(mesh: &Mesh) -> impl Iterator<Item = GpuInfluence> {
    let vertices = || 0..mesh.positions.len();
    let offsets = mesh.morph_targets.iter().flat_map(move |target| {
        let moves = vertices().map(|vertex| offset(&target.positions, vertex).extend(0.0));
        let turns = vertices().map(move |vertex| turn(mesh, target, vertex));
        moves.map(bytemuck::cast).chain(turns.map(bytemuck::cast))
    });
    mesh.influences.iter().map(GpuInfluence::of).chain(offsets)
}

fn offset(offsets: &[Vec3], vertex: usize) -> Vec3 {
    offsets.get(vertex).copied().unwrap_or_default()
}

/// A normal or tangent is stored at unit length, so its offset is scaled alike.
fn turn(mesh: &Mesh, target: &MorphTarget, vertex: usize) -> [[f16; 4]; 2] {
    let scaled = |offsets: &[Vec3], base: Option<Vec3>| {
        let scale = base.map(Vec3::length_recip).filter(|scale| scale.is_finite()).unwrap_or(0.0);
        let most = Vec3::splat(f16::MAX.to_f32());
        let offset = (offset(offsets, vertex) * scale).clamp(-most, most);
        offset.extend(0.0).to_array().map(f16::from_f32)
    };
    [
        scaled(&target.normals, mesh.normals.get(vertex).copied()),
        scaled(&target.tangents, mesh.tangents.get(vertex).map(|tangent| tangent.truncate())),
    ]
}

/// One target's part in a pose. It takes the room of a joint.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GpuMorph {
    /// Texels from the start of the mesh's deformation to the target's offsets of positions.
    moves: u32,
    /// The same, to those of normals and tangents.
    turns: u32,
    weight: f32,
    /// How many of the pose's morphs lie before this one.
    earlier: u32,
    padding: [u32; 8],
}

impl GpuMorph {
    pub fn as_joint(mesh: &Mesh, target: u32, weight: f32, earlier: u32) -> GpuTransform {
        let vertices = mesh.extent.vertices;
        let influences = if mesh.extent.joints.is_empty() { 0 } else { vertices };
        let moves = influences + TEXELS_PER_OFFSET as u32 * target * vertices;
        bytemuck::cast(Self { moves, turns: moves + vertices, weight, earlier, padding: [0; 8] })
    }
}
