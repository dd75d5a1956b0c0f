//! Drops the CPU's copy of a mesh or texture that a renderer has uploaded.

use super::{Mesh, MeshId, Scene, TextureId, check, error::Result};

impl Scene {
    /// Frees a mesh's vertices and indices, and keeps its name and bounds. Its objects can still be
    /// added, moved, posed and zoned.
    ///
    /// A renderer that has uploaded the mesh goes on drawing it. Any other, such as the one that
    /// follows a lost device, leaves its objects out and lists it in
    /// [`Stats::missing_meshes`](crate::Stats::missing_meshes), until you
    /// [`replace`](Self::replace) it.
    pub fn release_mesh(&mut self, mesh: MeshId) -> Result {
        let slot = mesh.slot;
        let mesh = self.meshes.get_unjournalled(mesh)?;
        let (name, extent) = (mesh.name.take(), std::mem::take(&mut mesh.extent));
        *mesh = Mesh { name, extent, ..Mesh::default() };
        self.released_meshes.mark(slot);
        Ok(())
    }

    /// As [`release_mesh`](Self::release_mesh), for a texture that only materials read, which is
    /// listed in [`Stats::missing_textures`](crate::Stats::missing_textures). Queries read the
    /// textures of zones, masks and the ground, so those are refused.
    pub fn release_texture(&mut self, texture: TextureId) -> Result {
        self.check_flat("texture", texture)?;
        let allowed = "one that only materials read";
        let is_map = self.is_top_down_map(texture);
        check::that(!is_map, "texture", format_args!("a mask's or the ground's"), allowed)?;
        self.textures.get_unjournalled(texture)?.release();
        self.released_textures.mark(texture.slot);
        Ok(())
    }

    pub(crate) fn is_top_down_map(&self, texture: TextureId) -> bool {
        let of_masks = self.masks.iter().flat_map(|(_, mask)| mask.textures());
        of_masks.chain(self.ground.texture()).any(|map| map == texture)
    }
}

impl Mesh {
    /// Whether [`Scene::release_mesh`] has dropped its vertices.
    pub fn is_released(&self) -> bool {
        self.positions.is_empty() && self.indices.is_empty() && self.extent.vertices > 0
    }

    pub(crate) fn check_held(&self) -> Result {
        let allowed = "one that has its vertices";
        check::that(!self.is_released(), "mesh", format_args!("released"), allowed)
    }
}
