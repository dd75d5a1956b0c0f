//! The meshes, materials and textures that a file added to a scene.

use crate::{MaterialId, MeshId, Scene, SceneError, TextureId};

#[derive(Debug, Default)]
pub struct Resources {
    pub meshes: Vec<MeshId>,
    pub materials: Vec<MaterialId>,
    pub textures: Vec<TextureId>,
}

impl Resources {
    /// Removes nothing unless every mesh and material can go.
    pub fn remove(&self, scene: &mut Scene) -> Result<(), SceneError> {
        self.meshes.iter().try_for_each(|&mesh| unless_gone(scene.meshes.check_unused(mesh)))?;
        for &material in &self.materials {
            unless_gone(scene.materials.check_unused(material))?;
        }
        self.meshes.iter().try_for_each(|&mesh| unless_gone(scene.remove(mesh)))?;
        self.materials.iter().try_for_each(|&material| unless_gone(scene.remove(material)))?;
        self.textures.iter().try_for_each(|&texture| match scene.remove(texture) {
            Err(SceneError::InUse { .. }) => Ok(()),
            removed => unless_gone(removed),
        })
    }
}

/// Passes over an item that the caller has removed by its own handle.
pub fn unless_gone<T>(result: Result<T, SceneError>) -> Result<(), SceneError> {
    match result {
        Ok(_) | Err(SceneError::Stale { .. }) => Ok(()),
        Err(error) => Err(error),
    }
}
