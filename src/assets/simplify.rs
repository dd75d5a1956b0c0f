//! Makes a mesh's levels of detail.

use bytemuck::cast_slice;
use glam::Vec3;
use meshoptimizer_rs::{
    Attributes, Error, Positions, SimplifyOptions, SimplifySettings, Workspace,
    simplify_with_attributes,
};

use crate::{Aabb, Influence, Lod, Mesh, Scene, SceneError, limits};

/// Each level aims for this share of the last one's triangles,
const SHARE: f32 = 0.5;
/// and is not worth its memory with more than this.
const MOST_SHARE: f32 = 0.8;
/// A mesh of fewer costs less than one more draw does.
const FEWEST_TRIANGLES: usize = 24;
/// How much a change of 1 in a normal, a colour or a joint's weight counts, against the mesh's size.
const SHADING_WEIGHT: f32 = 0.5;

/// Levels of detail for [`Mesh::lods`], each with about half the triangles of the last.
///
/// Open edges stay where they are, so that the pieces of a kit still meet. There are none for a
/// mesh that is too small to gain, or too large to simplify in 1 GiB, or that a scene would refuse.
pub fn simplify(mesh: &Mesh) -> Vec<Lod> {
    let mut lods: Vec<Lod> = Vec::new();
    let mut workspace = Workspace::default();
    let traits = Traits::of(mesh);
    while lods.len() < limits::LODS {
        let finer = lods.last().map_or(mesh.indices.len(), |lod| lod.indices.len());
        if finer < 3 * FEWEST_TRIANGLES {
            break;
        }
        let lod = level(mesh, &traits, (finer as f32 * SHARE) as usize, &mut workspace).ok();
        let gains =
            |lod: &Lod| (1..(finer as f32 * MOST_SHARE) as usize).contains(&lod.indices.len());
        let Some(mut lod) = lod.filter(gains) else { break };
        lod.error = lods.last().map_or(lod.error, |last| lod.error.max(last.error));
        lods.push(lod);
    }
    lods
}

/// Gives levels of detail to each of a scene's meshes that has none and can gain by them.
pub fn add_lods(scene: &mut Scene) -> Result<(), SceneError> {
    let bare = scene.meshes.iter().filter(|(_, mesh)| mesh.lods.is_empty());
    let made: Vec<_> = bare.map(|(id, mesh)| (id, simplify(mesh))).collect();
    for (id, lods) in made.into_iter().filter(|(_, lods)| !lods.is_empty()) {
        scene.replace(id, scene.meshes[id].clone().with_lods(lods))?;
    }
    Ok(())
}

/// All that a vertex shows besides its place at rest. A level's error counts changes to these too.
struct Traits {
    /// Of each number that a vertex has.
    weights: Vec<f32>,
    /// Vertex by vertex.
    values: Vec<f32>,
}

impl Traits {
    fn of(mesh: &Mesh) -> Self {
        let mut columns: Vec<(f32, Vec<f32>)> = Vec::new();
        let mut add = |weight: f32, width: usize, values: &[f32]| {
            if values.len() == width * mesh.positions.len() {
                let column = |first| values.iter().skip(first).step_by(width).copied().collect();
                columns.extend((0..width).map(|first| (weight, column(first))));
            }
        };
        add(SHADING_WEIGHT, 3, cast_slice(&mesh.normals));
        add(SHADING_WEIGHT, 4, cast_slice(&mesh.colors));
        add(SHADING_WEIGHT, 3, cast_slice(&joint_blends(mesh)));
        add(per_extent(mesh.positions.iter().copied()), 3, cast_slice(&morph_reaches(mesh)));
        for uvs in [&mesh.uvs, &mesh.second_uvs] {
            add(per_extent(uvs.iter().map(|uv| uv.extend(0.0))), 2, cast_slice(uvs));
        }

        let of_vertex = |vertex| columns.iter().map(move |(_, column)| column[vertex]);
        Self {
            weights: columns.iter().map(|&(weight, _)| weight).collect(),
            values: (0..mesh.positions.len()).flat_map(of_vertex).collect(),
        }
    }
}

/// One over the longest side of the box round `points`.
fn per_extent(points: impl Iterator<Item = Vec3>) -> f32 {
    1.0 / points.fold(Aabb::EMPTY, Aabb::including).size().max_element().max(1e-6)
}

/// Where each vertex would move if every joint went its own way.
fn joint_blends(mesh: &Mesh) -> Vec<Vec3> {
    // Irrational steps, which scatter neighbouring joints over a unit cube.
    const STEP: Vec3 = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
    let blend = |influence: &Influence| {
        let shares = influence.joints.into_iter().zip(influence.weights);
        shares.map(|(joint, weight)| (STEP * f32::from(joint)).fract() * weight).sum::<Vec3>()
    };
    mesh.influences.iter().map(blend).collect()
}

/// How far all the morph targets together can move each vertex. Empty if there are none.
fn morph_reaches(mesh: &Mesh) -> Vec<Vec3> {
    let mut reaches = Vec::new();
    for target in &mesh.morph_targets {
        reaches.resize(mesh.positions.len(), Vec3::ZERO);
        reaches.iter_mut().zip(&target.positions).for_each(|(sum, offset)| *sum += offset.abs());
    }
    reaches
}

/// From the whole mesh, so that errors do not add up.
fn level(
    mesh: &Mesh,
    traits: &Traits,
    index_count: usize,
    workspace: &mut Workspace,
) -> Result<Lod, Error> {
    let positions = Positions::from_packed(cast_slice::<Vec3, _>(&mesh.positions));
    let width = traits.weights.len();
    let values =
        Attributes::from_interleaved(&traits.values, mesh.positions.len(), width, width, 0)?;
    let settings = SimplifySettings {
        target_index_count: index_count,
        target_error: limits::DISTANCE,
        options: SimplifyOptions::LOCK_BORDER | SimplifyOptions::ERROR_ABSOLUTE,
    };
    let simplified = simplify_with_attributes(
        &mesh.indices,
        positions,
        values,
        &traits.weights,
        None,
        settings,
        workspace,
    )?;
    Ok(Lod::new(simplified.indices, simplified.error))
}
