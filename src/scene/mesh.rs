//! Indexed triangles.

use std::{fmt::Debug, sync::Arc};

use glam::{Vec2, Vec3, Vec4};

use super::{Aabb, Lod, MorphTarget, check, error::Result, limits, lod, setters::setters};

/// The joints that move one vertex.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct Influence {
    /// Indices into the object's [pose](crate::Scene::set_pose).
    pub joints: [u16; 4],
    /// Not negative, and not all zero; they are scaled to sum to 1.
    pub weights: [f32; 4],
}

/// Triangles whose front faces wind counter-clockwise. An optional attribute is either empty or
/// has one value for each position.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// For people and tools.
    pub name: Option<Arc<str>>,
    /// Metres.
    pub positions: Vec<Vec3>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// Of any length. Without them the mesh is shaded flat.
    pub normals: Vec<Vec3>,
    /// With the bitangent's sign in w. Without them a normal map follows the UVs' slope on screen.
    pub tangents: Vec<Vec4>,
    /// The first UV set.
    pub uvs: Vec<Vec2>,
    /// The second UV set. Without it, the first stands in.
    pub second_uvs: Vec<Vec2>,
    /// Linear RGB and alpha, held to 0 to 1.
    pub colors: Vec<Vec4>,
    /// Makes the mesh skinned.
    pub influences: Vec<Influence>,
    /// Coarser versions of `indices`, finest first.
    pub lods: Vec<Lod>,
    /// Shapes that each object may [blend in](crate::Scene::set_morph_weights).
    pub morph_targets: Vec<MorphTarget>,
    /// Found when the mesh joins a scene.
    pub(crate) extent: Extent,
}

/// What is known of a mesh even once it is released.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Extent {
    pub rest: Aabb,
    /// The bounds of the vertices that each joint moves.
    pub joints: Vec<Aabb>,
    /// The bounds of each morph target's offsets.
    pub morphs: Vec<Aabb>,
    pub vertices: u32,
    /// It has normals, and no colour, skin or morph target.
    pub plain: bool,
}

impl Extent {
    pub fn is_rigid(&self) -> bool {
        self.joints.is_empty() && self.morphs.is_empty()
    }
}

setters!(Mesh {
    with_name => Some name: impl Into<Arc<str>>,
    with_normals => normals: Vec<Vec3>,
    with_tangents => tangents: Vec<Vec4>,
    with_lods => lods: Vec<Lod>,
    with_uvs => uvs: Vec<Vec2>,
    with_second_uvs => second_uvs: Vec<Vec2>,
    with_colors => colors: Vec<Vec4>,
    with_influences => influences: Vec<Influence>,
    with_morph_targets => morph_targets: Vec<MorphTarget>,
});

impl Mesh {
    /// Flat-shaded triangles with no other attribute.
    pub fn new(positions: Vec<Vec3>, indices: Vec<u32>) -> Self {
        Self { positions, indices, ..Self::default() }
    }

    /// The mesh, checked and measured.
    pub(crate) fn admitted(mut self) -> Result<Self> {
        self.check()?;
        let mut joints = Vec::new();
        for (influence, &position) in self.influences.iter().zip(&self.positions) {
            for (joint, weight) in influence.joints.into_iter().zip(influence.weights) {
                if weight > 0.0 {
                    let joint = usize::from(joint);
                    joints.resize(joints.len().max(joint + 1), Aabb::EMPTY);
                    joints[joint] = joints[joint].including(position);
                }
            }
        }
        let allowed = format_args!("from at most {} joints", limits::JOINTS);
        check::that(joints.len() <= limits::JOINTS, "influences", joints.len(), allowed)?;
        let of_lods = self.lods.iter().flat_map(|lod| &lod.indices);
        let used = self.indices.iter().chain(of_lods).map(|&index| self.positions[index as usize]);
        let morphs = self.measure_morph_targets()?;
        let has_normals = !self.normals.is_empty()
            && self.normals.iter().all(|normal| normal.try_normalize().is_some());
        self.extent = Extent {
            rest: used.fold(Aabb::EMPTY, Aabb::including),
            plain: has_normals && self.colors.is_empty() && joints.is_empty() && morphs.is_empty(),
            joints,
            morphs,
            vertices: self.positions.len() as u32,
        };
        Ok(self)
    }

    fn check(&self) -> Result {
        self.check_held()?;
        let vertices = self.positions.len();
        let indices = self.indices.len();
        let most = limits::MESH_VERTICES;
        let allowed = format_args!("from 1 to {most}");
        check::that((1..=most).contains(&vertices), "positions.len()", vertices, allowed)?;
        let whole = indices.is_multiple_of(3) && (3..=3 * most).contains(&indices);
        let allowed = format_args!("a multiple of 3, from 3 to {}", 3 * most);
        check::that(whole, "indices.len()", indices, allowed)?;
        if let Some(index) = self.indices.iter().find(|&&index| index as usize >= vertices) {
            let allowed = format_args!("below the number of vertices, {vertices}");
            return Err(check::invalid("indices", index, allowed));
        }
        lod::check(&self.lods, vertices, indices)?;
        self.positions.iter().try_for_each(|&position| check::coordinate("positions", position))?;
        self.check_attribute("normals", &self.normals, "finite", Vec3::is_finite)?;
        self.check_attribute("tangents", &self.tangents, "finite", Vec4::is_finite)?;
        self.check_attribute("uvs", &self.uvs, "finite", Vec2::is_finite)?;
        self.check_attribute("second_uvs", &self.second_uvs, "finite", Vec2::is_finite)?;
        self.check_attribute("colors", &self.colors, "finite", Vec4::is_finite)?;
        let allowed = "weights that are not negative, with a sum above 0";
        self.check_attribute(
            "influences",
            &self.influences,
            allowed,
            |Influence { weights, .. }| {
                weights.iter().all(|&weight| weight >= 0.0)
                    && weights.iter().sum::<f32>().is_normal()
            },
        )
    }

    pub(super) fn check_attribute<T: Copy + Debug>(
        &self,
        field: &'static str,
        values: &[T],
        allowed: &str,
        holds: impl Fn(T) -> bool,
    ) -> Result {
        let count = values.len();
        let vertices = self.positions.len();
        let wanted = format_args!("empty, or as long as positions, {vertices}");
        check::that(count == 0 || count == vertices, field, format_args!("{count} long"), wanted)?;
        match values.iter().find(|&&value| !holds(value)) {
            Some(value) => Err(check::invalid(field, value, allowed)),
            None => Ok(()),
        }
    }
}
