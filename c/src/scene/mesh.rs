//! Meshes, with their skins, morph targets and levels of detail.

use std::mem::offset_of;

use zonelight::{Influence, Lod, Mesh, MorphTarget, assets, limits};

use super::{
    item::{self, Description},
    loans::{Lender, first},
};
use crate::prelude::*;

/// A built-in mesh. Each is 1 m across, and centred.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlPrimitive(pub u32);

impl ZlPrimitive {
    pub const NONE: ZlPrimitive = ZlPrimitive(0);
    pub const CUBE: ZlPrimitive = ZlPrimitive(1);
    /// A square that faces +y.
    pub const PLANE: ZlPrimitive = ZlPrimitive(2);
    pub const SPHERE: ZlPrimitive = ZlPrimitive(3);
}

/// The joints that move one vertex.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlInfluence {
    /// Indices into the object's pose.
    pub joints: [u16; 4],
    /// They are scaled to sum to 1.
    pub weights: [f32; 4],
}

// `zl_scene_get_mesh` points at the scene's own.
const _: () = assert!(offset_of!(ZlInfluence, weights) == offset_of!(Influence, weights));

impl From<ZlInfluence> for Influence {
    fn from(ZlInfluence { joints, weights }: ZlInfluence) -> Self {
        Self { joints, weights }
    }
}

/// A level of detail: fewer triangles over the mesh's own vertices.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct ZlLod {
    pub size: u32,
    /// The farthest that its surface lies from the whole mesh's, in the mesh's units.
    pub error: f32,
    pub indices: *const u32,
    pub index_count: usize,
}

/// What each vertex gains at a weight of 1. Each list is null, or has an offset for every vertex.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct ZlMorphTarget {
    pub size: u32,
    pub positions: *const ZlVec3,
    pub normals: *const ZlVec3,
    pub tangents: *const ZlVec3,
}

/// Triangles whose front faces wind counter-clockwise. Each attribute has `vertex_count` values,
/// and all but the positions may be null.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlMesh {
    pub size: u32,
    /// Takes a built-in mesh, in place of all the arrays.
    pub primitive: ZlPrimitive,
    /// Makes levels of detail by simplifying, in place of `lods`.
    pub make_lods: ZlBool,
    /// Optional.
    pub name: *const c_char,
    /// It reads as 0 once the mesh is released.
    pub vertex_count: usize,
    pub positions: *const ZlVec3,
    /// Without them it is shaded flat.
    pub normals: *const ZlVec3,
    /// With the bitangent's sign in `w`.
    pub tangents: *const ZlVec4,
    pub uvs: *const ZlVec2,
    pub second_uvs: *const ZlVec2,
    /// Linear RGB and alpha.
    pub colors: *const ZlVec4,
    /// They make it skinned.
    pub influences: *const ZlInfluence,
    /// Three for each triangle.
    pub indices: *const u32,
    pub index_count: usize,
    /// Finest first.
    pub lods: *const ZlLod,
    pub lod_count: usize,
    pub morph_targets: *const ZlMorphTarget,
    pub morph_target_count: usize,
}

growable!(ZlLod, ZlMorphTarget, ZlMesh);

impl Description for ZlMesh {
    type Item = Mesh;

    fn describe(mesh: &Mesh, lender: &Lender<'_>) -> Self {
        let lods = mesh.lods.iter().map(|lod| ZlLod {
            size: size_of::<ZlLod>() as u32,
            error: lod.error,
            indices: first(&lod.indices),
            index_count: lod.indices.len(),
        });
        let morph_targets = mesh.morph_targets.iter().map(|target| ZlMorphTarget {
            size: size_of::<ZlMorphTarget>() as u32,
            positions: first(&target.positions),
            normals: first(&target.normals),
            tangents: first(&target.tangents),
        });
        Self {
            name: lender.name(mesh.name.as_deref()),
            vertex_count: mesh.positions.len(),
            positions: first(&mesh.positions),
            normals: first(&mesh.normals),
            tangents: first(&mesh.tangents),
            uvs: first(&mesh.uvs),
            second_uvs: first(&mesh.second_uvs),
            colors: first(&mesh.colors),
            influences: first(&mesh.influences),
            indices: first(&mesh.indices),
            index_count: mesh.indices.len(),
            lods: lender.array(lods),
            lod_count: mesh.lods.len(),
            morph_targets: lender.array(morph_targets),
            morph_target_count: mesh.morph_targets.len(),
            ..Self::default()
        }
    }

    unsafe fn build(&self, _: Option<&Mesh>) -> Result<Mesh> {
        let mut mesh = match self.primitive {
            ZlPrimitive::NONE => self.copy_arrays()?,
            ZlPrimitive::CUBE => Mesh::cube(),
            ZlPrimitive::PLANE => Mesh::plane(),
            ZlPrimitive::SPHERE => Mesh::sphere(),
            ZlPrimitive(other) => return Err(no_such::<ZlPrimitive>(other)),
        };
        item::set_name(&mut mesh.name, self.name)?;
        if self.make_lods.is_true() {
            mesh.lods = assets::simplify(&mesh);
        }
        Ok(mesh)
    }
}

impl ZlMesh {
    unsafe fn copy_arrays(&self) -> Result<Mesh> {
        check_count("vertex_count", self.vertex_count, limits::MESH_VERTICES)?;
        check_count("lod_count", self.lod_count, limits::LODS)?;
        check_count("morph_target_count", self.morph_target_count, limits::MORPH_TARGETS)?;
        if self.positions.is_null() && self.vertex_count > 0 {
            return Err(Error::null("positions"));
        }

        let positions = self.attribute(self.positions, "positions")?;
        let mut mesh = Mesh::new(positions, copy_indices(self.indices, self.index_count)?);
        mesh.normals = self.attribute(self.normals, "normals")?;
        mesh.tangents = self.attribute(self.tangents, "tangents")?;
        mesh.uvs = self.attribute(self.uvs, "uvs")?;
        mesh.second_uvs = self.attribute(self.second_uvs, "second_uvs")?;
        mesh.colors = self.attribute(self.colors, "colors")?;
        mesh.influences = self.attribute(self.influences, "influences")?;

        for lod in growable::read_array(self.lods, self.lod_count, "lods") {
            let lod = lod?;
            mesh.lods.push(Lod::new(copy_indices(lod.indices, lod.index_count)?, lod.error));
        }
        let count = self.morph_target_count;
        for target in growable::read_array(self.morph_targets, count, "morph_targets") {
            let target = target?;
            let copy = MorphTarget::new(self.attribute(target.positions, "positions")?)
                .with_normals(self.attribute(target.normals, "normals")?)
                .with_tangents(self.attribute(target.tangents, "tangents")?);
            mesh.morph_targets.push(copy);
        }
        Ok(mesh)
    }

    /// A value for each vertex, or none if `first` is null.
    unsafe fn attribute<C: Copy, R: From<C>>(&self, first: *const C, name: &str) -> Result<Vec<R>> {
        let count = if first.is_null() { 0 } else { self.vertex_count };
        Ok(pointers::array(first, count, name)?.iter().map(|&value| value.into()).collect())
    }
}

unsafe fn copy_indices(first: *const u32, count: usize) -> Result<Vec<u32>> {
    check_count("index_count", count, 3 * limits::MESH_VERTICES)?;
    Ok(pointers::array(first, count, "indices")?.to_vec())
}

/// The scene checks these too, but only after the arrays have been copied.
fn check_count(name: &str, count: usize, most: usize) -> Result {
    if count > most {
        return Err(Error::invalid(format_args!("{name} is {count}, but must be at most {most}")));
    }
    Ok(())
}

/// A level with no triangles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_lod_init(lod: *mut ZlLod, size: usize) -> ZlStatus {
    growable::init(lod, size)
}

/// A target that moves nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_morph_target_init(
    morph_target: *mut ZlMorphTarget,
    size: usize,
) -> ZlStatus {
    growable::init(morph_target, size)
}

/// A mesh with no triangles. Give it arrays, or a primitive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_mesh_init(mesh: *mut ZlMesh, size: usize) -> ZlStatus {
    growable::init(mesh, size)
}

/// Adds a mesh. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_add_mesh(
    scene: ZlScene,
    mesh: *const ZlMesh,
    id: *mut ZlId,
) -> ZlStatus {
    item::add(scene, mesh, id)
}

/// Reads a mesh. Its `lods` and `morph_targets` lie as far apart as their `size` says, which a
/// newer library may make more than your `sizeof`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_mesh(
    scene: ZlScene,
    id: ZlId,
    mesh: *mut ZlMesh,
    size: usize,
) -> ZlStatus {
    item::get(scene, id, mesh, size)
}

/// Changes a mesh, which keeps its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_replace_mesh(
    scene: ZlScene,
    id: ZlId,
    mesh: *const ZlMesh,
) -> ZlStatus {
    item::replace(scene, id, mesh)
}
