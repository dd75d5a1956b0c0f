//! The meshes, materials and textures that a file added to a scene.

use crate::{MaterialId, Mesh, MeshId, Scene, SceneError, Texture, TextureId};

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

    pub fn release(&self, scene: &mut Scene) -> Result<(), SceneError> {
        self.meshes.iter().try_for_each(|&mesh| unless_gone(scene.release_mesh(mesh)))?;
        self.textures.iter().try_for_each(|&texture| match scene.is_top_down_map(texture) {
            true => Ok(()),
            false => unless_gone(scene.release_texture(texture)),
        })
    }

    /// Whether `fresh`, in the scene `source`, can stand in for those that are released.
    pub fn can_be_restored_from(&self, scene: &Scene, fresh: &Self, source: &Scene) -> bool {
        let fits = |(&own, &fresh): (&MeshId, &MeshId)| {
            let released = scene.get(own).ok().filter(|own| own.is_released());
            released.is_none_or(|own| own.extent == source.meshes[fresh].extent)
        };
        self.meshes.len() == fresh.meshes.len()
            && self.textures.len() == fresh.textures.len()
            && self.meshes.iter().zip(&fresh.meshes).all(fits)
    }

    /// Replaces those that are released with their counterparts among `fresh`.
    pub fn restore(
        &self,
        scene: &mut Scene,
        fresh: &Self,
        source: &Scene,
    ) -> Result<(), SceneError> {
        for (&own, &fresh) in self.meshes.iter().zip(&fresh.meshes) {
            if scene.get(own).is_ok_and(Mesh::is_released) {
                scene.replace(own, source.meshes[fresh].clone())?;
            }
        }
        for (&own, &fresh) in self.textures.iter().zip(&fresh.textures) {
            if scene.get(own).is_ok_and(Texture::is_released) {
                scene.replace(own, source.textures[fresh].clone())?;
            }
        }
        Ok(())
    }
}

/// Passes over an item that the caller has removed by its own handle.
pub fn unless_gone<T>(result: Result<T, SceneError>) -> Result<(), SceneError> {
    match result {
        Ok(_) | Err(SceneError::Stale { .. }) => Ok(()),
        Err(error) => Err(error),
    }
}
