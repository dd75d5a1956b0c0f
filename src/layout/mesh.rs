//! Vertices. Positions lie in a stream of their own, so that shadows read nothing else.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

use crate::scene::{Influence, Mesh};

/// A missing normal or tangent is zero.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Attributes {
    pub normal: [i16; 4],
    pub tangent: [i8; 4],
    pub uvs: [Vec2; 2],
    pub color: [u16; 4],
}

/// One texel of `skin.glsl`'s `influences`.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GpuInfluence {
    joints: [u16; 4],
    weights: [u16; 4],
}

impl Attributes {
    pub fn of(mesh: &Mesh, vertex: usize) -> Self {
        let normal = mesh
            .normals
            .get(vertex)
            .map_or(Vec4::ZERO, |normal| normal.normalize_or_zero().extend(0.0));
        let tangent = mesh.tangents.get(vertex);
        let tangent = tangent.map_or(Vec4::ZERO, |tangent| {
            tangent.truncate().normalize_or_zero().extend(tangent.w.signum())
        });
        let uv = mesh.uvs.get(vertex).copied().unwrap_or_default();
        Self {
            normal: (normal * 32767.0).round().to_array().map(|value| value as i16),
            tangent: (tangent * 127.0).round().to_array().map(|value| value as i8),
            uvs: [uv, mesh.second_uvs.get(vertex).copied().unwrap_or(uv)],
            color: unorm16(mesh.colors.get(vertex).copied().unwrap_or(Vec4::ONE)),
        }
    }
}

impl GpuInfluence {
    pub fn of(influence: &Influence) -> Self {
        let weights = Vec4::from(influence.weights);
        // A joint of no weight may lie past the pose, and is still read.
        let joints =
            std::array::from_fn(|i| if weights[i] > 0.0 { influence.joints[i] } else { 0 });
        Self { joints, weights: unorm16(weights / weights.element_sum()) }
    }
}

fn unorm16(shares: Vec4) -> [u16; 4] {
    (shares * 65535.0).round().to_array().map(|value| value as u16)
}
