//! Makes a mesh's levels of detail.

use glam::Vec3;
use meshoptimizer_rs::{
    Attributes, Error, Positions, SimplifyOptions, SimplifySettings, Workspace,
    simplify_with_attributes,
};

use crate::{Lod, Mesh, Scene, SceneError, limits};

/// Each level aims for this share of the last one's triangles,
const SHARE: f32 = 0.5;
/// and is not worth its memory with more than this.
const MOST_SHARE: f32 = 0.8;
/// A mesh of fewer costs less than one more draw does.
const FEWEST_TRIANGLES: usize = 24;
/// How much a change of normal counts, against the mesh's size.
const NORMAL_WEIGHT: f32 = 0.5;

/// Levels of detail for [`Mesh::lods`], each with about half the triangles of the last.
///
/// Open edges stay where they are, so that the pieces of a kit still meet. There are none for a
/// mesh that is too small to gain, or too large to simplify in 1 GiB, or that a scene would refuse.
pub fn simplify(mesh: &Mesh) -> Vec<Lod> {
    let mut lods: Vec<Lod> = Vec::new();
    let mut workspace = Workspace::default();
    while lods.len() < limits::LODS {
        let finer = lods.last().map_or(mesh.indices.len(), |lod| lod.indices.len());
        if finer < 3 * FEWEST_TRIANGLES {
            break;
        }
        let lod = level(mesh, (finer as f32 * SHARE) as usize, &mut workspace).ok();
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

/// From the whole mesh, so that errors do not add up.
fn level(mesh: &Mesh, index_count: usize, workspace: &mut Workspace) -> Result<Lod, Error> {
    let positions = Positions::from_packed(bytemuck::cast_slice::<Vec3, _>(&mesh.positions));
    let components = if mesh.normals.is_empty() { 0 } else { 3 };
    let normals = bytemuck::cast_slice(&mesh.normals);
    let normals =
        Attributes::from_interleaved(normals, mesh.positions.len(), components, components, 0)?;
    let settings = SimplifySettings {
        target_index_count: index_count,
        target_error: limits::DISTANCE,
        options: SimplifyOptions::LOCK_BORDER | SimplifyOptions::ERROR_ABSOLUTE,
    };
    let weights = &[NORMAL_WEIGHT; 3][..components];
    let simplified = simplify_with_attributes(
        &mesh.indices,
        positions,
        normals,
        weights,
        None,
        settings,
        workspace,
    )?;
    Ok(Lod::new(simplified.indices, simplified.error))
}
