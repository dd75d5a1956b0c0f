//! Morph targets. A mesh is blended once to the weights that the file leaves it at, so that it
//! costs nothing at rest. A pose then adds the difference from those.

use std::collections::HashMap;

use glam::Vec3;

use super::{
    accessor::{Accessor, Gltf, Shape},
    references::index,
};
use crate::{
    Mesh, MorphTarget,
    assets::{
        blueprint::Hierarchy,
        document::{Reader, form::NUMBER},
        error::Result,
        importer::Importer,
    },
    limits::{MESH_VERTICES, MORPH_TARGETS},
};

/// A weight for each morph target. They are kept as bits, so that the nodes whose weights are the
/// same can share a mesh.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weights(Vec<u32>);

impl From<&[f32]> for Weights {
    fn from(weights: &[f32]) -> Self {
        // Adding zero makes -0 into 0.
        Self(weights.iter().map(|weight| (weight + 0.0).to_bits()).collect())
    }
}

/// Gives each of `nodes` its weights at rest: its own, or else its mesh's, or else zeros.
pub fn read_rest_weights(
    importer: &mut Importer<'_>,
    root: &Reader<'_>,
    nodes: &[(usize, &Reader<'_>)],
    hierarchy: &mut Hierarchy,
) -> Result {
    let (meshes, mut of_meshes) = (root.tables("meshes")?, HashMap::new());
    for &(node, table) in nodes {
        let Some(mesh) = index(table, "mesh", meshes.len())? else { continue };
        let of_mesh = of_meshes.entry(mesh).or_insert_with(|| {
            let mut weights = read_weights(importer, &meshes[mesh]).unwrap_or_default();
            weights.resize(count_targets(&meshes[mesh]), 0.0);
            weights
        });
        // They are kept here, and by the mesh that they make.
        importer.loader.spend(2 * size_of_val(&of_mesh[..]) as u64)?;
        let mut weights = read_weights(importer, table).unwrap_or_else(|| of_mesh.clone());
        weights.resize(of_mesh.len(), 0.0);
        hierarchy.nodes[node].weights = weights;
    }
    Ok(())
}

/// Those of a node or a mesh, if it has any that can be used.
fn read_weights(importer: &mut Importer<'_>, table: &Reader<'_>) -> Option<Vec<f32>> {
    let read = table.list("weights", NUMBER).and_then(|weights| match weights {
        Some(weights) if !weights.iter().all(|weight| weight.is_finite()) => {
            Err(table.invalid("weights", "finite"))
        }
        weights => Ok(weights),
    });
    read.map_err(|fault| importer.warn_of(fault, "they are left out")).ok()?
}

/// The most that any of its primitives has. Faults are left for reading those to find.
fn count_targets(mesh: &Reader<'_>) -> usize {
    let primitives = mesh.tables("primitives").unwrap_or_default();
    let counts = primitives.iter().filter_map(|it| Some(it.value("targets")?.items()?.len()));
    counts.max().unwrap_or(0)
}

#[derive(Clone, Copy)]
enum Attribute {
    Position,
    Normal,
    Tangent,
    Uv,
    SecondUv,
    Color,
}

const ATTRIBUTES: &[(&str, Attribute, &[Shape])] = &[
    ("POSITION", Attribute::Position, &[Shape::Vec3]),
    ("NORMAL", Attribute::Normal, &[Shape::Vec3]),
    ("TANGENT", Attribute::Tangent, &[Shape::Vec3]),
    ("TEXCOORD_0", Attribute::Uv, &[Shape::Vec2]),
    ("TEXCOORD_1", Attribute::SecondUv, &[Shape::Vec2]),
    ("COLOR_0", Attribute::Color, &[Shape::Vec3, Shape::Vec4]),
];

/// One primitive's.
#[derive(Default)]
pub struct Targets<'a> {
    displacements: Vec<Displacement<'a>>,
    /// How many its mesh keeps, for poses to blend.
    kept: usize,
}

impl<'a> Targets<'a> {
    /// Targets that cannot be used leave the primitive as it is, with a warning.
    pub fn read(
        importer: &mut Importer<'_>,
        gltf: &'a Gltf<'a>,
        primitive: &Reader<'_>,
        weights: &Weights,
        vertices: usize,
    ) -> Result<Self> {
        let Some(targets) = primitive.value("targets") else { return Ok(Self::default()) };
        let count = targets.items().map_or(0, <[_]>::len);
        // They are read again for each set of weights.
        importer.loader.spend((count * size_of::<Reader<'_>>()) as u64)?;
        let targets = primitive.tables("targets");
        let mut displacements = match targets
            .and_then(|targets| Displacement::read_all(gltf, &targets, weights, vertices))
        {
            Ok(displacements) => displacements,
            Err(fault) => {
                importer.warn_of(fault, "the primitive's morph targets are left out");
                return Ok(Self::default());
            }
        };
        let fits = count <= MORPH_TARGETS && count.saturating_mul(vertices) <= MESH_VERTICES;
        if !fits {
            importer.warn("morph targets past a mesh's limits stay at their rest weights");
        } else if !displacements.iter().all(Displacement::can_be_posed) {
            importer.warn("morph targets' UVs and colours stay at their rest weights");
        }
        displacements.retain(|it| it.weight != 0.0 || fits && it.can_be_posed());
        Ok(Self { displacements, kept: if fits { count } else { 0 } })
    }

    /// Not every offset is kept, but counting all bounds the time that a small file can ask for.
    pub fn bytes_per_vertex(&self) -> usize {
        self.displacements.len() * size_of::<Vec3>()
    }

    /// `vertices` gives the index in the accessors of each of the mesh's vertices.
    pub fn add_to(&self, mesh: &mut Mesh, vertices: &[u32]) {
        mesh.morph_targets = vec![MorphTarget::default(); self.kept];
        for displacement in &self.displacements {
            displacement.apply(mesh, vertices);
            displacement.keep(mesh, vertices);
        }
    }
}

/// What one target adds to one attribute.
struct Displacement<'a> {
    target: usize,
    attribute: Attribute,
    offsets: &'a Accessor<'a>,
    /// At rest.
    weight: f32,
}

impl<'a> Displacement<'a> {
    /// Each must have `vertices` offsets.
    fn read_all(
        gltf: &'a Gltf<'a>,
        targets: &[Reader<'_>],
        weights: &Weights,
        vertices: usize,
    ) -> Result<Vec<Self>> {
        let mut displacements = Vec::new();
        let weighted = targets.iter().zip(weights.0.iter().copied().map(f32::from_bits));
        for (target, (table, weight)) in weighted.enumerate() {
            for &(key, attribute, shapes) in ATTRIBUTES {
                let Some(offsets) = Accessor::at(table, key, &gltf.accessors, shapes)? else {
                    continue;
                };
                if offsets.count != vertices {
                    let allowed =
                        format!("an accessor of {vertices} vertices, not {}", offsets.count);
                    return Err(table.invalid(key, allowed));
                }
                displacements.push(Self { target, attribute, offsets, weight });
            }
        }
        Ok(displacements)
    }

    fn can_be_posed(&self) -> bool {
        matches!(self.attribute, Attribute::Position | Attribute::Normal | Attribute::Tangent)
    }

    /// Gives its offsets to the mesh's target.
    fn keep(&self, mesh: &mut Mesh, vertices: &[u32]) {
        let Some(target) = mesh.morph_targets.get_mut(self.target) else { return };
        let offsets = match self.attribute {
            Attribute::Position => &mut target.positions,
            Attribute::Normal => &mut target.normals,
            Attribute::Tangent => &mut target.tangents,
            _ => return,
        };
        // One that is not finite moves nothing, so that a target at rest cannot refuse its mesh.
        let offset = |&vertex: &u32| Vec3::from(self.offsets.floats(vertex as usize));
        let finite = |offset: Vec3| if offset.is_finite() { offset } else { Vec3::ZERO };
        *offsets = vertices.iter().map(offset).map(finite).collect();
    }

    /// Blends it in at its rest weight.
    fn apply(&self, mesh: &mut Mesh, vertices: &[u32]) {
        match self.attribute {
            _ if self.weight == 0.0 => {}
            Attribute::Position => self.add_to(&mut mesh.positions, vertices),
            Attribute::Normal => self.add_to(&mut mesh.normals, vertices),
            // An offset has no w, so the bitangent's sign stays.
            Attribute::Tangent => self.add_to(&mut mesh.tangents, vertices),
            Attribute::Uv => self.add_to(&mut mesh.uvs, vertices),
            Attribute::SecondUv => self.add_to(&mut mesh.second_uvs, vertices),
            Attribute::Color => self.add_to(&mut mesh.colors, vertices),
        }
    }

    fn add_to<const N: usize>(&self, values: &mut [impl AsMut<[f32; N]>], vertices: &[u32]) {
        for (value, &vertex) in values.iter_mut().zip(vertices) {
            let offset = self.offsets.floats::<N>(vertex as usize);
            for (component, offset) in value.as_mut().iter_mut().zip(offset) {
                *component += self.weight * offset;
            }
        }
    }
}
