//! MikkTSpace tangents, which glTF asks for where a normal-mapped mesh has none.

use std::collections::HashMap;

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::{Vec2, Vec3, Vec4};

use crate::{
    Mesh, MorphTarget,
    assets::{
        error::{Fault, Result},
        importer::Importer,
    },
};

/// A checked mesh with tangents along one UV set. Vertices are split where corners disagree, as
/// along a mirror seam. Without normals or UVs it is left as it is.
pub fn generate(importer: &mut Importer<'_>, mesh: Mesh, uv_set: u32) -> Result<Mesh> {
    let uvs = if uv_set == 1 && !mesh.second_uvs.is_empty() { &mesh.second_uvs } else { &mesh.uvs };
    if mesh.normals.is_empty() || uvs.is_empty() {
        return Ok(mesh);
    }
    if is_too_crowded(&mesh, uvs) {
        importer
            .warn("no tangents are made where hundreds of triangles share a vertex; export them");
        return Ok(mesh);
    }
    importer.loader.spend(mesh.indices.len() as u64 * size_of::<Vec4>() as u64)?;
    let mut corners = Corners { mesh: &mesh, uvs, tangents: vec![Vec4::ZERO; mesh.indices.len()] };
    generate_tangents(&mut corners).map_err(Fault::malformed)?;

    let (mut indices, mut sources, mut tangents) = (HashMap::new(), Vec::new(), Vec::new());
    let indices = mesh.indices.iter().zip(corners.tangents).map(|(&vertex, tangent)| {
        *indices.entry((vertex, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
            sources.push(vertex);
            tangents.push(tangent);
            sources.len() as u32 - 1
        })
    });
    let indices = indices.collect();
    let gather_target = |target: &MorphTarget| {
        MorphTarget::new(gather(&target.positions, &sources))
            .with_normals(gather(&target.normals, &sources))
    };
    Ok(Mesh {
        indices,
        tangents,
        positions: gather(&mesh.positions, &sources),
        normals: gather(&mesh.normals, &sources),
        uvs: gather(&mesh.uvs, &sources),
        second_uvs: gather(&mesh.second_uvs, &sources),
        colors: gather(&mesh.colors, &sources),
        influences: gather(&mesh.influences, &sources),
        morph_targets: mesh.morph_targets.iter().map(gather_target).collect(),
        ..Mesh::default()
    })
}

/// MikkTSpace takes time in step with the square of the triangles that meet at each vertex, so a
/// fan of 20,000 takes seconds and one of a million takes hours.
fn is_too_crowded(mesh: &Mesh, uvs: &[Vec2]) -> bool {
    /// The most corners that share a vertex with a corner, on average.
    const MOST_NEIGHBOURS: u64 = 256;
    let mut uses = vec![0u64; uvs.len()];
    mesh.indices.iter().for_each(|&vertex| uses[vertex as usize] += 1);
    // It joins vertices by value. Normals are passed over, which can only overstate the crowd.
    let mut crowds = HashMap::<[u32; 5], u64>::new();
    for ((position, uv), uses) in mesh.positions.iter().zip(uvs).zip(uses) {
        let values = [position.x, position.y, position.z, uv.x, 1.0 - uv.y];
        // Adding zero makes -0 into 0.
        *crowds.entry(values.map(|value| (value + 0.0).to_bits())).or_default() += uses;
    }
    let pairs: u64 = crowds.values().map(|corners| corners * corners).sum();
    pairs > MOST_NEIGHBOURS * mesh.indices.len() as u64
}

/// An attribute in the order of `sources`. An empty one stays empty.
fn gather<T: Copy>(values: &[T], sources: &[u32]) -> Vec<T> {
    sources.iter().filter_map(|&vertex| values.get(vertex as usize).copied()).collect()
}

struct Corners<'a> {
    mesh: &'a Mesh,
    uvs: &'a [Vec2],
    /// One for each index.
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.indices[3 * face + corner] as usize
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(face, corner)].normalize_or(Vec3::Y).into()
    }

    /// A normal map's green points up the picture, and glTF's v runs down it.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.uvs[self.vertex(face, corner)];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let found = space.map(|space| Vec4::from(space.tangent_encoded()));
        // A triangle with no area in UV space has no tangent of its own, and any will do.
        let any = || Vec3::from(self.normal(face, corner)).any_orthonormal_vector().extend(1.0);
        self.tangents[3 * face + corner] =
            found.filter(|tangent| tangent.truncate().is_normalized()).unwrap_or_else(any);
    }
}
